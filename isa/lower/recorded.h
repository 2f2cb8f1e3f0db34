// The instructions that stand for the C++ code of a compiled kernel. No text can name them.
#pragma once

#include "isa/ops/op_info.h"

namespace aivsim {

/// One instruction of scalar code. Only its time is modelled, and that is an estimate.
const OpInfo& host_scalar_op(ScalarWork work = ScalarWork::kInteger);
inline bool is_host_scalar(const OpInfo& info) { return &info == &host_scalar_op(info.work); }
/// A vector or mask that is read before it is written. It costs nothing.
const OpInfo& undefined_op();
/// Traces of version 1 may list it. It has no event.
const OpInfo& recall_op();

}  // namespace aivsim
