// The x86-64 assembly that g++ or clang writes for one unit: its functions, its symbols, and the place in the
// source that each instruction comes from.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "tools/driver/lexer.h"

namespace aivsim::driver {

/// A line without its comment, cut after its first word.
struct Statement {
  explicit Statement(std::string_view line);

  bool is_label() const { return word.ends_with(':'); }
  /// Both parts, of a line that is not empty.
  std::string_view text() const { return {word.begin(), (rest.empty() ? word : rest).end()}; }
  /// What the commas outside brackets and quotes separate.
  std::vector<std::string_view> operands() const;

  std::string_view word;
  std::string_view rest;
};

/// The names in an operand, without registers and without suffixes such as `@PLT`.
std::vector<std::string_view> symbols_in(std::string_view operand);
/// Decimal, or hexadecimal after `0x`; 0 if it does not start with a number.
uint32_t leading_number(std::string_view text);

/// Lines go by their index. The text must outlive it.
class Assembly {
 public:
  struct Function {
    std::string_view name;
    /// The signature of its COMDAT group, if it is in one.
    std::string_view group;
    /// From its label up to its end.
    size_t begin = 0;
    size_t end = 0;
  };

  /// Where a function was inlined. Frame 0 stands for the code that was not.
  struct Frame {
    uint32_t caller = 0;
    Place call;
  };

  /// It finds inlined code through the compiler's comments on DWARF 4, and none without them.
  explicit Assembly(std::string_view text);

  size_t size() const { return lines_.size(); }
  std::string_view operator[](size_t at) const { return lines_[at]; }
  const std::vector<Function>& functions() const { return functions_; }
  /// By the numbers that Place::file has here.
  const std::map<uint32_t, std::string>& files() const { return files_; }

  /// The line of its label, or of the label that it is an alias of.
  std::optional<size_t> find(std::string_view symbol) const;
  /// Null outside all functions.
  const Function* function_at(size_t at) const;
  /// The signature that a line `.section ...,comdat` names; empty for any other line.
  static std::string_view group_of(const Statement& statement);

  /// Whether the line is from an `asm` statement. g++ puts some of its labels and `.loc` lines among those.
  bool is_inline(size_t at) const { return is_inline_[at]; }
  /// Line 0 is unknown.
  Place place(size_t at) const { return places_[at]; }
  /// The first that is known.
  Place start_of(const Function& function) const;
  uint32_t frame_at(size_t at) const { return frame_numbers_[at]; }
  const Frame& frame(uint32_t number) const { return frames_[number]; }

 private:
  void read_statements();
  void read_inlined_calls();
  /// Of the instructions between the labels that `from` and `to` start with.
  void inline_at(Place call, std::string_view from, std::string_view to);
  void inline_ranges_at(Place call, std::string_view list);

  std::vector<std::string_view> lines_;
  std::vector<Function> functions_;
  std::map<uint32_t, std::string> files_;
  std::unordered_map<std::string_view, size_t> labels_;
  std::unordered_map<std::string_view, std::string_view> aliases_;
  std::vector<bool> is_inline_;
  std::vector<Place> places_;
  std::vector<uint32_t> frame_numbers_;
  std::vector<Frame> frames_{1};
  /// By caller, file and line, so that calls on one line are one frame.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> known_frames_;
};

}  // namespace aivsim::driver
