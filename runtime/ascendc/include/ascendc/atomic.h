// The scalar unit's atomic updates of GM. Each gives the value that was there.
#pragma once

#include "ascendc/types.h"

namespace AscendC {

template <class T>
T AtomicAdd(T* address, T value) {
  return atomicAdd(address, value);
}
template <class T>
T AtomicMax(T* address, T value) {
  return atomicMax(address, value);
}
template <class T>
T AtomicMin(T* address, T value) {
  return atomicMin(address, value);
}
template <class T>
T AtomicExch(T* address, T value) {
  return atomicExch(address, value);
}
template <class T>
T AtomicCas(T* address, T expected, T value) {
  return atomicCAS(address, expected, value);
}

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype Type, AtomicOp Operation>
void SetStoreAtomicConfig() {
  set_st_atomic_cfg(static_cast<atomic_type_t>(Type), static_cast<atomic_op_t>(Operation));
}
inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  const auto config = static_cast<uint16_t>(get_st_atomic_cfg());
  atomicType = config & 7U;
  atomicOp = config >> 4U & 3U;
}

}  // namespace AscendC
