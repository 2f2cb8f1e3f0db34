#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = the mean of self, cast to dtype, over dim; over all axes if dim is empty. The mean of nothing is
/// NaN.
aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim,
                                      aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor);
aclnnStatus aclnnMean(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
