// For a process that only tiles, and so has no runtime to ask about the chip.
#pragma once

#include "aivsim/native/block.h"

namespace aivsim::ascendc {

void tile_for(const native::Chip& chip);

}  // namespace aivsim::ascendc
