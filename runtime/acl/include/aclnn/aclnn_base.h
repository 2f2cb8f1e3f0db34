// What every operator's header includes.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

// Optional: aclInit and aclFinalize do all that is needed.
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize();
}
