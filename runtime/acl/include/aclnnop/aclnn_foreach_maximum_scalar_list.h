#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

/// out[i] = max(x[i], scalars[i]).
aclnnStatus aclnnForeachMaximumScalarListGetWorkspaceSize(const aclTensorList* x,
                                                          const aclScalarList* scalars,
                                                          const aclTensorList* out, uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
aclnnStatus aclnnForeachMaximumScalarList(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                          aclrtStream stream);
}
