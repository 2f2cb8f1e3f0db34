# `aivsim op` builds these. The target only gives clang-tidy their commands.
file(GLOB sources CONFIGURE_DEPENDS */op_host/*.cpp ${PROJECT_SOURCE_DIR}/tests/tools/programs/*/op_host/*.cpp)
add_library(project_sources OBJECT EXCLUDE_FROM_ALL ${sources})
aivsim_configure(project_sources)
target_include_directories(project_sources PRIVATE scaled_add/op_kernel)
target_include_directories(project_sources SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/include/ascendc)

# What `--emit-aclnn` declares, for the same purpose.
file(CONFIGURE OUTPUT aclnn_scaled_add.h CONTENT [[#include "aclnn/acl_meta.h"
aclnnStatus aclnnScaledAddGetWorkspaceSize(const aclTensor*, const aclTensor*, double, const aclTensor*, uint64_t*, aclOpExecutor**);
aclnnStatus aclnnScaledAdd(void*, uint64_t, aclOpExecutor*, aclrtStream);
]])
target_sources(project_sources PRIVATE scaled_add/examples/call.cpp)
target_include_directories(project_sources SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
