// The flags that the command line and AIVSIM_OPTIONS share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/acl/plan.h"
#include "sim/config/load.h"
#include "sim/launch.h"
#include "sim/output/record/outputs.h"

namespace boost::program_options {
class options_description;
class value_semantic;
class variables_map;
}  // namespace boost::program_options

namespace aivsim {

struct ConfigOptions {
  std::string config_name{kDefaultConfig};
  std::vector<std::string> settings;

  Config config() const { return load_config(config_name, settings); }
};

struct CommonOptions : ConfigOptions {
  std::optional<std::string> report;
  bool werror = false;
  /// Time each call as a repeat of itself.
  bool warm = false;
  LaunchOptions launch;
  OutputOptions outputs;

  /// Those of the report and the outputs that were asked for.
  std::vector<std::string> output_paths() const;
};

struct RuntimeOptions : CommonOptions {
  Tuning tuning;
};

using Flags = boost::program_options::options_description;

// Each adds flags that parse_flags() will store in the second argument.
void add_config_options(Flags& flags, ConfigOptions& options);
/// Those of the config too.
void add_common_options(Flags& flags, CommonOptions& options);
void add_warm_option(Flags& flags, CommonOptions& options);
void add_tuning_options(Flags& flags, Tuning& tuning);

/// The value of a flag that takes a count from 1 to `most`.
boost::program_options::value_semantic* count_option(const char* name, uint64_t most,
                                                     std::function<void(uint64_t)> take);

/// Returns the words that are not flags. Throws InputError.
std::vector<std::string> parse_flags(const std::vector<std::string>& words, const Flags& flags,
                                     boost::program_options::variables_map& values);

/// Splits at white space, with a shell's quotes and backslashes but no expansion. Throws InputError.
std::vector<std::string> split_words(std::string_view text);

/// Reads the text of AIVSIM_OPTIONS. Throws InputError.
RuntimeOptions parse_runtime_options(std::string_view text);

}  // namespace aivsim
