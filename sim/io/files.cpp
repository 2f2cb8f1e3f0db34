#include "sim/io/files.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "isa/base/diagnostic.h"
#include "isa/base/strings.h"

namespace aivsim {
namespace {

namespace fs = std::filesystem;

template <class Container>
Container read_all(const fs::path& path, uint64_t limit) {
  if (path.empty()) throw InputError({}, "an input file needs a name");
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_on(path, "read", errno);
  std::error_code unknown;
  const uint64_t expected = fs::file_size(path, unknown);
  Container bytes;
  size_t size = 0;
  // One byte more than expected shows where the file ends; pipes and devices have no size to expect.
  for (uint64_t room = unknown ? 1 << 16 : expected + 1; size == bytes.size();
       room = std::min(2 * room, limit + 1)) {
    if (size > limit || room > limit + 1)
      throw InputError({intern(path.string())}, "the file is larger than the limit of {} bytes", limit);
    bytes.resize(room);
    size += std::fread(bytes.data() + size, 1, room - size, file.get());
  }
  if (std::ferror(file.get()) != 0) fail_on(path, "read", errno);
  bytes.resize(size);
  return bytes;
}

std::string from_utf16(std::string text, const fs::path& path) {
  std::string converted(2 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  size_t left = text.size();
  size_t room = converted.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) != -1) {
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
  }
  if (left != 0) {
    throw InputError({intern(path.string())}, "the UTF-16 at byte {} cannot be read; save the file as UTF-8",
                     text.size() - left);
  }
  converted.resize(converted.size() - room);
  return converted;
}

/// Devices and pipes, such as /dev/null, are written in place.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

std::string link_to(const File& file) { return fmt::format("/proc/self/fd/{}", fileno(file.get())); }

/// Null where the file system, or the lack of /proc, does not allow one.
File nameless_file_in(const fs::path& folder) {
  const int descriptor = ::open((folder / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  File file(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
  return file && access(link_to(file).c_str(), F_OK) == 0 ? std::move(file) : nullptr;
}

/// While it lives, Ctrl-C and the like wait.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void fail_on(const fs::path& path, std::string_view action, int error) {
  throw InputError({intern(path.string())}, "cannot {}: {}", action, std::generic_category().message(error));
}

std::vector<uint8_t> read_bytes(const fs::path& path, uint64_t limit) {
  return read_all<std::vector<uint8_t>>(path, limit);
}
std::string read_text(const fs::path& path, uint64_t limit) { return read_all<std::string>(path, limit); }

std::string read_document(const fs::path& path, uint64_t limit) {
  std::string text = read_text(path, limit);
  if (is_utf16(text)) text = from_utf16(std::move(text), path);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  // yaml-cpp reads wider encodings by itself, and in those this byte may be part of any character.
  if (text.find('\0') != std::string::npos) return text;
  boost::replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  if (path.empty()) throw InputError({}, "an output file needs a name");
  if (path == "-") throw InputError({}, "an output needs a file name, not '-'");
  if (fs::is_directory(path, ignored)) fail_on(path, "write", EISDIR);
  if (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0) fail_on(path, "write", errno);
  if (!is_stream(path) && access((path.parent_path() / ".").c_str(), W_OK) != 0)
    fail_on(path, "write", errno);
}

bool same_file(const fs::path& a, const fs::path& b) {
  if (a.empty() || b.empty() || is_stream(a)) return false;
  std::error_code error;
  const fs::path first = fs::weakly_canonical(fs::absolute(a), error);
  return !error && first == fs::weakly_canonical(fs::absolute(b), error);
}

FileBatch::~FileBatch() {
  std::error_code ignored;
  for (const Staged& file : staged_) fs::remove(file.temporary, ignored);
}

File FileBatch::open(const fs::path& path) {
  // Hosts that share a folder may have the same process ids.
  static std::atomic<uint64_t> made = std::random_device()();
  require_writable(path);
  File file;
  if (is_stream(path)) {
    file.reset(std::fopen(path.c_str(), "wb"));
  } else {
    std::error_code absent;
    const fs::path resolved = fs::canonical(path, absent);
    const fs::path target = absent ? path : resolved;
    const Staged& staged =
        staged_.emplace_back(Staged{target.parent_path() / fmt::format(".aivsim-{}-{}.tmp", getpid(), made++),
                                    target, nameless_file_in(target.parent_path())});
    file.reset(staged.nameless ? fdopen(fcntl(fileno(staged.nameless.get()), F_DUPFD_CLOEXEC, 0), "wb")
                               : std::fopen(staged.temporary.c_str(), "wbx"));
    if (file && !absent)
      fchmod(fileno(file.get()), static_cast<mode_t>(fs::status(path, absent).permissions()));
  }
  if (!file) fail_on(path, "write", errno);
  return file;
}

void FileBatch::add(const fs::path& path, std::string_view header, std::span<const uint8_t> body) {
  File file = open(path);
  const auto put = [&](const void* data, size_t size) {
    return size == 0 || std::fwrite(data, 1, size, file.get()) == size;
  };
  if (!put(header.data(), header.size()) || !put(body.data(), body.size()) ||
      std::fclose(file.release()) != 0)
    fail_on(path, "write", errno);
}

void FileBatch::commit() {
  const Uninterrupted whole;
  for (const Staged& file : staged_) {
    if (file.nameless && linkat(AT_FDCWD, link_to(file.nameless).c_str(), AT_FDCWD, file.temporary.c_str(),
                                AT_SYMLINK_FOLLOW) != 0)
      fail_on(file.target, "write", errno);
  }
  for (const Staged& file : staged_) {
    if (std::rename(file.temporary.c_str(), file.target.c_str()) != 0) fail_on(file.target, "replace", errno);
  }
  staged_.clear();
}

void replace_file(const fs::path& path, std::string_view contents) {
  FileBatch batch;
  batch.add(path, contents);
  batch.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail_on(path, "make this folder", error.value());
}

InFolder::~InFolder() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
}

std::string read_source(const std::filesystem::path& path) {
  constexpr uint64_t kLargestSource = 16 << 20;
  static const std::set<std::string> extensions{".pto", ".mlir", ".asc", ".cpp", ".cc", ".cxx",
                                                ".cce", ".h",    ".hpp", ".inc", ".py"};
  std::error_code ignored;
  if (!extensions.contains(path.extension()) || !std::filesystem::is_regular_file(path, ignored)) return {};
  try {
    return read_document(path, kLargestSource);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace aivsim
