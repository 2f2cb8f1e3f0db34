// Ascend C for the vector core. docs/ascendc-api.md lists what there is.
//
// Functions have the vendor's parameters. Where a second overload takes more, such as a const argument, a
// `class...` before its deduced parameters keeps it out of the way of code that names the function.
// A template parameter `Mask` stands for two overloads, with a number and with a pointer to bits.
// A trait or a config is a function's template parameter by value. That takes the same arguments as the
// vendor's reference, on which g++ 12 crashes if given a static variable of a template.
#pragma once

// Programs count on the vendor's header and compiler for these.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "ascendc/atomic.h"
#include "ascendc/c_api/core.h"
#include "ascendc/copy.h"
#include "ascendc/fill.h"
#include "ascendc/kernel_operator_list_tensor_intf.h"
#include "ascendc/pipe.h"
#include "ascendc/print.h"
#include "ascendc/reg.h"
#include "ascendc/scalar.h"
#include "ascendc/signals.h"
#include "ascendc/simt.h"
#include "ascendc/system.h"
#include "ascendc/vector.h"
