#include "tools/driver/assembly.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>

namespace aivsim::driver {
namespace {

constexpr size_t kAddressBytes = 8;

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The first `wanted` outside quotes and brackets, or the size.
size_t find_outside(std::string_view text, char wanted) {
  bool in_quotes = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_quotes = !in_quotes;
    if (in_quotes) {
      at += c == '\\' ? 1 : 0;
    } else if (c == wanted && depth == 0) {
      return at;
    } else {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    }
  }
  return text.size();
}

bool is_in_symbol(char c) {
  const auto code = static_cast<unsigned char>(c);
  return std::isalnum(code) != 0 || code >= 0x80 || c == '_' || c == '.' || c == '$' || c == '"';
}

/// From `"name"` or `"folder" "name"`.
std::string path_in(std::string_view text) {
  std::filesystem::path path;
  while (text.starts_with('"')) {
    path /= unescaped(text.substr(1));
    text = trimmed(text.substr(find_outside(text, ' ')));
  }
  return path;
}

}  // namespace

Statement::Statement(std::string_view line) {
  line = trimmed(line.substr(0, find_outside(line, '#')));
  word = line.substr(
      0, std::find_if(line.begin(), line.end(), [](char c) { return c == ' ' || c == '\t'; }) - line.begin());
  rest = trimmed(line.substr(word.size()));
}

std::vector<std::string_view> Statement::operands() const {
  std::vector<std::string_view> found;
  for (std::string_view left = rest; !left.empty();) {
    const size_t comma = find_outside(left, ',');
    found.push_back(trimmed(left.substr(0, comma)));
    left.remove_prefix(std::min(comma + 1, left.size()));
  }
  return found;
}

std::vector<std::string_view> symbols_in(std::string_view operand) {
  std::vector<std::string_view> symbols;
  for (size_t at = operand.starts_with('$') ? 1 : 0; at < operand.size(); ++at) {
    const size_t begin = at;
    while (at < operand.size() && is_in_symbol(operand[at])) ++at;
    const bool is_marked = begin > 0 && (operand[begin - 1] == '%' || operand[begin - 1] == '@');
    if (at > begin && !is_marked && std::isdigit(static_cast<unsigned char>(operand[begin])) == 0)
      symbols.push_back(operand.substr(begin, at - begin));
  }
  return symbols;
}

uint32_t leading_number(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  uint32_t number = 0;
  std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), number, is_hex ? 16 : 10);
  return number;
}

Assembly::Assembly(std::string_view text) {
  while (!text.empty()) {
    lines_.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines_.back().size() + 1, text.size()));
  }
  is_inline_.resize(size());
  places_.resize(size(), {0, 0});
  frame_numbers_.resize(size());
  read_statements();
  read_inlined_calls();
}

std::string_view Assembly::group_of(const Statement& statement) {
  if (statement.word != ".section") return {};
  const std::vector<std::string_view> operands = statement.operands();
  const auto comdat = std::find(operands.begin(), operands.end(), "comdat");
  return comdat == operands.end() || comdat == operands.begin() ? std::string_view() : comdat[-1];
}

void Assembly::read_statements() {
  std::string_view group;
  std::string_view announced;
  bool in_function = false;
  bool in_asm = false;
  Place place{0, 0};
  for (size_t at = 0; at < size(); ++at) {
    const Statement statement(lines_[at]);
    const std::string_view word = statement.word;
    const auto after_first = [&] { return Statement(statement.rest).rest; };
    if (word.empty()) in_asm = trimmed(lines_[at]) == "#APP" || (in_asm && trimmed(lines_[at]) != "#NO_APP");
    is_inline_[at] = in_asm;
    if (statement.is_label()) {
      const std::string_view name = word.substr(0, word.size() - 1);
      labels_.emplace(name, at);
      if (name == announced && !in_function && !in_asm) {
        functions_.push_back({name, group, at, at});
        in_function = true;
        place = {0, 0};
      }
    } else if (word == ".loc") {
      place = {leading_number(statement.rest), leading_number(after_first())};
    } else if (word == ".file" && !statement.rest.starts_with('"')) {
      files_[leading_number(statement.rest)] = path_in(after_first());
    } else if (word == ".section" || word == ".text") {
      group = group_of(statement);
    } else if (word == ".type" && statement.rest.ends_with("@function")) {
      announced = statement.operands().front();
    } else if (word == ".set" && statement.operands().size() == 2) {
      aliases_.emplace(statement.operands()[0], statement.operands()[1]);
    } else if (in_function && !in_asm && (word == ".cfi_endproc" || word == ".size")) {
      functions_.back().end = at;
      in_function = false;
    }
    places_[at] = place;
  }
}

void Assembly::read_inlined_calls() {
  bool in_call = false;
  Place call;
  std::string_view low;
  std::string_view high;
  std::string_view ranges;
  // A call comes before those that are inlined in it. Its line is the last attribute that matters.
  for (const std::string_view line : lines_) {
    const size_t mark = line.find("DW_");
    if (mark == std::string_view::npos || line.find('#') > mark) continue;
    const std::string_view name = line.substr(mark, line.find_first_of(" )", mark) - mark);
    if (name.starts_with("DW_TAG_")) {
      in_call = name == "DW_TAG_inlined_subroutine";
      low = high = ranges = {};
    }
    if (!in_call) continue;
    const std::string_view value = Statement(line).rest;
    if (name == "DW_AT_low_pc") low = value;
    if (name == "DW_AT_high_pc") high = value;
    if (name == "DW_AT_ranges") ranges = value;
    if (name == "DW_AT_call_file") call.file = leading_number(value);
    if (name != "DW_AT_call_line") continue;
    call.line = leading_number(value);
    inline_at(call, low, high);
    inline_ranges_at(call, ranges);
  }
}

void Assembly::inline_at(Place call, std::string_view from, std::string_view to) {
  const std::optional<size_t> begin = find(from.substr(0, from.find('-')));
  const std::optional<size_t> end = find(to.substr(0, to.find('-')));
  if (!begin || !end) return;
  uint32_t callee = 0;
  for (size_t at = *begin; at < *end; ++at) {
    const uint32_t caller = frame_numbers_[at];
    if (callee == 0 || frames_[callee].caller != caller) {
      callee = known_frames_.try_emplace({caller, call.file, call.line}, frames_.size()).first->second;
      if (callee == frames_.size()) frames_.push_back({caller, call});
    }
    frame_numbers_[at] = callee;
  }
}

void Assembly::inline_ranges_at(Place call, std::string_view list) {
  const size_t plus = std::min(list.find('+'), list.size());
  const std::optional<size_t> label = find(list.substr(0, plus));
  if (!label) return;
  const size_t skipped = plus == list.size() ? 0 : leading_number(list.substr(plus + 1)) / kAddressBytes;
  for (size_t at = *label + 1 + skipped; at + 1 < size() && Statement(lines_[at]).rest != "0"; at += 2)
    inline_at(call, Statement(lines_[at]).rest, Statement(lines_[at + 1]).rest);
}

std::optional<size_t> Assembly::find(std::string_view symbol) const {
  for (size_t hops = 0; hops <= aliases_.size(); ++hops) {
    if (const auto label = labels_.find(symbol); label != labels_.end()) return label->second;
    const auto alias = aliases_.find(symbol);
    if (alias == aliases_.end()) break;
    symbol = alias->second;
  }
  return std::nullopt;
}

Place Assembly::start_of(const Function& function) const {
  size_t at = function.begin;
  while (at < function.end && places_[at].line == 0) ++at;
  return places_[at];
}

const Assembly::Function* Assembly::function_at(size_t at) const {
  const auto found = std::partition_point(functions_.begin(), functions_.end(),
                                          [&](const Function& function) { return function.end <= at; });
  return found != functions_.end() && found->begin <= at ? &*found : nullptr;
}

}  // namespace aivsim::driver
