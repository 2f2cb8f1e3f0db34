// The C API of Ascend C, as far as docs/ascendc-vector.md lists it.
#pragma once

#include <cstdio>

#include "ascendc/c_api/core.h"
#include "ascendc/c_api/registers.h"
