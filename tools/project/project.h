// An operator project, and what the user says that it needs. docs/projects.md describes both.
#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

#include "tools/driver/command_line.h"

namespace aivsim::project {

namespace fs = std::filesystem;
using driver::Words;
using Json = nlohmann::ordered_json;

struct Project {
  std::string folder;
  std::string type{};  ///< Of the operator, if the folder defines several.
  Words include_dirs{};
  Words sources{};
  Words defines{};
  std::string devkit{};
  bool auto_sync = true;
  std::string driver{};
};

/// Whether the subject of `aivsim op` or of a workload names a folder, and so no built-in operator.
bool names_project(const std::string& subject);

/// Adds the settings of `build_file`, if one is named, and makes every path absolute. Throws InputError.
Project resolved(Project project, const std::string& build_file);

/// What every run of the driver is given.
Words driver_command(const Project& project);

/// The project's own host sources, and those that the user names.
Words host_sources(const Project& project);

}  // namespace aivsim::project
