// Makes a Program of a Recording, so that it is lowered, run, checked and timed as any other.
//
// The kernel is a loop that asks for its block's next command and branches to it, which costs nothing. Vector
// functions get their loops back, and their register variables become SSA values.
#pragma once

#include "isa/ir/program.h"
#include "runtime/native/playback.h"

namespace aivsim::native {

/// `playback` learns what the program will ask of it. Throws InputError for what no core could run.
Program program_of(const Recording& recording, Playback& playback, std::string name, Site launch,
                   size_t parameters);

}  // namespace aivsim::native
