// What a block calls before it changes what the blocks of a launch share, which the others read as they run
// ahead. Each waits for the block's turn, by when another block may have made the same change. Whether there
// is a flush must not depend on the threads, so decide on one only in the turn.
#pragma once

namespace aivsim::native {

/// As in Turn.
void hold_other_blocks();
void flush_other_blocks();

}  // namespace aivsim::native
