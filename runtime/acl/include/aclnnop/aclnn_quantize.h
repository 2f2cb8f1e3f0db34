#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out = round(x / scales + zeroPoints), with scales along axis. zeroPoints may be null.
aclnnStatus aclnnQuantizeGetWorkspaceSize(const aclTensor* x, const aclTensor* scales,
                                          const aclTensor* zeroPoints, aclDataType dtype, int32_t axis,
                                          aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnQuantize(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                          aclrtStream stream);
}
