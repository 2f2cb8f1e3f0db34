// Runs the host's compiler on one source, with the rewriter and the hooks for Ascend C.
#pragma once

#include <optional>

#include "tools/driver/devkit.h"
#include "tools/driver/process.h"

namespace aivsim::driver {

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The folder with include/ and lib/: the program's own in a build, and the one above once it is installed.
std::filesystem::path find_prefix();

/// Whether g++'s messages are those for a header in UTF-16, which it takes for bytes.
bool suggests_utf16(std::string_view messages);
inline constexpr const char* kUtf16Note = "note: a header seems to be UTF-16; save it as UTF-8";

/// A method that gives nothing has failed, and the host's compiler has said why. Each may throw UsageError,
/// SourceError or std::system_error.
class Compiler {
 public:
  /// `line` must outlive it.
  explicit Compiler(const CommandLine& line);

  const std::string& program() const { return program_; }
  const std::optional<Devkit>& devkit() const { return devkit_; }

  /// The command for a source that is not Ascend C, and for linking.
  Words plain() const { return with(line_.words_of(Argument::Kind::kFlag)); }
  /// The command that preprocesses Ascend C.
  Words preprocessor() const;
  /// What links with libaivsim.
  Words libraries() const;
  static Words as_it_is(const Argument& source);

  bool needs_rewriting(const Argument& source) const;
  /// Whether it is Ascend C, rewritten already or not.
  bool is_unit(const Argument& source) const;

  std::optional<std::string> rewritten(const Argument& source, const Words& flags = {}) const;
  /// As rewritten(), for a unit.
  std::optional<std::string> text_of(const Argument& source, const Words& flags = {}) const;
  bool check_syntax(const std::string& text) const { return compile(text, {"-fsyntax-only"}, nullptr); }
  std::optional<std::string> assembly_of(const std::string& text) const;
  bool make_object(const std::string& text, const std::string& path) const;

  /// The objects of asc-devkit's host code that these need, such as those of its tiling functions.
  std::optional<Words> devkit_objects(Words objects) const;

  /// The shared library for `aivsim run`, in the cache.
  std::optional<std::filesystem::path> kernel_library(const Argument& source, const Words& flags) const;

 private:
  Words with(const Words& flags) const;
  Words for_unit() const;
  /// Passes on its messages.
  bool run(const Words& command, const MemoryFile* output) const;
  bool compile(const std::string& text, const Words& goal, const MemoryFile* output) const;
  std::string version() const;
  /// Differs for each build of the driver, host compiler and set of flags.
  std::string identity() const;

  const CommandLine& line_;
  std::filesystem::path prefix_ = find_prefix();
  std::string program_;
  bool is_clang_ = false;
  std::optional<Devkit> devkit_;
};

}  // namespace aivsim::driver
