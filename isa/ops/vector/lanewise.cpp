#include "isa/ops/vector/lanewise.h"

#include "isa/numerics/saturate.h"

namespace aivsim {

void saturate_halves(VReg& value, uint16_t infinity) {
  for (size_t i = 0; i < kVectorBytes / 2; ++i)
    value.set(i, saturated_half(value.get<uint16_t>(i), infinity));
}

}  // namespace aivsim
