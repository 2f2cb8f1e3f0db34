// One block's values of the `[[block_local]]` globals. They are in the variables themselves while the block
// runs.
#pragma once

#include <cstddef>
#include <vector>

namespace aivsim::native {

class BlockVariables {
 public:
  void bring_in();
  void put_away();

 private:
  /// Of the first so many variables, one after another. The others are as they began.
  std::vector<std::byte> values_;
};

}  // namespace aivsim::native
