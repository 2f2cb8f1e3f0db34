#include "isa/ops/vector/lanewise.h"

#include "isa/numerics/saturate.h"

namespace aivsim {
namespace {

void saturate_f16(VReg& value) {
  for (size_t i = 0; i < kVectorBytes / 2; ++i) value.set(i, saturated_f16(value.get<uint16_t>(i)));
}

void run(Context& x, LaneFn lanes) {
  const size_t count = x.operand_count() - 1;
  VReg broadcast;
  std::array<const VReg*, 3> in{&broadcast, &broadcast, &broadcast};
  for (size_t i = 0; i < count; ++i) {
    if (x.inst->in[i].file == RegFile::kVector) {
      in[i] = &x.v(i);
    } else {
      broadcast.fill(x.s(i), x.width());
    }
  }
  lanes(x.out_v(), *in[0], *in[1], *in[2]);
  if (!x.mask(count).all(x.width())) zero_inactive(x.out_v(), x.mask(count), x.width());
}

}  // namespace

void run_lanewise(Context& x) { run(x, x.inst->binding.lanes); }

void run_arithmetic(Context& x) {
  const Binding& binding = x.inst->binding;
  const Ctrl ctrl = x.specials->ctrl;
  run(x, ctrl.integers_saturate() && binding.saturating != nullptr ? binding.saturating : binding.lanes);
  if (ctrl.floats_saturate() && x.type() == DType::kF16) saturate_f16(x.out_v());
}

}  // namespace aivsim
