#include "tools/project/project.h"

#include <set>

#include "isa/base/strings.h"
#include "sim/config/yaml.h"
#include "sim/io/files.h"
#include "tools/driver/word_list.h"
#include "tools/kernel_file/kernel_file.h"

namespace aivsim::project {
namespace {

constexpr uint64_t kMaxBuildFileBytes = 1 << 20;
constexpr size_t kMostHostSources = 1000;
constexpr int kDeepestFolder = 16;

std::string existing(const fs::path& path, bool is_folder, const SourceLoc& loc = {}) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (error) throw InputError(loc, "cannot find '{}': {}", printable(path.string()), error.message());
  if (is_folder && !fs::is_directory(real))
    throw InputError(loc, "'{}' is not a folder", printable(path.string()));
  return real;
}

class BuildFile {
 public:
  BuildFile(const std::string& path, Project& project) : name_(intern(path)), project_(project) {}

  void read() {
    const YAML::Node root = parse_yaml(read_document(name_, kMaxBuildFileBytes), name_);
    if (!root.IsMap() && !root.IsNull())
      throw InputError({name_}, "a build file is a map, with keys such as `include` and `sources`");
    std::set<std::string> seen;
    for (const auto& entry : root) {
      const SourceLoc loc = place_of(entry.first, name_);
      if (!seen.insert(text(entry.first)).second)
        throw InputError(loc, "'{}' is given twice", printable(text(entry.first)));
      take(text(entry.first), entry.second, loc);
    }
  }

 private:
  std::string text(const YAML::Node& node) const {
    if (!node.IsScalar()) throw InputError(place_of(node, name_), "one value is needed here");
    return node.Scalar();
  }

  std::string path(const YAML::Node& node, bool is_folder) const {
    return existing(fs::path(name_).parent_path() / text(node), is_folder, place_of(node, name_));
  }

  void add_paths(Words& paths, const YAML::Node& list, bool are_folders) const {
    if (!list.IsSequence()) return paths.push_back(path(list, are_folders));
    for (const YAML::Node& item : list) paths.push_back(path(item, are_folders));
  }

  void add_defines(const YAML::Node& map, const SourceLoc& loc) {
    if (!map.IsMap()) throw InputError(loc, "defines must be a map of names to values");
    // Before those of the command line, which so win.
    for (const auto& entry : map) {
      project_.defines.insert(project_.defines.begin(),
                              text(entry.first) + (entry.second.IsNull() ? "" : "=" + text(entry.second)));
    }
  }

  void take(const std::string& key, const YAML::Node& value, const SourceLoc& loc) {
    if (key == "version") {
      if (text(value) != "1")
        throw InputError(loc, "the build file has format version '{}', but this aivsim reads version 1",
                         printable(text(value)));
    } else if (key == "include" || key == "sources") {
      add_paths(key == "include" ? project_.include_dirs : project_.sources, value, key == "include");
    } else if (key == "defines") {
      add_defines(value, loc);
    } else if (key == "asc_devkit") {
      if (project_.devkit.empty()) project_.devkit = path(value, true);
    } else if (key == "type") {
      if (project_.type.empty()) project_.type = text(value);
    } else if (key == "auto_sync") {
      bool is_on = true;
      if (!YAML::convert<bool>::decode(value, is_on))
        throw InputError(loc, "auto_sync must be true or false");
      project_.auto_sync = project_.auto_sync && is_on;
    } else {
      throw InputError(loc,
                       "a build file has no key '{}'; its keys are version, include, sources, defines, "
                       "asc_devkit, type and auto_sync",
                       printable(key));
    }
  }

  std::string_view name_;
  Project& project_;
};

/// The top of the copy of asc-devkit that a folder is part of; empty if it is of none.
fs::path devkit_around(fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "include/kernel_operator.h") && fs::exists(folder / "impl/adv_api"))
      return folder;
  }
  return {};
}

/// Leaves out the code for other chips, and the hand-written aclnn functions, which need the vendor's
/// framework.
void add_sources(const fs::path& folder, std::set<std::string>& files, int depth = 0) {
  if (depth > kDeepestFolder)
    throw InputError({intern(folder.string())},
                     "folders of host code are nested more than {} deep; a link may lead back",
                     kDeepestFolder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || name.starts_with("aclnn_")) continue;
    if (!entry.is_directory()) {
      if (driver::is_in(entry.path().extension().string(), " .cpp .cc .cxx ")) files.insert(entry.path());
    } else if (name == "arch35" ||
               !(name == "op_api" || (name.starts_with("arch") && parse_number<int>(name.substr(4))))) {
      add_sources(entry.path(), files, depth + 1);
    }
  }
}

}  // namespace

bool names_project(const std::string& subject) {
  return subject.find_first_of("/.") != std::string::npos || fs::exists(fs::path(subject) / "op_host");
}

Project resolved(Project project, const std::string& build_file) {
  const std::string given = std::exchange(project.folder, existing(project.folder, true));
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(fs::path(project.folder) / part))
      throw InputError({intern(given)},
                       "an operator project has the folders op_host and op_kernel, but this has no {}", part);
  }
  for (std::string& folder : project.include_dirs) folder = existing(folder, true);
  for (std::string& source : project.sources) source = existing(source, false);
  if (!project.devkit.empty()) project.devkit = existing(project.devkit, true);
  if (!build_file.empty()) BuildFile(build_file, project).read();
  // Its headers work only all together, and in the place of ours.
  std::erase_if(project.include_dirs, [&](const std::string& folder) {
    const fs::path devkit = devkit_around(folder);
    if (project.devkit.empty()) project.devkit = devkit;
    return !devkit.empty() && devkit == project.devkit;
  });
  if (project.driver.empty()) project.driver = driver_program();
  return project;
}

Words driver_command(const Project& project) {
  Words words{project.driver};
  if (!project.devkit.empty()) words.push_back("--asc-devkit=" + project.devkit);
  for (const std::string& define : project.defines) words.push_back("-D" + define);
  for (const std::string& folder : project.include_dirs) words.push_back("-I" + folder);
  return words;
}

Words host_sources(const Project& project) {
  std::set<std::string> files;
  add_sources(fs::path(project.folder) / "op_host", files);
  for (const fs::path source : project.sources) {
    if (fs::is_directory(source)) {
      add_sources(
          fs::exists(source / "op_host") && fs::exists(source / "op_kernel") ? source / "op_host" : source,
          files);
    } else {
      files.insert(source);
    }
  }
  if (files.size() > kMostHostSources)
    throw InputError({intern(project.folder)},
                     "its host code has {} sources, which is more than the limit of {}", files.size(),
                     kMostHostSources);
  return {files.begin(), files.end()};
}

}  // namespace aivsim::project
