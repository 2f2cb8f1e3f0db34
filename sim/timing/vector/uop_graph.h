// Describes the instructions in flight and their values. Each is numbered as it is first reached, so that
// where it lies in memory does not matter.
#pragma once

#include <unordered_map>

#include "sim/timing/vector/uop.h"

namespace aivsim {

class UopGraph {
 public:
  /// Ages count back from `next_age`.
  UopGraph(StateWords& words, uint64_t next_age, const Barriers& barriers)
      : state(words), next_age_(next_age), barriers_(barriers) {}

  /// One that has not issued.
  void add(const Uop& uop);
  /// It may be null.
  void add(const PhysicalRegister* value);
  /// What a store still needs once it has issued.
  void add_access(const Uop& uop);
  /// Describes all that has been added, and all that can be reached from there.
  void complete();
  /// After complete(): 0 for a value that was not reached.
  uint32_t number_of(const PhysicalRegister* value) const;

  StateWords& state;

 private:
  void describe(const Uop& uop);
  void describe(const PhysicalRegister& value);

  uint64_t next_age_;
  const Barriers& barriers_;
  std::unordered_map<const void*, uint32_t> numbers_;
  std::vector<const Uop*> new_uops_;
  std::vector<const PhysicalRegister*> new_values_;
};

}  // namespace aivsim
