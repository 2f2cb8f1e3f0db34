// What the subcommands share: their streams, and the reading of their options.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <spdlog/logger.h>

#include "isa/lower/code.h"
#include "runtime/acl/options.h"

namespace aivsim {

inline constexpr uint64_t kMostJobs = 512;

inline constexpr int kExitRan = 0;
inline constexpr int kExitFaulted = 1;
inline constexpr int kExitBadInput = 2;

/// Thrown once `--help` has been answered.
struct HelpShown {};

class Command {
 public:
  Command(std::vector<std::string> words, std::string usage, std::ostream& output, spdlog::logger& logger);

  boost::program_options::options_description_easy_init add_options() { return options_.add_options(); }
  Flags& flags() { return options_; }
  /// `--print N|all`.
  void add_print_option(uint64_t& count, const char* help);
  /// `--threshold N%`, as a share.
  void add_threshold_option(std::optional<double>& share, const char* help);
  /// Reads the options, and returns the one word that is not an option. `what` names it in errors.
  std::string parse(std::string_view what) { return parse_several(what, 1, 1).front(); }
  std::vector<std::string> parse_several(std::string_view what, size_t least, size_t most);

  /// After parsing: throws InputError, which ends in `why`, if any of these flags was given.
  void refuse(const Flags& flags, std::string_view why) const;

  Code load_kernel(const std::string& path, const std::string& entry, const Config& config) const;

  std::ostream& out;
  spdlog::logger& log;
  /// Standard error, if that is a terminal.
  std::ostream* terminal = nullptr;

 private:
  std::vector<std::string> words_;
  std::vector<std::string> given_;
  std::string usage_;
  Flags options_{"Options", 100};
};

struct Source {
  std::string path;
  std::string what;
  /// A result may replace the data that it was computed from.
  bool is_data = false;
};

/// Refuses, before anything runs, an output that cannot be written or that would destroy another file of this
/// run. `results` are the data files that it saves. Empty paths are ignored.
void require_own_files(const CommonOptions& options, const std::vector<std::string>& results,
                       std::vector<Source> sources, const std::string& other_output = {});

int run_command(Command& command);
int op_command(Command& command);
int disasm_command(Command& command);
int replay_command(Command& command);
int diff_command(Command& command);
int check_command(Command& command);
int sweep_command(Command& command);
int merge_command(Command& command);
int sweep_compare_command(Command& command);
int compare_command(Command& command);
int list_command(Command& command);
int config_command(Command& command);

}  // namespace aivsim
