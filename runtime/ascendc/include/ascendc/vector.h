// The memory-based vector calls of Ascend C: those that take LocalTensors and run as one vector function
// each.
#pragma once

#include "ascendc/vector/arithmetic.h"
#include "ascendc/vector/cast.h"
#include "ascendc/vector/fill.h"
#include "ascendc/vector/gather.h"
#include "ascendc/vector/interleave.h"
#include "ascendc/vector/operators.h"
#include "ascendc/vector/reduce.h"
#include "ascendc/vector/select.h"
#include "ascendc/vector/sort.h"
#include "ascendc/vector/transpose.h"
