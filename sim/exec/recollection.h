// What the executor needs of a kernel that was recorded as it ran natively: all that its C++ code computed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/ops/context.h"

namespace aivsim {

/// Something that the C++ code did without an instruction: it stored to UB, or it found something wrong.
struct Aside {
  uint64_t address = 0;
  std::vector<uint8_t> bytes{};
  std::optional<Diagnostic> finding{};
};

class Recollection {
 public:
  virtual ~Recollection() = default;
  /// Sets the results of the instruction, which is a recall_op(), and gives what must happen before the next.
  virtual std::span<const Aside> recall(Context& x) = 0;
};

}  // namespace aivsim
