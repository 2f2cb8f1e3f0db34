// How bytes of GM that nothing has written become undefined bytes of UB, and the other way round.
#include "sim/exec/definedness.h"

namespace aivsim {
namespace {

uint64_t offset_of(const Buffers::Buffer& buffer, const Span& span, size_t row) {
  return buffer.written.offset + (span.address - buffer.address) + row * span.stride;
}

/// Null if all of the span's buffer is written. For a write that is staged, that is too early to tell.
const Buffers::Buffer* incomplete_buffer(const Buffers& memory, const Span& span, bool is_staged) {
  if (span.space != Space::kGm || span.flushes) return nullptr;
  const Buffers::Buffer* const buffer = memory.nearest(span.address);
  const WrittenBytes* const written = buffer->written.bytes;
  return written != nullptr && (is_staged || !written->is_complete()) ? buffer : nullptr;
}

/// The rows if there is none.
size_t first_unwritten_row(const Buffers::Buffer& buffer, const Span& span) {
  size_t row = 0;
  while (row < span.rows && buffer.written.bytes->has_all(offset_of(buffer, span, row), span.bytes)) ++row;
  return row;
}

/// Gives a copy the shadow of the bytes that it reads.
class ShadowGm final : public Environment {
 public:
  explicit ShadowGm(const Buffers::Buffer& buffer) : buffer_(buffer) {}

  uint8_t* global(const Span& span) override {
    // A copy by elements goes on from its first span to the others.
    if (bytes_.empty()) bytes_ = SparseVector<uint8_t>(buffer_.bytes.size() + buffer_.red_zone);
    uint8_t* const first = bytes_.data() + (span.address - buffer_.address);
    for (size_t row = 0; row < span.rows; ++row)
      mark(first + row * span.stride, offset_of(buffer_, span, row), span.bytes);
    return first;
  }
  void warn(const char* /*kind*/, const Inst& /*inst*/, std::string /*message*/) override {}

 private:
  void mark(uint8_t* shadow, uint64_t offset, uint64_t count) const {
    for (uint64_t at = 0; at < count; at += kBlockBytes) {
      const uint64_t end = std::min<uint64_t>(at + kBlockBytes, count);
      if (buffer_.written.bytes->has_all(offset + at, end - at)) continue;
      for (uint64_t i = at; i < end; ++i) shadow[i] = buffer_.written.bytes->has(offset + i) ? 0 : kUnwritten;
    }
  }

  const Buffers::Buffer& buffer_;
  SparseVector<uint8_t> bytes_;
};

}  // namespace

bool Definedness::follow_gm(const Context& real, std::span<const Span> spans, StagedWrites* staged) {
  const bool is_copy = real.form().info->role == Role::kTransfer;
  for (const Span& span : spans) {
    const Buffers::Buffer* const buffer = incomplete_buffer(memory_, span, span.write && staged != nullptr);
    if (buffer == nullptr) continue;
    const size_t row = span.write && !span.atomic ? span.rows : first_unwritten_row(*buffer, span);
    if (row != span.rows && !span.write && is_copy) {
      copy_in_unwritten(real, *buffer);
      return true;
    }
    // A compiler may load a struct's padding along with its members.
    if (row != span.rows && (span.write || !buffer->written.bytes->has(offset_of(*buffer, span, row)))) {
      report(*real.inst, Severity::kWarning, 0, [&] {
        const uint64_t address = span.address + row * span.stride;
        return fmt::format(
            "{} {}, where nothing has written, and the device does not clear memory; write them first",
            span.write ? "atomically updates" : "reads", memory_.describe(address, address + span.bytes));
      });
    }
    if (span.write && is_copy && !span.atomic) {
      copy_out(*(&span - 1), span, *buffer, staged);
      continue;
    }
    for (size_t i = 0; span.write && i < span.rows; ++i)
      buffer->written.bytes->add(offset_of(*buffer, span, i), span.bytes);
  }
  return false;
}

void Definedness::copy_in_unwritten(const Context& real, const Buffers::Buffer& buffer) {
  ShadowGm shadow(buffer);
  Context x = real;
  x.environment = &shadow;
  origin_ = provenance_.add(Provenance::Cause::kUnwrittenGm, real.form().loc, buffer.name);
  move(x);
}

/// Bytes that are only passed on stay unwritten. Those that were computed have had their warning.
void Definedness::copy_out(const Span& read, const Span& written, const Buffers::Buffer& buffer,
                           StagedWrites* staged) {
  WrittenBytes& bytes = *buffer.written.bytes;
  const auto add = [&](uint64_t offset, uint64_t count) {
    staged != nullptr ? staged->add_written(bytes, offset, count) : bytes.add(offset, count);
  };
  for (size_t row = 0; row < written.rows; ++row) {
    const uint64_t address = read.address + row * read.stride;
    const uint64_t offset = offset_of(buffer, written, row);
    if (ub_.is_defined(address, written.bytes)) {
      add(offset, written.bytes);
      continue;
    }
    const uint8_t* const begin = ub_.at(address);
    const uint8_t* const end = begin + written.bytes;
    for (const uint8_t* first = begin; first != end;) {
      const uint8_t* const last = std::find(first, end, kUnwritten);
      add(offset + (first - begin), last - first);
      first = std::find_if(last, end, [](uint8_t byte) { return byte != kUnwritten; });
    }
  }
}

}  // namespace aivsim
