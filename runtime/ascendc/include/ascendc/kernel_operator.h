// Ascend C for the vector core. docs/ascendc-api.md lists what there is.
#pragma once

// Programs count on the vendor's header and compiler for these.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "ascendc/c_api/core.h"  // For block_idx and block_num, which the compiler has built in.
#include "ascendc/copy.h"
#include "ascendc/fill.h"
#include "ascendc/kernel_operator_list_tensor_intf.h"
#include "ascendc/pipe.h"
#include "ascendc/print.h"
#include "ascendc/reg.h"
#include "ascendc/scalar.h"
#include "ascendc/system.h"
#include "ascendc/vector.h"
