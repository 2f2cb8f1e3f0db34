// Lists the keys of a config.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "sim/config/config.h"

namespace aivsim {

struct Key {
  using Field = std::variant<uint32_t*, double*, bool*, std::string*, std::vector<std::string>*>;

  std::string name;
  Field field;
  /// Only numbers have a range.
  double least = 0;
  double most = 0;
  std::string_view meaning;
};

/// The keys outside `timing.`, pointing into `config`.
std::vector<Key> fixed_keys(Config& config);
/// The keys of one row under `timing.`.
std::vector<Key> row_keys(const std::string& name, InstructionTiming& row);
std::vector<Key> all_keys(Config& config);
/// With the retired ones, which readers of stored files may look for.
std::vector<Key> reported_keys(Config& config);
/// Those of earlier releases that have no effect, each with what stands in its place as its meaning.
std::vector<Key> retired_keys(Config& config);

/// The value as YAML spells it.
std::string value_text(const Key& key);

}  // namespace aivsim
