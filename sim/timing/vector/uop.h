// The instructions in flight in the vector pipeline, and the values that link them.
#pragma once

#include "sim/timing/units/interfaces.h"
#include "sim/timing/vector/barriers.h"
#include "sim/timing/vector/decoded.h"

namespace aivsim {

struct Uop;

struct Operand {
  PhysicalRegister* value = nullptr;
  Uop* reader = nullptr;
  /// The next that waits for the same value to issue.
  Operand* next_waiter = nullptr;
};

/// The earliest issue of `consumer`, once the value's producer has issued. The state of an unaligned stream
/// or of a sequence is in no register file.
inline Cycle reaches(const PhysicalRegister& value, const Decoded& consumer) {
  return value.issued + (value.file == nullptr ? value.producer->chain_forwarding
                                               : value.producer->forwarding[consumer.reader]);
}

struct Uop {
  void await(const PhysicalRegister& value) {
    const Cycle reached = reaches(value, *decoded);
    if (reached <= ready) return;
    ready = reached;
    awaited = value.producer;
  }

  const Decoded* decoded = nullptr;
  Cycle ready = 0;
  /// When it may leave its queue: a computation for its port, and an access for UB.
  Cycle wakes = 0;
  uint64_t age = 0;
  /// The producer of its latest operand.
  const Decoded* awaited = nullptr;
  uint8_t unknown = 0;  ///< Operands whose producers have not issued.
  uint8_t asleep = 0;   ///< Those that have not woken it.
  uint8_t port = 0;
  /// False for the steps of a sequence before its last.
  bool has_event = true;
  uint8_t source_count = 0;
  uint8_t result_count = 0;
  bool has_mask = false;
  std::array<PhysicalRegister*, 3> results{};
  std::array<Operand, 5> sources{};
  uint64_t event = 0;  ///< Its place among the events whose times are wanted.
  Barriers::Epoch epoch = 0;
  Footprint footprint;
  Mask mask;
};

}  // namespace aivsim
