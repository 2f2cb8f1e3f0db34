// The instructions that stand for C++ code in the Program of a natively recorded kernel. No text can name
// them.
#pragma once

#include "isa/ops/op_info.h"

namespace aivsim {

/// Gives any number of scalars as they were recorded. The first attribute says which.
const OpInfo& recall_op();
/// Gives its operand: the estimate for the scalar arithmetic that made a value.
const OpInfo& host_scalar_op();
/// A vector or mask that is read before it is written. It costs nothing.
const OpInfo& undefined_op();

}  // namespace aivsim
