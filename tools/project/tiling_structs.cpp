#include "tools/project/tiling_structs.h"

#include <set>

#include <fmt/format.h>

namespace aivsim::project {
namespace {

struct StructWriter {
  /// Writes it after those that it holds, and gives its name in the kernel. Any other type stays as it is.
  std::string add(const std::string& type) {
    std::string name = type.substr(type.rfind(':') + 1);
    if (!structs.contains(name)) return type;
    const bool is_devkits =
        !devkit.empty() && fs::weakly_canonical(structs[name].at("file").get<std::string>())
                               .string()
                               .starts_with(devkit + "/include/");
    if (is_devkits || !written.insert(name).second) return name;
    std::string fields;
    for (const Json& field : structs[name].at("fields")) {
      const size_t count = field.at("count");
      fields += fmt::format("  {} {}{};\n", add(field.at("type")), field.at("name").get<std::string>(),
                            count == 0 ? "" : fmt::format("[{}]", count));
    }
    text += fmt::format("struct {} {{\n{}}};\n", name, fields);
    return name;
  }

  const Json& structs;
  const std::string& devkit;
  std::set<std::string> written{};
  std::string text{};
};

}  // namespace

std::string tiling_structs(const Json& description, const std::string& type, uint64_t key,
                           const std::string& devkit) {
  StructWriter writer{description.at("structs"), devkit};
  const Json& uses = description.at("uses");
  for (const auto& [user, name] : uses.items()) {
    if (user == type || user.starts_with(type + "_")) writer.add(name);
  }
  const std::string chosen = uses.value(fmt::format("{}_{}", type, key), uses.value(type, ""));
  return writer.text + (chosen.empty() ? "" : "using aivsim_tiling_type = " + writer.add(chosen) + ";\n");
}

}  // namespace aivsim::project
