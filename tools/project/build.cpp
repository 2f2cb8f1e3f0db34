#include "tools/project/build.h"

#include <atomic>
#include <fstream>
#include <thread>

#include <sys/file.h>
#include <sys/stat.h>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "sim/launch.h"
#include "tools/driver/cache.h"
#include "tools/driver/compiler.h"

namespace aivsim::project {
namespace {

/// When it last changed, in nanoseconds, by a clock that nobody can set back. 0 if it is not there.
int64_t change_time(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec
                                          : 0;
}

/// A manifest has a line for each file that was read: its time, and its path.
bool is_current(const fs::path& manifest) {
  std::ifstream lines(manifest);
  int64_t time = 0;
  for (std::string path; lines >> time && std::getline(lines.ignore(), path);) {
    if (change_time(path) != time) return false;
  }
  return lines.eof();
}

/// The prerequisites of the one rule in a makefile.
Words prerequisites(const std::string& rule) {
  Words files;
  for (const std::string& line : split(rule, "\n")) {
    const Words some =
        driver::split_response_file(line.substr(0, line.size() - (line.ends_with('\\') ? 1 : 0)));
    files.insert(files.end(), some.begin(), some.end());
  }
  files.erase(files.begin());
  for (std::string& file : files) {
    for (size_t at = file.find("$$"); at != std::string::npos; at = file.find("$$", at + 1))
      file.erase(at, 1);
  }
  return files;
}

}  // namespace

fs::path kept(const Words& recipe, const std::function<Words(const fs::path&)>& make) {
  const char* const compiler = std::getenv("AIVSIM_CXX");
  const fs::path folder = driver::cache_folder() / "projects";
  std::string file = folder / digest_of(join(recipe, "\n") + '\n' + (compiler != nullptr ? compiler : ""));
  const std::string manifest = file + ".read";
  const std::string draft = file + ".new";
  make_folder(folder);
  const File lock(std::fopen((file + ".lock").c_str(), "we"));
  if (!lock) fail_on(file + ".lock", "write", errno);
  flock(fileno(lock.get()), LOCK_EX);
  if (fs::exists(file) && is_current(manifest)) return file;

  for (const std::string& old : {manifest, draft}) fs::remove(old);
  std::fputc('\n', lock.get());
  std::fflush(lock.get());
  const int64_t start = change_time(file + ".lock");
  std::string lines;
  for (const std::string& path : make(draft)) {
    // A source that was saved meanwhile may have been read before that.
    const int64_t time = change_time(path);
    lines += fmt::format("{} {}\n",
                         time > start && !path.starts_with(folder.parent_path().string()) ? -1 : time, path);
  }
  fs::rename(draft, file);
  replace_file(manifest, lines);
  return file;
}

DriverRun run_driver(Words command, bool lists_headers) {
  const driver::MemoryFile rule;
  if (lists_headers) command.insert(command.end(), {"-MD", "-MF", rule.path(), "-MT", "target"});
  DriverRun run{aivsim::run_driver(command), {}};
  if (lists_headers && run.succeeded) run.files_read = prerequisites(rule.contents());
  run.files_read.push_back(command.front());
  return run;
}

void refuse_build(const std::string& file, std::string_view failure, const std::string& messages) {
  const auto says = [&](const char* words) { return messages.find(words) != std::string::npos; };
  const char* const hint = says("No such file or directory") || says("file not found")
                               ? "\naivsim: note: name the folder that has this header with -I"
                           : says("undefined reference")
                               ? "\naivsim: note: name the file or the operator that defines it with --source"
                               : "";
  if (driver::suggests_utf16(messages) && !says(driver::kUtf16Note))
    throw InputError({intern(file)}, "{}\n{}\naivsim: {}", failure, messages, driver::kUtf16Note);
  throw InputError({intern(file)}, "{}\n{}{}", failure, messages, hint);
}

void in_parallel(size_t count, const std::function<void(size_t)>& step) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        step(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() + 1 < std::min(count, default_threads())) threads.emplace_back(work);
  work();
  threads.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace aivsim::project
