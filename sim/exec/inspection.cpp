#include "sim/exec/inspection.h"

#include <boost/crc.hpp>

#include "isa/text/printer.h"
#include "sim/report/values.h"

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
  boost::crc_32_type crc;
  for (const RegId reg : x.inst->out) {
    if (reg.file == RegFile::kScalar) crc.process_bytes(&x.scalars[reg.index], sizeof(uint64_t));
    if (reg.file == RegFile::kVector) crc.process_bytes(x.vectors[reg.index].data(), kVectorBytes);
    if (reg.file == RegFile::kMask) crc.process_bytes(x.masks[reg.index].words.data(), sizeof(Mask));
  }
  for (const Span& span : spans) {
    if (!span.write || x.inst->from_allocator) continue;
    const uint8_t* first = span.space == Space::kUb ? x.ub + span.address : memory.resolve(span);
    for (size_t row = 0; row < span.rows; ++row) crc.process_bytes(first + row * span.stride, span.bytes);
  }
  return crc.checksum();
}

std::string registers_text(const Context& x, const Code& code) {
  const Inst& inst = *x.inst;
  const bool stores = inst.form.info->role == Role::kStore;
  const DType type = stores ? inst.form.type : result_type(inst.form);
  std::string text;
  for (const RegId reg : stores ? inst.in : inst.out) {
    if (reg.file == RegFile::kMask)
      text += fmt::format("p{}: {}", reg.index, mask_text(x.masks[reg.index], inst.form.width));
    if (reg.file == RegFile::kVector) {
      const uint8_t* bytes = x.vectors[reg.index].data();
      const Tensor lanes{type, {8 * kVectorBytes / bits_of(type)}, {bytes, bytes + kVectorBytes}};
      text += fmt::format("v{}: {}", reg.index, listing(lanes, UINT64_MAX));
    }
    if (reg.file == RegFile::kScalar && !stores)
      text += fmt::format("scalar: {}\n",
                          print_scalar(x.scalars[reg.index], code.values[reg.index].type.element));
  }
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace aivsim
