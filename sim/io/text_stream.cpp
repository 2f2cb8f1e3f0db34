#include "sim/io/text_stream.h"

#include <cerrno>
#include <future>
#include <utility>

#include <boost/iostreams/filter/zstd.hpp>
#include <zstd.h>

#include "sim/io/files.h"

namespace aivsim {
namespace {

namespace io = boost::iostreams;

constexpr size_t kBufferBytes = 1 << 18;
/// Enough to be worth a thread.
constexpr size_t kBatchBytes = 1 << 20;
constexpr size_t kLongestLine = 1 << 26;
constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

}  // namespace

struct FileSink {
  using char_type = char;
  using category = io::sink_tag;

  std::streamsize write(const char* bytes, std::streamsize count) const {
    if (std::fwrite(bytes, 1, count, file.get()) != static_cast<size_t>(count)) fail_on(path, "write", errno);
    return count;
  }

  std::string path;
  File file;
};

/// The file may be a pipe, so its first bytes are kept once they have been looked at.
class FileSource {
 public:
  using char_type = char;
  using category = io::source_tag;

  explicit FileSource(const std::string& path) : path_(path), file_(std::fopen(path.c_str(), "rb")) {
    if (!file_) fail_on(path, "read", errno);
    head_.resize(read_file(head_.data(), head_.size()));
  }

  bool is_compressed() const { return head_ == kZstdMagic; }

  /// -1 at the end.
  std::streamsize read(char* bytes, std::streamsize room) {
    const size_t count = head_.empty() ? read_file(bytes, room) : head_.copy(bytes, room);
    head_.erase(0, count);
    return count == 0 ? -1 : static_cast<std::streamsize>(count);
  }

 private:
  size_t read_file(char* bytes, size_t room) {
    const size_t count = std::fread(bytes, 1, room, file_.get());
    if (std::ferror(file_.get()) != 0) fail_on(path_, "read", errno);
    return count;
  }

  std::string path_;
  File file_;
  std::string head_ = std::string(kZstdMagic.size(), '\0');
};

struct TextWriter::Parts {
  explicit Parts(const std::string& path) : sink{path, batch.open(path)} {
    if (path.ends_with(".zst")) compressor.emplace(io::zstd_params(io::zstd::best_speed), kBufferBytes);
  }

  void flush() {
    wait();
    std::swap(pending, leaving);
    pending.clear();
    written = std::async(has_thread ? std::launch::async : std::launch::deferred, [this] {
      if (compressor) {
        compressor->write(sink, leaving.data(), std::ssize(leaving));
      } else {
        sink.write(leaving.data(), std::ssize(leaving));
      }
    });
  }
  void wait() {
    if (written.valid()) written.get();
  }

  FileBatch batch;
  FileSink sink;
  std::optional<io::zstd_compressor> compressor;
  std::string pending;
  std::string leaving;
  bool has_thread = false;
  /// Last, since its end waits for the thread.
  std::future<void> written;
};

TextWriter::TextWriter(const std::string& path) : parts_(std::make_unique<Parts>(path)) {}

TextWriter::~TextWriter() = default;

void TextWriter::write(std::string_view text) {
  parts_->pending += text;
  if (parts_->pending.size() >= kBatchBytes) parts_->flush();
}

void TextWriter::use_thread(bool uses) {
  parts_->wait();
  parts_->has_thread = uses;
}

void TextWriter::commit() {
  FileSink& sink = parts_->sink;
  parts_->flush();
  parts_->wait();
  if (parts_->compressor) parts_->compressor->close(sink, std::ios::out);
  if (std::fclose(sink.file.release()) != 0) fail_on(sink.path, "write", errno);
  parts_->batch.commit();
}

struct LineReader::Parts {
  explicit Parts(const std::string& path) : loc{intern(path)}, source(path) {
    if (source.is_compressed()) decompressor.emplace(kBufferBytes);
  }

  std::streamsize decompress(char* bytes) {
    const SourceLoc next{loc.file, loc.line + 1};
    try {
      const std::streamsize count = decompressor->read(source, bytes, kBufferBytes);
      if (count < 0 && loc.line == 0 && bytes == text.data())
        throw InputError(next, "the compressed data is empty or cut short");
      return count;
    } catch (const io::zstd_error& error) {
      throw InputError(next, "the compressed data is corrupt: {}", ZSTD_getErrorName(error.error()));
    }
  }

  /// Adds to `text`; false at the end of the file.
  bool refill() {
    const size_t old = text.size();
    text.resize(old + kBufferBytes);
    const std::streamsize count =
        decompressor ? decompress(&text[old]) : source.read(&text[old], kBufferBytes);
    text.resize(old + std::max<std::streamsize>(count, 0));
    return count >= 0;
  }

  SourceLoc loc;
  FileSource source;
  std::optional<io::zstd_decompressor> decompressor;
  std::string text;
  size_t start = 0;
};

LineReader::LineReader(const std::string& path) : parts_(std::make_unique<Parts>(path)) {}

LineReader::~LineReader() = default;

SourceLoc LineReader::place() const { return parts_->loc; }

std::optional<std::string_view> LineReader::next() {
  std::string& text = parts_->text;
  size_t end = text.find('\n', parts_->start);
  for (bool more = true; end == std::string::npos && more;) {
    text.erase(0, std::exchange(parts_->start, 0));
    const size_t searched = text.size();
    if (searched > kLongestLine)
      throw InputError({parts_->loc.file, parts_->loc.line + 1}, "this line is longer than {} bytes",
                       kLongestLine);
    more = parts_->refill();
    end = text.find('\n', searched);
  }
  if (end == std::string::npos && text.empty()) return std::nullopt;
  end = std::min(end, text.size());
  std::string_view line = std::string_view(text).substr(parts_->start, end - parts_->start);
  parts_->start = std::min(end + 1, text.size());
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (parts_->loc.line++ == 0 && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

}  // namespace aivsim
