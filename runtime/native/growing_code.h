// The Code of a compiled kernel, which gains each instruction and vector function when it first runs.
#pragma once

#include <map>
#include <tuple>

#include "isa/lower/code.h"

namespace aivsim::native {

/// Scalars live in the kernel's own variables. An instruction finds its operands in the first slots, in
/// order, and leaves a result in the slot for its type.
inline constexpr uint32_t kOperandSlots = 64;
inline constexpr uint32_t kScalarSlots = kOperandSlots + static_cast<uint32_t>(DType::kHF4) + 1;

inline RegId result_slot(const Type& type) {
  return {kOperandSlots + static_cast<uint32_t>(type.is(TypeKind::kScalar) ? type.element : DType::kI64)};
}

class GrowingCode {
 public:
  GrowingCode(std::string name, const SourceLoc& loc, size_t parameters, SharedSources sources);

  const Code& code() const { return code_; }

  // What these give stays where it is. They throw KernelFault when there is no more room.
  const Inst& add(Inst inst);
  /// Gives the first instruction of `lowered`, which is one vector function. Those of one place and
  /// `instance` are the same code on the device.
  const Inst& add_function(Code lowered, const void* instance);

  /// The beginning of a SIMT function.
  const Inst& add_threads(Inst begin);

  void add_queue_buffer(const QueueBuffer& buffer);
  /// Gives its place in Code::ub_buffers, or that of one that holds it.
  uint32_t add_buffer(const UbBuffer& buffer);
  void add_static_array(uint64_t address);

 private:
  /// Their number if none stands for it.
  uint32_t find_buffer(const UbBuffer& buffer) const;
  void require_room(size_t insts) const;
  void describe(VectorFunction function, const void* instance);

  Code code_;
  std::map<std::tuple<std::string_view, uint32_t, uint32_t, const void*>, uint32_t> first_functions_;
};

}  // namespace aivsim::native
