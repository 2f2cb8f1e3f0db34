// MLIR's `loc(...)`, by which generated text names the source that it came from.
#pragma once

#include <optional>

#include "isa/text/lexer.h"

namespace aivsim {

class Locations {
 public:
  /// Finds the aliases, which usually stand at the end of the text.
  explicit Locations(Tokens& tokens);

  /// Takes the `loc(...)` that comes next, if one does. Nothing unless it names a line.
  std::optional<SourceLoc> read();

 private:
  /// From the callee outwards.
  using Frames = std::vector<CallFrame>;

  Frames read_frames(size_t depth);
  Frames read_named(size_t depth);
  Frames alias(std::string_view name, size_t depth);

  Tokens& tokens_;
  std::unordered_map<std::string_view, size_t> alias_positions_;
  std::unordered_map<std::string_view, Frames> aliases_;
};

}  // namespace aivsim
