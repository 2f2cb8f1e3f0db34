#include "runtime/native/growing_code.h"

#include <algorithm>

#include "runtime/native/fiber.h"
#include "runtime/native/sharing.h"

namespace aivsim::native {
namespace {

/// Room that is never used takes no memory.
constexpr size_t kMostInsts = 1 << 19;
constexpr size_t kMostBuffers = 512;

void use_fixed_slots(Inst& inst, const std::vector<Value>& values) {
  uint32_t operands = 0;
  for (RegId& reg : inst.in) {
    if (reg.file == RegFile::kScalar) reg.index = operands++;
  }
  for (RegId& reg : inst.out) {
    if (reg.file == RegFile::kScalar) reg = result_slot(values[reg.index].type);
  }
}

}  // namespace

GrowingCode::GrowingCode(std::string name, const SourceLoc& loc, size_t parameters, SharedSources sources) {
  code_.sources = std::move(sources);
  code_.name = std::move(name);
  code_.loc = loc;
  code_.insts.reserve(kMostInsts);
  code_.parameters.resize(parameters);
  code_.values.resize(kOperandSlots, {Type::scalar(DType::kI64), ""});
  for (uint32_t type = 0; type < kScalarSlots - kOperandSlots; ++type)
    code_.values.push_back({Type::scalar(static_cast<DType>(type)), "result"});
  // While the kernel runs, a register is named by its place on the stack.
  code_.vector_slots = Fiber::kStackBytes / sizeof(VReg);
  code_.mask_slots = Fiber::kStackBytes / sizeof(Mask);
  code_.align_slots = Fiber::kStackBytes / sizeof(AlignReg);
}

void GrowingCode::require_room(size_t insts) const {
  if (code_.insts.size() + insts <= kMostInsts) return;
  throw KernelFault(kinds::kInstructionLimit, "the kernel's code has grown to more than {} instructions",
                    kMostInsts);
}

const Inst& GrowingCode::add(Inst inst) {
  hold_other_blocks();
  require_room(1);
  inst.id = static_cast<uint32_t>(code_.insts.size());
  return code_.insts.emplace_back(std::move(inst));
}

void GrowingCode::describe(VectorFunction function, const void* instance) {
  function.begin = static_cast<uint32_t>(code_.insts.size());
  const auto [first, is_new] = first_functions_.try_emplace(
      {function.loc.file, function.loc.line, function.loc.column, instance}, code_.functions.size());
  if (!is_new) function.same_as = first->second;
  code_.functions.push_back(function);
}

const Inst& GrowingCode::add_threads(Inst begin) {
  hold_other_blocks();
  require_room(1);
  describe({begin.form.loc}, nullptr);
  return add(std::move(begin));
}

const Inst& GrowingCode::add_function(Code lowered, const void* instance) {
  flush_other_blocks();
  require_room(lowered.insts.size());
  const auto base = static_cast<uint32_t>(code_.insts.size());
  describe(lowered.functions.front(), instance);
  code_.chains = std::max(code_.chains, lowered.chains);
  lowered.insts.front().in.clear();
  for (Inst& inst : lowered.insts) {
    if (inst.step >= Step::kBeginFunction && inst.step != Step::kEndFunction) inst.target += base;
    use_fixed_slots(inst, lowered.values);
    add(std::move(inst));
  }
  return code_.insts[base];
}

uint32_t GrowingCode::find_buffer(const UbBuffer& buffer) const {
  const std::vector<UbBuffer>& known = code_.ub_buffers;
  // One within another matters only to the map of UB, so half of the room is kept for the rest.
  const bool is_crowded = known.size() >= kMostBuffers / 2;
  const auto stands_for_it = [&](const UbBuffer& other) {
    return is_crowded ? other.address <= buffer.address && buffer.end() <= other.end()
                      : other.address == buffer.address && other.bytes == buffer.bytes &&
                            other.loc.line == buffer.loc.line && other.loc.file == buffer.loc.file;
  };
  return static_cast<uint32_t>(std::find_if(known.begin(), known.end(), stands_for_it) - known.begin());
}

uint32_t GrowingCode::add_buffer(const UbBuffer& buffer) {
  std::vector<UbBuffer>& known = code_.ub_buffers;
  uint32_t place = 0;
  if (find_or_take_turn([&] { return (place = find_buffer(buffer)) < known.size(); })) return place;
  flush_other_blocks();
  if (place < kMostBuffers) {
    known.push_back(buffer);
    return place;
  }
  // The last one grows over all that follow, which can only hide an overrun.
  UbBuffer& last = known.back();
  const uint64_t end = std::max(last.end(), buffer.end());
  last.address = std::min(last.address, buffer.address);
  last.bytes = end - last.address;
  return place - 1;
}

void GrowingCode::add_queue_buffer(const QueueBuffer& buffer) {
  std::vector<QueueBuffer>& known = code_.queue_buffers;
  if (find_or_take_turn([&] { return std::ranges::find(known, buffer) != known.end(); })) return;
  hold_other_blocks();
  known.push_back(buffer);
}

void GrowingCode::add_static_array(uint64_t address) {
  if (find_or_take_turn([&] { return address >= code_.ub_arrays_begin; })) return;
  flush_other_blocks();
  code_.ub_arrays_begin = address;
}

}  // namespace aivsim::native
