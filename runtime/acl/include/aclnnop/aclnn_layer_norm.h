#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = (input - mean) * rstd * weight + bias, where rstd = 1 / sqrt(variance + eps) over the last axes,
/// whose extents are normalizedShape.
aclnnStatus aclnnLayerNormGetWorkspaceSize(const aclTensor* input, const aclIntArray* normalizedShape,
                                           const aclTensor* weightOptional, const aclTensor* biasOptional,
                                           double eps, aclTensor* out, aclTensor* meanOutOptional,
                                           aclTensor* rstdOutOptional, uint64_t* workspaceSize,
                                           aclOpExecutor** executor);
aclnnStatus aclnnLayerNorm(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                           aclrtStream stream);
}
