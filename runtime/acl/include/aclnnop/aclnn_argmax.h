#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = the index along dim of the first NaN, or else of the first maximum, as i32 or i64.
aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnArgMax(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
