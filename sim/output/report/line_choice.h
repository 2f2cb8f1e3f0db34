// A source line that the user names, as LINE or FILE:LINE, and what to say if no kernel has it.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "sim/stream/listener.h"

namespace aivsim {

struct LineChoice {
  /// As for is_on_line().
  std::string file{};
  uint32_t line = 0;

  /// Nothing if it is malformed.
  static std::optional<LineChoice> parse(std::string_view text);

  bool has(const SourceLoc& loc) const { return is_on_line(loc, file, line); }
  /// `line 12`, or `line 12 of add.asc`.
  std::string text() const;
};

/// The files that kernels' instructions come from.
class KernelFiles {
 public:
  void add(const Code& code);
  /// Says so, and names the user's files, if the choice is of a file that is not among them. Otherwise empty.
  std::string missing(const LineChoice& choice) const;

 private:
  std::set<std::string_view> users_;
  std::set<std::string_view> all_;
};

/// Whether --watch has anything to print on that line.
bool can_watch(const Code& code, const LineChoice& choice);

/// Says at the end if no launch had anything to print.
std::unique_ptr<Listener> make_watch_reminder(const LineChoice& choice);

}  // namespace aivsim
