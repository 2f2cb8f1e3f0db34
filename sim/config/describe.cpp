// A config as commented YAML.
#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/config/load.h"

namespace aivsim {

std::string describe(const Config& config) {
  Config copy = config;
  std::string text = fmt::format("# {}\nversion: {}\n", printable(config.name), kConfigVersion);
  for (const Diagnostic& note : config.notes()) text += fmt::format("# note: {}\n", note.message);
  const auto basis_of = [&](const Key& key) {
    return config.basis.contains(key.name) ? name_of(config.basis.at(key.name)) : "user";
  };
  std::vector<std::string> open;
  for (const Key& key : fixed_keys(copy)) {
    const std::vector<std::string> path = split(key.name, ".");
    for (size_t level = 0; level + 1 < path.size(); ++level) {
      if (level < open.size() && open[level] == path[level]) continue;
      open.clear();
      text += fmt::format("{:{}}{}:\n", "", 2 * level, path[level]);
    }
    open = path;
    const std::string entry =
        fmt::format("{:{}}{}: {}", "", 2 * path.size() - 2, path.back(), value_text(key));
    text += fmt::format("{:32} # {:10}  {}\n", entry, basis_of(key), key.meaning);
  }
  InstructionTiming sample;
  const std::vector<Key> defaults = row_keys("", sample);
  for (const Key& key : defaults) text += fmt::format("# {}: {}\n", split(key.name, ".").back(), key.meaning);
  text += "timing:\n";
  for (auto& [name, row] : copy.timing) {
    const std::vector<Key> keys = row_keys(name, row);
    std::vector<std::string> fields;
    for (const Key& key : keys) {
      if (config.basis.contains(key.name) || value_text(key) != value_text(defaults[&key - keys.data()]))
        fields.push_back(split(key.name, ".").back() + ": " + value_text(key));
    }
    text += fmt::format("  {}: {{{}}}  # latency {}, interval {}, unit {}\n", name, join(fields),
                        basis_of(keys[0]), basis_of(keys[1]), basis_of(keys[2]));
  }
  return text;
}

}  // namespace aivsim
