// What a block calls before it changes what the blocks of a launch share, which the others read as they run
// ahead. Each waits for the block's turn, by when another block may have made the same change. Whether there
// is a flush must not depend on the threads, so decide on one only in the turn.
#pragma once

namespace aivsim::native {

void wait_for_turn();
/// As in Turn.
void hold_other_blocks();
void flush_other_blocks();

/// Gives what `find` does. If that is false or null, the block is in its turn, and nobody has added it.
template <class Find>
auto find_or_take_turn(const Find& find) {
  if (const auto found = find()) return found;
  wait_for_turn();
  return find();
}

}  // namespace aivsim::native
