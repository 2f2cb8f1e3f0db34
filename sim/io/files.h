// Reading whole files, and replacing them so that a failure leaves the old ones whole.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace aivsim {

inline constexpr uint64_t kMaxKernelBytes = 64 << 20;
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Throws InputError: `cannot ACTION` and the text of an errno value.
[[noreturn]] void fail_on(const std::filesystem::path& path, std::string_view action, int error);

// Each throws InputError that names the file and the cause.
std::vector<uint8_t> read_bytes(const std::filesystem::path& path, uint64_t limit);
std::string read_text(const std::filesystem::path& path, uint64_t limit);
/// For a file that a person wrote. UTF-16 becomes UTF-8, a byte order mark goes, and every line ends in `\n`.
std::string read_document(const std::filesystem::path& path, uint64_t limit);
/// A kernel's source, or nothing if it cannot be read. A trace may name any file, so only what is named like
/// source is opened.
std::string read_source(const std::filesystem::path& path);

/// Refuses now what replacing the file later would certainly refuse.
void require_writable(const std::filesystem::path& path);

/// Whether replacing one would replace the other. Never so for devices and pipes, such as /dev/null.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Writes files beside their targets, and moves them into place only once all are complete.
class FileBatch {
 public:
  FileBatch() = default;
  FileBatch(const FileBatch&) = delete;
  FileBatch& operator=(const FileBatch&) = delete;
  ~FileBatch();

  void add(const std::filesystem::path& path, std::string_view header, std::span<const uint8_t> body = {});
  /// For a file that is written bit by bit. Close it before commit().
  File open(const std::filesystem::path& path);
  void commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path target;
    /// Set while the file has no name yet, so that nothing stays behind if the process is killed.
    File nameless{};
  };
  std::vector<Staged> staged_;
};

void replace_file(const std::filesystem::path& path, std::string_view contents);

/// With its parents, unless it is there. Throws InputError.
void make_folder(const std::filesystem::path& path);

/// Makes a folder the process's working directory while it lives.
class InFolder {
 public:
  explicit InFolder(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
  InFolder(const InFolder&) = delete;
  InFolder& operator=(const InFolder&) = delete;
  ~InFolder();

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
};

}  // namespace aivsim
