#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// y = GELU(x): by erf if approximate is 0, and by a tanh if it is 1.
aclnnStatus aclnnGeluV2GetWorkspaceSize(const aclTensor* x, int64_t approximate, aclTensor* y,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnGeluV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
