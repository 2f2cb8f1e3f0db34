// A project's operators as aclnn functions, for host programs.
#pragma once

#include "tools/project/definition.h"

namespace aivsim::project {

/// Writes include/aclnn_NAME.h for each operator, and lib/libcust_opapi.so. Gives their paths. The library
/// builds the project when it is called, so it follows changes to anything but the definitions. Throws
/// InputError.
Words emit_aclnn(const Project& project, const fs::path& folder);

struct AclnnParameter {
  enum class Side : uint8_t { kInput, kAttribute, kOutput };

  Side side;
  size_t position;  ///< In the definition.
  std::string type;
  std::string name;
};

/// Those of aclnnXxxGetWorkspaceSize but the last two. An output that is written in place has none of its
/// own.
std::vector<AclnnParameter> aclnn_parameters(const Definition& definition);
std::string aclnn_declarations(const Definition& definition);

/// From the JSON by which such a library remembers its project. Throws InputError.
Project remembered_project(const std::string& text);

}  // namespace aivsim::project
