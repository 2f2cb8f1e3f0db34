#include "tools/sweep/child.h"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/io/files.h"
#include "tools/driver/process.h"

namespace aivsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostOutputBytes = 1 << 20;
/// As a shell has them.
constexpr int kNotStarted = 127;
constexpr int kSignalled = 128;

driver::Process start(const std::vector<std::string>& command, int output) {
  try {
    return {command, {open("/dev/null", O_RDONLY | O_CLOEXEC), output, output, true}};
  } catch (const std::system_error& error) {
    dprintf(output, "error: %s\n", error.what());
    _exit(kNotStarted);
  }
}

/// A process between the worker and the child, since a killed worker can clear up nothing itself.
[[noreturn]] void guard(const std::vector<std::string>& command, const fs::path& workspace, int output,
                        pid_t worker) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGTERM, SIGHUP}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  driver::Process process = start(command, output);
  const pid_t child = process.id();
  // It is not reaped yet, so that its number stays its own until the group is killed.
  siginfo_t ended{};
  for (int number = SIGCHLD; number == SIGCHLD && getppid() == worker; sigwait(&awaited, &number)) {
    if (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0) break;
  }
  kill(-child, SIGKILL);
  const int status = process.wait();
  if (std::error_code ignored; ended.si_pid == 0) fs::remove_all(workspace, ignored);
  _exit(status);
}

}  // namespace

Workspace::Workspace() {
  std::error_code none;
  const fs::path folder = fs::temp_directory_path(none);
  std::string name = fs::absolute(none ? "/tmp" : folder) / "aivsim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_on(name, "make this folder", errno);
  path_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Ended run_child(const std::vector<std::string>& command, const Workspace& workspace,
                const std::string& options) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_on(command.front(), "run", errno);
  const pid_t worker = getpid();
  const pid_t guardian = fork();
  if (guardian == 0) {
    setenv("TMPDIR", workspace.path().c_str(), 1);
    setenv("AIVSIM_OPTIONS", options.c_str(), 1);
    guard(command, workspace.path(), ends[1], worker);
  }
  const int error = errno;
  close(ends[1]);
  Ended ended;
  std::array<char, 1 << 14> bytes{};
  for (ssize_t size = 0;
       (size = read(ends[0], bytes.data(), bytes.size())) > 0 || (size < 0 && errno == EINTR);) {
    if (size > 0 && ended.output.size() < kMostOutputBytes) ended.output.append(bytes.data(), size);
  }
  close(ends[0]);
  if (guardian < 0) fail_on(command.front(), "run", error);
  int status = 0;
  while (waitpid(guardian, &status, 0) < 0 && errno == EINTR) {
  }
  const int code = WIFSIGNALED(status) ? kSignalled + WTERMSIG(status) : WEXITSTATUS(status);
  if (code > kSignalled && code <= kSignalled + SIGSYS) {
    ended.signal = code - kSignalled;
  } else {
    ended.status = code;
  }
  return ended;
}

}  // namespace aivsim::sweep
