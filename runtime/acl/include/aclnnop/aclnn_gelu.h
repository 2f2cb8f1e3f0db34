#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = GELU(self), in its approximation by a tanh.
aclnnStatus aclnnGeluGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor);
aclnnStatus aclnnGelu(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
