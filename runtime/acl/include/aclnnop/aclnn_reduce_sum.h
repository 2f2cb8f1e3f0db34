#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = the sum of self, cast to dtype, over dims; over all axes if dims is empty. A sum of bools is their
/// `or`.
aclnnStatus aclnnReduceSumGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims, bool keepDims,
                                           aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor);
aclnnStatus aclnnReduceSum(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                           aclrtStream stream);
}
