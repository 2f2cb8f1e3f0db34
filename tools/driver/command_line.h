// The driver's command line, sorted by which run of the host compiler needs each word.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace aivsim::driver {

using Words = std::vector<std::string>;

/// What the compiler says of an operator's tiling key that stands for no instance of its kernel.
inline constexpr const char* kUnselectedKey = "ASCENDC_TPL_SEL does not select the tiling key";

/// A mistake that has no place in a source file.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Argument {
  enum class Kind : uint8_t { kFlag, kDependencyFlag, kLinkerInput, kSource };

  Kind kind;
  /// A flag with its value, or a path.
  Words words;
  /// Of a source: `asc`, `c++` if it may yet prove to be Ascend C, `host` if it is C++ that is not, or else
  /// what `-x` said, if anything.
  std::string language{};
};

struct CommandLine {
  /// In the order in which one overrides another.
  enum class Goal : uint8_t {
    kLink,
    kKernel,
    kObject,
    kAssembly,
    kSyntax,
    kText,
    kListing,
    kReference,
    kPrefix,
    kVersion,
    kHelp
  };

  bool has(std::string_view flag_prefix) const;
  Words words_of(Argument::Kind kind) const;

  Goal goal = Goal::kLink;
  std::string output;
  std::string devkit;  ///< Its folder, if one is given.
  bool is_for_cube = false;
  /// Its kernels are SIMT kernels.
  bool is_simt = false;
  /// With Goal::kKernel: its name, with a template's arguments, or empty for the source's only one.
  std::optional<std::string> entry;
  /// The entry is an operator project's, whose name matters only if the source has several.
  bool is_operator = false;
  std::vector<Argument> arguments;
  Words warnings;
};

/// The words of an `@file`, with quotes and backslashes as g++ reads them.
Words split_response_file(std::string_view text);

/// `@files` must be expanded already. Throws UsageError.
CommandLine parse_command_line(const Words& words);

}  // namespace aivsim::driver
