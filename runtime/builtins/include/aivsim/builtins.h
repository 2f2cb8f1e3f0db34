// What the device's compiler gives a source with no include. docs/builtins.md lists it.
//
// This is the one layer that names instructions. The vendor's libraries stand on it, and so does our Ascend
// C.
#pragma once

#include "aivsim/builtins/arithmetic.h"
#include "aivsim/builtins/casts.h"
#include "aivsim/builtins/copies.h"
#include "aivsim/builtins/masks.h"
#include "aivsim/builtins/memory.h"
#include "aivsim/builtins/other_units.h"
#include "aivsim/builtins/rearrange.h"
#include "aivsim/builtins/scalar.h"
#include "aivsim/builtins/simt_math.h"
#include "aivsim/builtins/simt_threads.h"
#include "aivsim/builtins/sort.h"
#include "aivsim/builtins/streams.h"
#include "aivsim/builtins/sync.h"
