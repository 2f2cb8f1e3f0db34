#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = silu(a) * b, where a and b are the two halves of x along dim.
aclnnStatus aclnnSwiGluGetWorkspaceSize(const aclTensor* x, int64_t dim, const aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSwiGlu(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
