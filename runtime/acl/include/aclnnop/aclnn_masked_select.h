#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// The elements of self where mask is set. out has room for all, and shrinks to those found.
aclnnStatus aclnnMaskedSelectGetWorkspaceSize(const aclTensor* self, const aclTensor* mask, aclTensor* out,
                                              uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnMaskedSelect(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                              aclrtStream stream);
}
