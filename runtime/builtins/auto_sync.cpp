// The vendor's compiler finds the scalar unit's hazards in the source; we find them as the block runs. Like
// it, we put the set and the wait just before the later access, whatever flags the kernel has of its own.
#include "aivsim/builtins/auto_sync.h"

#include <algorithm>

#include "aivsim/builtins/operands.h"
#include "aivsim/builtins/sync.h"
#include "aivsim/native/threads.h"
#include "runtime/builtins/raw_accesses.h"

namespace aivsim::builtins {
namespace {

/// One of the two ids that the vendor keeps from kernels.
constexpr event_t kReservedEvent = EVENT_ID7;

/// At least the addresses that were added, in a fixed space.
class Footprint {
 public:
  void add(Extent extent) {
    const auto gap = [&](const Extent& other) {
      const uintptr_t begin = std::max(extent.begin, other.begin);
      return begin - std::min({begin, extent.end, other.end});
    };
    Extent* const last = parts_.data() + count_;
    Extent* const nearest = std::min_element(
        parts_.data(), last, [&](const Extent& a, const Extent& b) { return gap(a) < gap(b); });
    if (count_ < parts_.size() && (nearest == last || gap(*nearest) != 0)) {
      parts_[count_++] = extent;
    } else {
      *nearest = {std::min(nearest->begin, extent.begin), std::max(nearest->end, extent.end)};
    }
  }
  bool meets(Extent extent) const {
    return std::any_of(parts_.data(), parts_.data() + count_, [&](const Extent& part) {
      return part.begin < extent.end && extent.begin < part.end;
    });
  }

 private:
  std::array<Extent, 8> parts_;
  size_t count_ = 0;
};

/// What one pipe has done since another last waited for it.
struct Unseen {
  void add(Extent read, Extent written) {
    if (read.end != 0) reads.add(read);
    if (written.end != 0) writes.add(written);
  }
  bool conflicts(Extent read, Extent written) const {
    return writes.meets(read) || writes.meets(written) || reads.meets(written);
  }

  Footprint reads;
  Footprint writes;
};

struct State {
  // For PIPE_MTE2 and PIPE_MTE3.
  std::array<Unseen, 2> copies;
  std::array<Unseen, 2> scalars;
  // Vector work may touch any of UB.
  bool vector_work_seen;
  bool scalars_unseen_by_vector;

  /// The elements that references were last made for: more than any one expression needs.
  std::array<Extent, 16> lent;
  size_t lent_count;

  size_t open_scopes;
  uint64_t accesses_in_scopes;
  /// Those still to come through the references that scopes gave.
  uint32_t expected_accesses;
};

constexpr std::array kCopyPipes{PIPE_MTE2, PIPE_MTE3};

State& state() { return native::block_local<State>(); }

void order(pipe_t from, pipe_t to) {
  set_flag(from, to, kReservedEvent);
  wait_flag(from, to, kReservedEvent);
}

uint8_t* host_pointer(const Element& element) {
  return const_cast<uint8_t*>(static_cast<const uint8_t*>(element.base)) + element.offset_bytes;
}

Extent extent_of(const Element& element) {
  return extent_at(native::address_of(element.base) + element.offset_bytes, element.bytes);
}

void order_later_work_after(Extent read, Extent written, bool in_ub) {
  State& now = state();
  for (Unseen& unseen : now.scalars) unseen.add(read, written);
  if (!in_ub) return;
  native::before_vector_functions(before_vector_work);
  now.scalars_unseen_by_vector = true;
}

void before_scalar_access(Extent extent, bool in_ub, bool writes) {
  if (native::in_vector_function()) return;
  State& now = state();
  const Extent read = writes ? Extent{} : extent;
  const Extent written = writes ? extent : Extent{};
  for (size_t i = 0; i < kCopyPipes.size(); ++i) {
    if (!now.copies[i].conflicts(read, written)) continue;
    order(kCopyPipes[i], PIPE_S);
    now.copies[i] = {};
  }
  if (in_ub && !std::exchange(now.vector_work_seen, true)) order(PIPE_V, PIPE_S);
  order_later_work_after(read, written, in_ub);
}

void before_copy(size_t pipe, Extent read, Extent written) {
  State& now = state();
  now.copies[pipe].add(read, written);
  if (!now.scalars[pipe].conflicts(read, written)) return;
  order(PIPE_S, kCopyPipes[pipe]);
  now.scalars[pipe] = {};
}

/// Calls `access` with a zero of the element's size, and the operand that points to it.
template <class Access>
void access_element(const Element& element, Access access) {
  with_unsigned(element.bytes, [&]<class T>(T zero) {
    if (element.in_ub) return access(zero, native::ub(reinterpret_cast<T*>(host_pointer(element))));
    access(zero, native::gm(static_cast<const T*>(element.base), element.offset_bytes));
  });
}

/// Other pointers get no flags. But a library that reads a result has used it by the time it returns, so what
/// its caller does next comes after that.
void before_access_by_reference(uintptr_t address, size_t bytes, bool writes, bool by_library) {
  State& now = state();
  const Extent extent = extent_at(address, bytes);
  const auto holds = [&](const Extent& element) {
    return element.begin <= extent.begin && extent.begin < element.end;
  };
  if (now.open_scopes != 0) {
    ++now.accesses_in_scopes;
  } else if (now.expected_accesses != 0) {
    --now.expected_accesses;
    now.lent[now.lent_count++ % now.lent.size()] = extent;
  } else if (std::none_of(now.lent.begin(), now.lent.end(), holds)) {
    if (by_library && !writes && is_in_ub(address) && !native::in_vector_function())
      order_later_work_after(extent, {}, true);
    return;
  }
  before_scalar_access(extent, is_in_ub(address), writes);
}

}  // namespace

bool is_in_ub(uintptr_t address) {
  constexpr uintptr_t kBeyondUb = 1 << 20;
  return address < kBeyondUb || address - native::address_of(native::block().ub) < kBeyondUb;
}

Extent extent_at(uintptr_t address, uint64_t bytes) {
  const uintptr_t begin = is_in_ub(address) ? static_cast<uint32_t>(address) : address;
  return {begin, begin + bytes};
}

void watch_raw_accesses() { native::before_raw_accesses(before_access_by_reference); }

ScalarPipeScope::ScalarPipeScope() : accesses_before_(native::in_thread() ? 0 : state().accesses_in_scopes) {
  if (native::in_thread()) return;
  ++state().open_scopes;
  watch_raw_accesses();
}

ScalarPipeScope::~ScalarPipeScope() {
  if (native::in_thread()) return;
  State& now = state();
  if (--now.open_scopes == 0 && now.accesses_in_scopes == accesses_before_) ++now.expected_accesses;
}

uint64_t load_element(const Element& element) {
  uint64_t bits = 0;
  if (native::in_thread()) {
    native::thread_load(&bits, host_pointer(element), element.bytes, element.is_cached);
    return bits;
  }
  if (element.auto_sync) before_scalar_access(extent_of(element), element.in_ub, false);
  access_element(element, [&](auto value, auto pointer) {
    native::issue(element.is_cached ? "pto.load_scalar" : "pto.ld_dev", pointer, int64_t{0},
                  native::scalar_out(value));
    bits = value;
  });
  return bits;
}

void store_element(const Element& element, uint64_t bits) {
  if (native::in_thread()) return native::thread_store(host_pointer(element), &bits, element.bytes);
  if (element.auto_sync) before_scalar_access(extent_of(element), element.in_ub, true);
  access_element(element, [&]<class T>(T, auto pointer) {
    native::issue(element.is_cached ? "pto.store_scalar" : "pto.st_dev", static_cast<T>(bits), pointer,
                  int64_t{0});
  });
}

void* lend_element(const Element& element) {
  if (element.auto_sync && !native::in_thread()) {
    State& now = state();
    now.lent[now.lent_count++ % now.lent.size()] = extent_of(element);
    watch_raw_accesses();
  }
  return host_pointer(element);
}

void before_copy_in(Extent read, Extent written) { before_copy(0, read, written); }
void before_copy_out(Extent read, Extent written) { before_copy(1, read, written); }

void before_vector_work() {
  State& now = state();
  if (std::exchange(now.scalars_unseen_by_vector, false)) order(PIPE_S, PIPE_V);
  now.vector_work_seen = false;
}

}  // namespace aivsim::builtins
