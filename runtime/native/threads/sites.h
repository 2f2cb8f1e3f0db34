// The places in a SIMT function at which its threads call a hook or the runtime.
#pragma once

#include <unordered_map>

#include "aivsim/native/threads.h"
#include "isa/ops/threads.h"
#include "runtime/native/growing_code.h"

namespace aivsim::native {

/// What the driver has put after a call.
struct CallMark {
  explicit CallMark(uintptr_t return_address);

  /// In an order of the function's code in which branches and loops come before the place where they rejoin.
  uint32_t rank = 0;
  /// Whether it is the call of an access hook, and the alignment that the access needs.
  bool is_hook = false;
  uint32_t alignment = 1;
  bool follows_load = false;
  bool is_volatile = false;
};

struct ThreadSite {
  /// Of an access that reads and then writes, the read's.
  ThreadWork work = ThreadWork::kInteger;
  bool also_stores = false;
  /// Instructions of `work`, or the bytes of an access.
  uint32_t count = 0;
  uint32_t more_integers = 0;
  bool follows_load = false;
  bool is_volatile = false;
  WarpOp op = WarpOp::kFromLane;
  DType type = DType::kU32;
  SourceLoc loc{};
  /// The rank and the address of each call, from the SIMT function's own. Lanes at the lowest go first.
  std::vector<std::pair<uint32_t, uintptr_t>> path{};
  /// By ThreadWork; each is added to the code when it first runs.
  std::array<const Inst*, static_cast<size_t>(ThreadWork::kEnd)> insts{};

  /// Whether a thread that comes here waits for the other lanes of its warp.
  bool blocks() const { return is_volatile || work >= ThreadWork::kExchange; }
};

/// A SIMT function as one place calls it.
class ThreadFunction {
 public:
  /// Null until add() has been called for it.
  ThreadSite* find(uintptr_t key) {
    Recent& recent = recent_[key / 8 % recent_.size()];
    if (recent.key != key) {
      const auto found = sites_.find(key);
      if (found == sites_.end()) return nullptr;
      recent = {key, &found->second};
    }
    return recent.site;
  }
  /// These throw KernelFault.
  /// Of an address in the function itself.
  SourceLoc place_of(uintptr_t return_address) const;
  ThreadSite& add(uintptr_t key, ThreadSite site);
  static const Inst& inst_of(ThreadSite& site, ThreadWork work, GrowingCode& code);

  /// The return addresses of that place.
  std::vector<uintptr_t> callers;
  const Inst* begin = nullptr;
  const Inst* yield = nullptr;
  const Inst* end = nullptr;

 private:
  struct Recent {
    uintptr_t key = 0;
    ThreadSite* site = nullptr;
  };

  std::unordered_map<uintptr_t, ThreadSite> sites_;
  std::array<Recent, 256> recent_{};
};

Inst thread_inst(ThreadWork work, const SourceLoc& loc);

}  // namespace aivsim::native
