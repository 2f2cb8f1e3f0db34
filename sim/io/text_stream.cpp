#include "sim/io/text_stream.h"

#include <cerrno>
#include <utility>

#include <zstd.h>

#include "sim/io/files.h"

namespace aivsim {
namespace {

constexpr size_t kBufferBytes = 1 << 18;
constexpr size_t kLongestLine = 1 << 26;
constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

}  // namespace

struct TextWriter::Parts {
  explicit Parts(const std::string& target) : path(target), file(batch.open(target)) {}

  void put(std::string_view bytes) const {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) fail_on(path, "write", errno);
  }

  void flush(ZSTD_EndDirective directive) {
    if (compressor == nullptr) put(pending);
    ZSTD_inBuffer in{pending.data(), pending.size(), 0};
    for (bool more = compressor != nullptr; more;) {
      ZSTD_outBuffer out{compressed.data(), compressed.size(), 0};
      const size_t left = ZSTD_compressStream2(compressor.get(), &out, &in, directive);
      if (ZSTD_isError(left) != 0) fail_on(path, "compress", ENOMEM);
      put({compressed.data(), out.pos});
      more = directive == ZSTD_e_end ? left != 0 : in.pos < in.size;
    }
    pending.clear();
  }

  std::string path;
  FileBatch batch;
  File file;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{nullptr, ZSTD_freeCCtx};
  std::string pending;
  std::string compressed = std::string(kBufferBytes, '\0');
};

TextWriter::TextWriter(const std::string& path) : parts_(std::make_unique<Parts>(path)) {
  if (!path.ends_with(".zst")) return;
  parts_->compressor.reset(ZSTD_createCCtx());
  ZSTD_CCtx_setParameter(parts_->compressor.get(), ZSTD_c_checksumFlag, 1);
}

TextWriter::~TextWriter() = default;

void TextWriter::write(std::string_view text) {
  parts_->pending += text;
  if (parts_->pending.size() >= kBufferBytes) parts_->flush(ZSTD_e_continue);
}

void TextWriter::commit() {
  parts_->flush(ZSTD_e_end);
  if (std::fclose(parts_->file.release()) != 0) fail_on(parts_->path, "write", errno);
  parts_->batch.commit();
}

struct LineReader::Parts {
  bool read_raw() {
    raw.resize(kBufferBytes);
    raw.resize(std::fread(raw.data(), 1, raw.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail_on(loc.file, "read", errno);
    in = {raw.data(), raw.size(), 0};
    return !raw.empty();
  }

  /// Adds to `text`; false at the end of the file.
  bool refill() {
    const bool has_input = in.pos < in.size || read_raw();
    if (decompressor == nullptr) {
      text += raw;
      in.pos = in.size;
      return has_input;
    }
    if (!has_input && !in_frame) return false;
    const size_t old = text.size();
    text.resize(old + kBufferBytes);
    ZSTD_outBuffer out{text.data() + old, kBufferBytes, 0};
    const size_t status = ZSTD_decompressStream(decompressor.get(), &out, &in);
    text.resize(old + out.pos);
    const SourceLoc next{loc.file, loc.line + 1};
    if (ZSTD_isError(status) != 0)
      throw InputError(next, "the compressed data is corrupt: {}", ZSTD_getErrorName(status));
    in_frame = status != 0;
    if (in_frame && !has_input && out.pos == 0) throw InputError(next, "the compressed data is cut short");
    return true;
  }

  SourceLoc loc;
  File file;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor{nullptr, ZSTD_freeDCtx};
  std::string raw;
  ZSTD_inBuffer in{};
  bool in_frame = false;
  std::string text;
  size_t start = 0;
};

LineReader::LineReader(const std::string& path) : parts_(std::make_unique<Parts>()) {
  parts_->loc = {intern(path)};
  parts_->file.reset(std::fopen(path.c_str(), "rb"));
  if (!parts_->file) fail_on(path, "read", errno);
  parts_->read_raw();
  if (parts_->raw.starts_with(kZstdMagic)) parts_->decompressor.reset(ZSTD_createDCtx());
}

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
