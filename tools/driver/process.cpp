#include "tools/driver/process.h"

#include <array>
#include <csignal>
#include <system_error>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/search_path.hpp>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace aivsim::driver {
namespace {

[[noreturn]] void fail(const std::string& action, int error = errno) {
  throw std::system_error(error, std::generic_category(), "cannot " + action);
}

/// In the child, before it becomes the program.
void apply(const Process::Setup& setup) {
  dup2(setup.input, STDIN_FILENO);
  dup2(setup.output, STDOUT_FILENO);
  dup2(setup.errors, STDERR_FILENO);
  if (!setup.is_apart) return;
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(memfd_create("aivsim", 0)) {
  if (descriptor_ < 0) fail("make a file in memory");
  while (!contents.empty()) {
    const ssize_t written = write(descriptor_, contents.data(), contents.size());
    if (written < 0) {
      const int error = errno;
      close(descriptor_);
      fail("write a file in memory", error);
    }
    contents.remove_prefix(written);
  }
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const { return read_whole(path()); }

std::string read_whole(const std::string& path, size_t most_mib) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read " + path);
  std::string text;
  std::array<char, 1U << 16U> buffer{};
  ssize_t count = 0;
  const auto fits = [&] { return text.size() <= most_mib << 20U; };
  while (fits() && (count = read(descriptor, buffer.data(), buffer.size())) > 0)
    text.append(buffer.data(), count);
  const int error = errno;
  close(descriptor);
  if (count < 0) fail("read " + path, error);
  if (!fits()) throw UsageError(path + " is larger than the limit of " + std::to_string(most_mib) + " MiB");
  return text;
}

struct Process::Child : boost::process::child {
  using child::child;
};

Process::Process(const Words& command, const Setup& setup) {
  namespace bp = boost::process;
  const std::string& name = command.front();
  const std::string path = name.find('/') == std::string::npos ? bp::search_path(name).string() : name;
  if (path.empty()) fail("run " + name, ENOENT);
  std::error_code error;
  // With fork(), starting a program would take longer the more memory this process has.
  child_ = std::make_unique<Child>(bp::exe = path, bp::args = Words(command.begin() + 1, command.end()),
                                   bp::extend::on_exec_setup([&](auto& /*executor*/) { apply(setup); }),
                                   bp::posix::use_vfork, error);
  if (error) fail("run " + name, error.value());
}

Process::~Process() = default;

int Process::id() const { return child_->id(); }

int Process::wait() {
  child_->wait();
  const int status = child_->native_exit_code();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_program(const Words& command, const MemoryFile* output, const MemoryFile* errors) {
  Process::Setup setup;
  if (output != nullptr) setup.output = output->descriptor();
  if (errors != nullptr) setup.errors = errors->descriptor();
  return Process(command, setup).wait();
}

void become(const Words& command) {
  std::vector<char*> pointers;
  for (const std::string& word : command) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  execvp(pointers.front(), pointers.data());
  fail("run " + command.front());
}

}  // namespace aivsim::driver
