// A study as its file gives it. docs/studies.md describes the format.
#pragma once

#include <filesystem>
#include <map>

#include "sim/config/load.h"
#include "sim/launch.h"

namespace aivsim::sweep {

inline constexpr size_t kMaxPoints = 1'000'000;

/// The key of `vary` that takes the place of `base`.
inline constexpr std::string_view kConfigKey = "config";

/// Keys that change together: usually one.
struct Axis {
  std::vector<std::string> keys;
  std::vector<SourceLoc> places;
  /// For each step, a value of each key.
  std::vector<std::vector<std::string>> steps;
};

struct Workload {
  enum class Kind : uint8_t { kKernel, kOperator, kTrace, kSource, kProgram };

  bool is_program() const { return kind >= Kind::kSource; }

  /// Whether `vary` may set this field directly.
  bool has_knob(std::string_view key) const;
  /// All that may hold a `$parameter`.
  std::vector<std::string*> texts();

  std::string name;
  SourceLoc loc;
  Kind kind = Kind::kKernel;
  /// The file, or the operator's name or folder.
  std::string subject;
  std::string entry;
  std::string build_file;
  std::vector<std::string> specs;
  std::vector<std::string> outputs;
  std::vector<std::string> attributes;
  /// The compiler's, with the definitions.
  std::vector<std::string> flags;
  /// Of a host program: the files that it reads, and what it computes.
  std::vector<std::string> reads;
  std::string problem;
  /// `blocks`, `tile`, `buffers` and `unroll`, as far as they are given.
  std::map<std::string, std::string, std::less<>> knobs;
  /// Its own, which come after the study's.
  std::vector<Axis> axes;
};

struct Study {
  /// Each varied key once, in the order of the file.
  std::vector<std::string> keys() const;
  std::vector<Axis> axes_of(const Workload& workload) const;

  std::filesystem::path file;
  std::string text;
  std::string base{kDefaultConfig};
  SourceLoc base_place;
  std::vector<Setting> settings;
  std::vector<Workload> workloads;
  std::vector<Axis> axes;
  /// Points for each workload; 0 for all.
  uint64_t sample = 0;
  uint64_t seed = 0;
  bool check = true;
  bool warm = false;
  uint64_t max_instructions = LaunchOptions{}.max_instructions;
  double timeout_seconds = 3600;
};

/// Config keys have a dot, and parameters have none.
inline bool is_config_key(std::string_view key) { return key.find('.') != std::string_view::npos; }

/// `text` with what `value_of` gives for each `$name` or `${name}`, and `$` for `$$`.
std::string substituted(std::string_view text,
                        const std::function<std::string(const std::string&)>& value_of);

/// Checks all that needs no other file. Throws InputError.
Study read_study(const std::filesystem::path& file);

}  // namespace aivsim::sweep
