#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// The coordinates of the elements that are not zero. out has room for all, and shrinks to those found.
aclnnStatus aclnnNonzeroGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor);
aclnnStatus aclnnNonzero(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                         aclrtStream stream);
}
