// The scalar unit's accesses to tensors, and the flags that the vendor's compiler puts between them and other
// pipes.
#pragma once

#include "aivsim/builtins/types.h"

namespace aivsim::builtins {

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
  bool is_cached = true;
};

uint64_t load_element(const Element& element);
void store_element(const Element& element, uint64_t bits);

/// For a C++ reference to the element. An access through it is a raw one, but gets the flags too.
void* lend_element(const Element& element);

/// The driver puts one into each function that a library marks as work of PIPE_S, such as the vendor's
/// GetValue. The raw accesses within it get the flags, or if it makes none, those through the reference that
/// it gives.
class ScalarPipeScope {
 public:
  ScalarPipeScope();
  ScalarPipeScope(const ScalarPipeScope&) = delete;
  ScalarPipeScope& operator=(const ScalarPipeScope&) = delete;
  ~ScalarPipeScope();

 private:
  uint64_t accesses_before_;
};

using AutoSyncScope = std::conditional_t<kAutoSync, ScalarPipeScope, std::true_type>;

/// As a small number or as an address of the host.
bool is_in_ub(uintptr_t address);

/// Addresses from `begin` up to `end`: offsets in UB, or those of the host for GM.
struct Extent {
  uintptr_t begin = 0;
  uintptr_t end = 0;
};

Extent extent_at(uintptr_t address, uint64_t bytes);

void before_copy_in(Extent read, Extent written);
void before_copy_out(Extent read, Extent written);
/// Vector functions need no call, but other work on PIPE_V does.
void before_vector_work();

}  // namespace aivsim::builtins
