#include "tools/driver/devkit.h"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "tools/driver/cache.h"
#include "tools/driver/process.h"
#include "tools/driver/source.h"

namespace aivsim::driver {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_ending(const fs::path& folder, std::string_view ending) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().string().ends_with(ending)) files.insert(entry.path());
  }
  return files;
}

/// A kernel's view of the tiling data that the host's headers declare by macros: plain structs.
std::string kernel_tiling_header(const fs::path& api) {
  std::string structs;
  std::string exports;
  for (const fs::path& file : files_ending(api, "tilingdata.h")) {
    const std::string text = read_whole(file);
    const Source source(text, file);
    for (size_t at = 0; at < source.size(); ++at) {
      const std::vector<Span> arguments =
          source.opens(at + 1) ? source.split(source.inside(at + 1), ",") : std::vector<Span>{};
      const auto argument = [&](size_t i) { return source.spelling(arguments.at(i)); };
      if (source[at] == "BEGIN_TILING_DATA_DEF") {
        structs += "struct " + argument(0) + " {\n";
        exports += "using AscendC::tiling::" + argument(0) + ";\n";
      }
      if (source.is_any(at, {"TILING_DATA_FIELD_DEF", "TILING_DATA_FIELD_DEF_STRUCT"}))
        structs += "  " + argument(0) + " " + argument(1) + "{};\n";
      if (source[at] == "TILING_DATA_FIELD_DEF_ARR")
        structs += "  " + argument(0) + " " + argument(2) + "[" + argument(1) + "]{};\n";
      if (source[at] == "END_TILING_DATA_DEF") structs += "};\n";
    }
  }
  return "#pragma once\n#include <cstdint>\nnamespace AscendC::tiling {\n" + structs + "}\n" + exports;
}

/// What a toolkit has besides the repository's own files.
fs::path generated_headers(const fs::path& api) {
  const std::string header = kernel_tiling_header(api);
  return cached("include-" + digest_of(api.string() + header), [&](const fs::path& folder) {
    fs::create_directories(folder / "kernel_tiling");
    for (const char* name : {"lib", "tiling"}) fs::create_directory_symlink(api, folder / name);
    fs::create_symlink("kernel_tiling/kernel_tiling.h", folder / "kernel_tiling.h");
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder / "kernel_tiling/kernel_tiling.h");
    file << header << std::flush;
    return true;
  });
}

/// By its layout: a definition's name is on a line that is not indented.
bool defines(const std::string& text, const std::string& name) {
  for (size_t at = 0; (at = text.find(name, at + 1)) != std::string::npos;) {
    const std::string_view rest = std::string_view(text).substr(at + name.size());
    const bool is_whole_name = (text[at - 1] == ' ' || text[at - 1] == '\n' || text[at - 1] == ':') &&
                               (rest.starts_with('(') || rest.starts_with(" ="));
    if (is_whole_name && std::isalpha(static_cast<unsigned char>(text[text.rfind('\n', at) + 1])) != 0)
      return true;
  }
  return false;
}

}  // namespace

Devkit::Devkit(const std::string& folder) : folder_(fs::weakly_canonical(fs::absolute(folder))) {
  for (const char* needed : {"include/kernel_operator.h", "include/adv_api", "impl/adv_api"}) {
    if (!fs::exists(folder_ / needed))
      throw UsageError("--asc-devkit needs the top folder of a copy of asc-devkit, but '" + folder +
                       "' has no " + needed);
  }
  std::vector<fs::path> folders{folder_, folder_ / "include", folder_ / "impl"};
  for (const char* part : {"basic_api", "adv_api", "c_api", "simt_api", "utils"}) {
    for (const char* side : {"include", "impl"}) folders.push_back(folder_ / side / part);
  }
  folders.push_back(generated_headers(folder_ / "include/adv_api"));
  for (const fs::path& each : folders) include_flags_.insert(include_flags_.end(), {"-isystem", each});
}

Words Devkit::sources_defining(const Words& symbols) const {
  constexpr std::string_view kNamespace = "AscendC::";
  std::set<std::string> names;
  for (const std::string& symbol : symbols) {
    if (symbol.starts_with(kNamespace))
      names.insert(symbol.substr(kNamespace.size(), symbol.find_first_of("([") - kNamespace.size()));
  }
  Words sources;
  if (names.empty()) return sources;
  for (const fs::path& file : files_ending(folder_ / "impl/adv_api", ".cpp")) {
    const std::string text = read_whole(file);
    if (std::any_of(names.begin(), names.end(), [&](const std::string& name) { return defines(text, name); }))
      sources.push_back(file);
  }
  return sources;
}

bool may_need_devkit(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    const auto has_any = [&](std::initializer_list<const char*> parts) {
      return std::any_of(parts.begin(), parts.end(), [&](const char* part) {
        return line.find(part, line.find("error")) != std::string::npos;
      });
    };
    if (has_any({"adv_api/", "lib/", "tiling/", "tiling_api.h"}) && has_any({"No such file", "not found"}))
      return true;
    if (has_any({"not a member of", "no member named", "does not name a", "not been declared",
                 "no matching function"}) &&
        has_any({"AscendC"}))
      return true;
    if (has_any({"not declared in this scope", "undeclared identifier", "must be available"})) return true;
  }
  return false;
}

}  // namespace aivsim::driver
