// The vendor's compiler finds the scalar unit's hazards in the source; we find them as the block runs. Like
// it, we put the set and the wait just before the later access, whatever flags the kernel has of its own.
#include "ascendc/auto_sync.h"

#include <algorithm>

#include "ascendc/sync.h"
#include "runtime/acl/memory.h"
#include "runtime/ascendc/misuse.h"

namespace aivsim::ascendc {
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

struct Loan {
  Element element;
  uint64_t bits;  ///< When it was lent.
};

struct State {
  // For PIPE_MTE2 and PIPE_MTE3.
  std::array<Unseen, 2> copies;
  std::array<Unseen, 2> scalars;
  // Vector work may touch any of UB.
  bool vector_work_seen;
  bool scalars_unseen_by_vector;
  bool watching_vector_functions;

  /// Longer than any one expression needs.
  std::array<Loan, 16> loans;
  size_t loan_count;
};

constexpr std::array kCopyPipes{PIPE_MTE2, PIPE_MTE3};

State& state() { return native::block_local<State>(); }

void order(pipe_t from, pipe_t to) {
  issue_flag("pto.set_flag_dyn", from, to, kReservedEvent);
  issue_flag("pto.wait_flag_dyn", from, to, kReservedEvent);
}

uint8_t* host_pointer(const Element& element) {
  return const_cast<uint8_t*>(static_cast<const uint8_t*>(element.base)) + element.offset_bytes;
}

void watch_vector_functions(State& now) {
  if (!std::exchange(now.watching_vector_functions, true))
    native::before_vector_functions(before_vector_work);
}

void before_scalar_access(const Element& element, bool writes) {
  if (!element.auto_sync || native::in_vector_function()) return;
  State& now = state();
  const uintptr_t address = native::address_of(element.base) + element.offset_bytes;
  const Extent extent{address, address + element.bytes};
  const Extent read = writes ? Extent{} : extent;
  const Extent written = writes ? extent : Extent{};
  for (size_t i = 0; i < kCopyPipes.size(); ++i) {
    now.scalars[i].add(read, written);
    if (!now.copies[i].conflicts(read, written)) continue;
    order(kCopyPipes[i], PIPE_S);
    now.copies[i] = {};
  }
  if (!element.in_ub) return;
  watch_vector_functions(now);
  if (!std::exchange(now.vector_work_seen, true)) order(PIPE_V, PIPE_S);
  now.scalars_unseen_by_vector = true;
}

void before_copy(size_t pipe, Extent read, Extent written) {
  settle_lent_elements();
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

uint64_t current_bits(const Element& element) {
  uint64_t bits = 0;
  std::memcpy(&bits, host_pointer(element), element.bytes);
  return bits;
}

void settle(const Loan& loan) {
  const uint64_t bits = current_bits(loan.element);
  // Writing all ones over undefined UB changes nothing, and must not count as reading it.
  const bool maybe_undefined = loan.element.in_ub && bits == ~uint64_t{0} >> (64 - 8 * loan.element.bytes);
  if (bits != loan.bits || maybe_undefined) {
    store_element(loan.element, bits);
  } else if (loan.element.in_ub) {
    load_element(loan.element);
  }
}

}  // namespace

uint64_t load_element(const Element& element) {
  before_scalar_access(element, false);
  uint64_t bits = 0;
  access_element(element, [&](auto value, auto pointer) {
    native::issue("pto.load_scalar", pointer, int64_t{0}, native::scalar_out(value));
    bits = value;
  });
  return bits;
}

void store_element(const Element& element, uint64_t bits) {
  before_scalar_access(element, true);
  access_element(element, [&]<class T>(T, auto pointer) {
    native::issue("pto.store_scalar", static_cast<T>(bits), pointer, int64_t{0});
  });
}

void* lend_element(const Element& element) {
  if (!element.in_ub && rt::Memory::side_of(element.base) == rt::Side::kDevice) {
    refuse(kinds::kInvalidOperand,
           "operator() needs a pointer that came from the launch's arguments; use GetValue and SetValue");
  }
  // The load checks the address. In UB it would also take a write for a use of undefined bytes.
  if (!element.in_ub ||
      static_cast<uint64_t>(element.offset_bytes) + element.bytes > native::block().usable_ub_bytes)
    load_element(element);
  if (native::in_vector_function()) return host_pointer(element);
  State& now = state();
  watch_vector_functions(now);
  if (now.loan_count == now.loans.size()) {
    settle(now.loans.front());
    std::move(now.loans.begin() + 1, now.loans.end(), now.loans.begin());
    --now.loan_count;
  }
  now.loans[now.loan_count++] = {element, current_bits(element)};
  return host_pointer(element);
}

void settle_lent_elements() {
  State& now = state();
  if (now.loan_count == 0 || native::in_vector_function()) return;
  std::for_each_n(now.loans.begin(), std::exchange(now.loan_count, 0), settle);
}

void before_copy_in(Extent read, Extent written) { before_copy(0, read, written); }
void before_copy_out(Extent read, Extent written) { before_copy(1, read, written); }

void before_vector_work() {
  settle_lent_elements();
  State& now = state();
  if (std::exchange(now.scalars_unseen_by_vector, false)) order(PIPE_S, PIPE_V);
  now.vector_work_seen = false;
}

}  // namespace aivsim::ascendc
