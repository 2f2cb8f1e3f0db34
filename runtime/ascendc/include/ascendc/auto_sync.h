// The scalar unit's accesses to tensors, and the flags that the vendor's compiler puts between them and other
// pipes.
#pragma once

#include "aivsim/native/instruction.h"

namespace aivsim::ascendc {

#ifdef AIVSIM_NO_AUTO_SYNC
constexpr bool kAutoSync = false;
#else
constexpr bool kAutoSync = true;
#endif

struct Element {
  const void* base;  ///< In GM, the access must lie in this pointer's allocation.
  int64_t offset_bytes;
  uint8_t bytes;
  bool in_ub;
  bool auto_sync = kAutoSync;
};

uint64_t load_element(const Element& element);
void store_element(const Element& element, uint64_t bits);

/// For a C++ reference to the element. An access through it is a raw one, but gets the flags too.
void* lend_element(const Element& element);

/// Addresses from `begin` up to `end`, in UB or GM.
struct Extent {
  uintptr_t begin = 0;
  uintptr_t end = 0;
};

void before_copy_in(Extent read, Extent written);
void before_copy_out(Extent read, Extent written);
/// Vector functions need no call, but other work on PIPE_V does.
void before_vector_work();

}  // namespace aivsim::ascendc
