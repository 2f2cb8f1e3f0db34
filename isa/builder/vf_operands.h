// What the files behind vf.h share: turning their arguments into operands.
#pragma once

#include "isa/builder/recorder.h"
#include "isa/builder/vf.h"

namespace aivsim::vf {

/// The mask operand for lanes of `type`.
ValueId mask_operand(const Where& where, DType type);
/// `8`, `16` or `32`, after `stem`.
std::string with_mask_width(std::string_view stem, DType type);

inline std::vector<ValueId> emit_many(std::string_view op, std::vector<ValueId> operands,
                                      const std::vector<Type>& results, const SourceLoc& here,
                                      const std::vector<pl::Attribute>& attributes = {}) {
  return pl::Recorder::current(here).emit(op, std::move(operands), results, attributes, here);
}

template <class Enum, size_t Count>
std::string_view token(const std::array<const char*, Count>& tokens, Enum value) {
  return tokens.at(static_cast<size_t>(value));
}

}  // namespace aivsim::vf
