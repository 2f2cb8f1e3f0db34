#include "sim/exec/protocols.h"

#include <utility>

namespace aivsim {
namespace {

struct Mode {
  unsigned first;
  unsigned last;
  const char* left_as;
  /// Its default is not certain, and `.pto` kernels set it for themselves.
  bool is_ambiguous = false;
};

/// Bit 48 is missing: the vendor's documents give it either default.
constexpr std::array<Mode, 7> kModes{
    {{6, 8, "copies to GM atomic"},
     {45, 45, "bit 45 of CTRL changed"},
     {50, 50, "the saturation of fp8 changed (bit 50 of CTRL)"},
     {53, 53, "the saturation of integers changed (bit 53 of CTRL)"},
     {Ctrl::kCounterModeBit, Ctrl::kCounterModeBit, "the mask in counter mode"},
     {59, 59, "the saturation of casts changed (bit 59 of CTRL)"},
     {60, 60, "the choice of saturation changed (bit 60 of CTRL)", true}}};

bool repeats(const std::array<DmaLoop, 2>& loops) { return loops[0].count > 1 || loops[1].count > 1; }

}  // namespace

void Protocols::before(const Context& x) {
  const OpInfo& info = *x.form().info;
  if (info.role == Role::kControl) previous_ = *x.specials;
  if (info.role == Role::kStore && x.inst->in[0].file == RegFile::kAlign &&
      x.align(0).begin != x.align(0).end)
    unflushed_.erase(x.align(0).end);
}

void Protocols::after(const Context& x) {
  const Inst& inst = *x.inst;
  const OpInfo& info = *inst.form.info;
  if (info.role == Role::kStore && !inst.out.empty() && inst.out[0].file == RegFile::kAlign &&
      x.out_align().begin != x.out_align().end)
    unflushed_[x.out_align().end] = &inst;
  if ((info.writes & state::kSqueezedBytes) != 0) lost_squeeze_ = std::exchange(squeeze_, &inst);
  if ((info.reads & state::kSqueezedBytes) != 0) squeeze_ = nullptr;
  if (lost_squeeze_ != nullptr && (is_compiled_ || squeeze_ == nullptr)) {
    x.environment->warn(
        kinds::kInvalidOperand, *std::exchange(lost_squeeze_, nullptr),
        "another squeeze follows before this one's store, and the hardware needs the two to take turns; "
        "store it first, or use the form that does not record its size");
  }
  if (info.role != Role::kControl) return;
  for (uint64_t bits = previous_.ctrl.bits ^ x.specials->ctrl.bits; bits != 0; bits &= bits - 1) {
    const auto [entry, is_new] = changed_bits_.try_emplace(std::countr_zero(bits), &inst);
    if (!is_new) changed_bits_.erase(entry);
  }
  if (!repeats(previous_.copy_in_loops)) loop_setters_[0] = &inst;
  if (!repeats(previous_.copy_out_loops)) loop_setters_[1] = &inst;
}

void Protocols::end_function(const Context& x) {
  for (const auto& [end, inst] : unflushed_) {
    x.environment->warn(
        kinds::kInvalidOperand, *inst,
        fmt::format("the vector function ends while this unaligned stream holds its bytes up to {:#x}, "
                    "which never reach UB; flush the stream after its last store",
                    end));
  }
  if (squeeze_ != nullptr && is_compiled_) {
    x.environment->warn(
        kinds::kInvalidOperand, *squeeze_,
        "the vector function ends with no unaligned store for this squeeze, and the hardware needs the two "
        "to take turns; add it, or use the form that does not record its size");
  }
  unflushed_.clear();
  squeeze_ = lost_squeeze_ = nullptr;
}

void Protocols::end_block(const Context& x, const ScalarSpecials& specials) {
  const auto warn = [&](const Inst& inst, const char* left_as) {
    x.environment->warn(
        kinds::kLeftOver, inst,
        fmt::format("the kernel ends with {}, and the next one on this core starts so unless it resets "
                    "that; undo it before the end",
                    left_as));
  };
  for (const Mode& mode : kModes) {
    const auto changed = changed_bits_.lower_bound(mode.first);
    if (changed != changed_bits_.end() && changed->first <= mode.last && (is_compiled_ || !mode.is_ambiguous))
      warn(*changed->second, mode.left_as);
  }
  if (repeats(specials.copy_in_loops)) warn(*loop_setters_[0], "a loop around each copy into UB");
  if (repeats(specials.copy_out_loops)) warn(*loop_setters_[1], "a loop around each copy to GM");
}

}  // namespace aivsim
