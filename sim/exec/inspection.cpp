#include "sim/exec/inspection.h"

#include <libdeflate.h>

#include "isa/text/printer.h"
#include "sim/exec/operands.h"
#include "sim/io/tensor_text.h"

namespace aivsim {
namespace {

/// The type of the first vector or mask among an instruction's results.
DType result_type(const Form& form) {
  const std::vector<OperandSpec>& results = form.info->syntax.results;
  const bool other = !results.empty() && results[0].kind == Class::kOtherVector;
  return other ? form.type2 : form.type;
}

std::string mask_text(const Mask& mask, size_t width) {
  std::string text = fmt::format("mask of {} lanes, from lane 0:", kVectorBytes / width);
  for (size_t lane = 0; lane < kVectorBytes / width; ++lane) {
    if (lane % 8 == 0) text += lane % 64 == 0 ? "\n  " : " ";
    text += mask.lane(lane, width) ? '1' : '0';
  }
  return text + "\n";
}

}  // namespace

uint32_t digest_of(const Context& x, std::span<const Span> spans, const Buffers& memory) {
  uint32_t crc = 0;
  const auto add = [&](const void* bytes, size_t count) { crc = libdeflate_crc32(crc, bytes, count); };
  for (const RegId reg : x.inst->out) {
    if (reg.file == RegFile::kScalar) add(&x.scalars[reg.index], sizeof(uint64_t));
    if (reg.file == RegFile::kVector) add(x.vectors[reg.index].data(), kVectorBytes);
    if (reg.file == RegFile::kMask) add(x.masks[reg.index].words.data(), sizeof(Mask));
  }
  for (const Span& span : spans) {
    if (!span.write || span.dirtied || x.inst->from_allocator) continue;
    // A copy to GM may not have landed yet. Its source comes just before it.
    const bool copies_out =
        span.space == Space::kGm && !span.atomic && x.form().info->role == Role::kTransfer;
    const Span& held = copies_out ? *(&span - 1) : span;
    const uint8_t* first = held.space == Space::kUb ? x.ub + held.address : memory.resolve_overrun(held);
    for (size_t row = 0; row < span.rows; ++row) add(first + row * held.stride, span.bytes);
  }
  return crc;
}

EventMask governing_value(const Context& x) {
  const RegId* const mask = governing_mask(*x.inst);
  return mask == nullptr ? EventMask() : x.masks[mask->index];
}

std::vector<uint8_t> gm_data_of(const Span& span, const Buffers& memory) {
  std::vector<uint8_t> data;
  if (span.space != Space::kGm || span.flushes) return data;
  const uint8_t* const first = memory.resolve(span);
  for (size_t row = 0; row < span.rows; ++row)
    data.insert(data.end(), first + row * span.stride, first + row * span.stride + span.bytes);
  return data;
}

std::string registers_text(const Context& x, const Code& code, bool numbered) {
  const Inst& inst = *x.inst;
  const bool stores = inst.form.info->role == Role::kStore;
  const DType type = stores ? inst.form.type : result_type(inst.form);
  std::string text;
  for (const RegId reg : stores ? inst.in : inst.out) {
    const std::string number = numbered ? std::to_string(reg.index) : "";
    if (reg.file == RegFile::kMask)
      text += fmt::format("p{}: {}", number, mask_text(x.masks[reg.index], inst.form.width));
    if (reg.file == RegFile::kVector) {
      const uint8_t* bytes = x.vectors[reg.index].data();
      const Tensor lanes{type, {8 * kVectorBytes / bits_of(type)}, {bytes, bytes + kVectorBytes}};
      text += fmt::format("v{}: {}", number, listing(lanes, UINT64_MAX));
    }
    if (reg.file == RegFile::kScalar && !stores)
      text += fmt::format("scalar: {}\n",
                          print_scalar(x.scalars[reg.index], code.values[reg.index].type.element));
  }
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace aivsim
