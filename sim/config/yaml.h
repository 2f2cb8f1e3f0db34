// YAML with the project's source locations and errors.
#pragma once

#include <optional>
#include <string>

#include <yaml-cpp/yaml.h>

#include "isa/base/diagnostic.h"

namespace aivsim {

/// The one document of `text`. Throws InputError if it is malformed, or if anything follows it.
YAML::Node parse_yaml(const std::string& text, std::string_view file);

SourceLoc place_of(const YAML::Node& node, std::string_view file);

/// Takes `64`, `+64`, `64.0`, `6.4e1` and `0x40`.
std::optional<double> yaml_number(std::string_view text);

}  // namespace aivsim
