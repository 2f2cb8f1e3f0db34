#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out[i] = min(x[i], scalars[i]).
aclnnStatus aclnnForeachMinimumScalarListGetWorkspaceSize(const aclTensorList* x,
                                                          const aclScalarList* scalars,
                                                          const aclTensorList* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
aclnnStatus aclnnForeachMinimumScalarList(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                          aclrtStream stream);
}
