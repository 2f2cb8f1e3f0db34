// Places in source text, and the three ways in which the project says that something is wrong.
#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace aivsim {

struct CallStack;

struct SourceLoc {
  std::string_view file;  ///< From intern(), so it outlives every program.
  uint32_t line = 0;      ///< 0 when only the file is known.
  uint32_t column = 0;
  /// In a compiled or generated kernel, the calls that led here. From intern(), so equal stacks are the same
  /// pointer.
  const CallStack* stack = nullptr;
};

struct CallFrame {
  std::string_view function;  ///< From intern(). With its namespaces, and without any arguments.
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
  bool in_library = false;

  auto operator<=>(const CallFrame&) const =
      default;  // NOLINT(modernize-use-nullptr): it takes the 0 for one
};

/// The file of the innermost frame of a stack that `.pto` text gives in a `loc(...)`.
inline constexpr std::string_view kTextFrame = "[pto]";

/// From the innermost frame out to the kernel. The SourceLoc is that of the innermost one in the user's code.
struct CallStack {
  std::vector<CallFrame> frames;
};

/// The position of the frame that a place shows: the innermost in the user's code, or else the outermost.
size_t shown_frame(const std::vector<CallFrame>& frames);
/// The place to show for the frames, with the stack attached.
SourceLoc intern(const std::vector<CallFrame>& frames);

/// Whether `loc`, or a frame of its stack, is on that line. `file` is the end of a path, or empty for any.
bool is_on_line(const SourceLoc& loc, std::string_view file, uint32_t line);

/// A copy of `text` that lives as long as the process; equal texts share one.
std::string_view intern(std::string_view text);

/// `file:line:column`, leaving out the parts that are unknown.
std::string to_string(const SourceLoc& loc);

enum class Severity : uint8_t { kError, kWarning, kNote };
std::string_view name_of(Severity severity);

/// A finding about a kernel that ran.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string kind;
  std::string message;
  std::vector<SourceLoc> locations;
  uint64_t count = 1;
};

/// Bad usage, bad input or an unsupported feature: nothing has run, and the CLI exits with 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  InputError(const SourceLoc& loc, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), loc_(loc) {}

  const SourceLoc& loc() const { return loc_; }

 private:
  SourceLoc loc_;
};

/// An instruction cannot go on. The executor adds its source line and makes a Diagnostic of it.
class KernelFault : public std::runtime_error {
 public:
  template <class... Args>
  KernelFault(const char* kind, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), kind_(kind) {}

  const char* kind() const { return kind_; }

 private:
  const char* kind_;
};

/// Values of Diagnostic::kind. Reports carry them, so they never change.
namespace kinds {
inline constexpr const char* kRace = "race";
inline constexpr const char* kDeadlock = "deadlock";
inline constexpr const char* kMisaligned = "misaligned";
inline constexpr const char* kOutOfBounds = "out-of-bounds";
inline constexpr const char* kUninitialized = "uninitialized";
inline constexpr const char* kInvalidOperand = "invalid-operand";
inline constexpr const char* kInstructionLimit = "instruction-limit";
inline constexpr const char* kStackOverflow = "stack-overflow";
inline constexpr const char* kAborted = "aborted";
inline constexpr const char* kUnsupported = "unsupported";
inline constexpr const char* kLeftOver = "left-over";
inline constexpr const char* kNeedlessSync = "needless-sync";
inline constexpr const char* kMisuse = "misuse";
inline constexpr const char* kLeak = "leak";
}  // namespace kinds

}  // namespace aivsim
