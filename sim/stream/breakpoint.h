// A line at which a front end copies the UB of one block.
#pragma once

#include <string>
#include <vector>

#include "isa/base/diagnostic.h"

namespace aivsim {

struct Breakpoint {
  /// As for is_on_line().
  std::string file{};
  uint32_t line = 0;
  uint64_t block = 0;
  /// The copy is made when the block comes to the line for this time, before the line does anything.
  uint64_t visit = 1;

  // The front end fills in the rest.
  uint64_t visits = 0;
  /// How many events the block had made by then.
  uint64_t events = 0;
  std::vector<uint8_t> ub{};
  /// Not 0 for each byte that is undefined. Empty without checks.
  std::vector<uint8_t> undefined{};
};

}  // namespace aivsim
