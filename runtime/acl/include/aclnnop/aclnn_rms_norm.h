#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// yOut = x * rstdOut * gamma, where rstdOut = 1 / sqrt(mean(x^2) + epsilon) over the last axes, which are
/// gamma's.
aclnnStatus aclnnRmsNormGetWorkspaceSize(const aclTensor* x, const aclTensor* gamma, double epsilon,
                                         const aclTensor* yOut, const aclTensor* rstdOut,
                                         uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnRmsNorm(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                         aclrtStream stream);
}
