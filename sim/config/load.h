// Reads configs: built-in presets, YAML files that extend them, and single settings.
#pragma once

#include <string>
#include <vector>

#include "sim/config/config.h"

namespace aivsim {

inline constexpr std::string_view kDefaultConfig = "ascend950-64core";
/// Of the file format.
inline constexpr std::string_view kConfigVersion = "1";

struct Preset {
  std::string_view name;
  std::string_view yaml;
};
/// The files of configs/, built into the program.
const std::vector<Preset>& presets();

/// `settings` are `KEY=VALUE`. Throws InputError for an unknown key or an impossible value.
Config load_config(std::string_view name_or_file = kDefaultConfig,
                   const std::vector<std::string>& settings = {});

/// The same for a name that a file gives at `wanted_at`.
Config load_config_for(const std::string& name_or_file, const SourceLoc& wanted_at);

struct Setting {
  std::string key;
  std::string value;
  SourceLoc loc;
};
/// Throws InputError, as load_config() does.
Config with_settings(Config config, const std::vector<Setting>& settings);

/// YAML that loads as the same values, with each one's basis and meaning.
std::string describe(const Config& config);

}  // namespace aivsim
