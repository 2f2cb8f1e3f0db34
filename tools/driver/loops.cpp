// Gives a loop its guard, and leaves its header alone:
//
//     for (header) body    { Loop g(...); for (header) { g.trip(true); body } g.trip(false); }
#include <algorithm>

#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

/// Whether it is that digit, perhaps with a suffix, brackets or a cast.
bool is_constant(const Source& source, Span span, char digit) {
  size_t numbers = 0;
  for (size_t at = span.begin; at < span.end; ++at) {
    const std::string_view text = source[at];
    if (text[0] == digit && text.find_first_not_of("uUlL", 1) == std::string_view::npos) {
      ++numbers;
    } else if (!source.is_any(at, {"(", ")", "{", "}", "<", ">", "::", "static_cast", "std", "uint16_t",
                                   "unsigned", "short"})) {
      return false;
    }
  }
  return numbers == 1 || (digit == '0' && span.size() == 2 && source[span.begin] == "{");
}

bool adds_one(const Source& source, Span step, std::string_view counter) {
  const size_t at = step.begin;
  if (step.size() == 2 && source[at] == "++") return source[at + 1] == counter;
  if (step.size() < 2 || source[at] != counter) return false;
  if (source[at + 1] == "++") return step.size() == 2;
  if (source[at + 1] == "+=") return is_constant(source, {at + 2, step.end}, '1');
  return source[at + 1] == "=" && source[at + 2] == counter && source[at + 3] == "+" &&
         is_constant(source, {at + 4, step.end}, '1');
}

/// Whether it compares the counter with something else, and does no more.
bool is_bound(const Source& source, Span condition, std::string_view counter) {
  Span bound;
  if (source[condition.begin] == counter && source.is_any(condition.begin + 1, {"<", "<=", "!="})) {
    bound = {condition.begin + 2, condition.end};
  } else if (source[condition.end - 1] == counter && source.is_any(condition.end - 2, {">", ">=", "!="})) {
    bound = {condition.begin, condition.end - 2};
  }
  for (const std::string_view other : {std::string_view("&&"), {"||"}, {"?"}, {","}, {"and"}, {"or"}}) {
    if (source.split(bound, other).size() > 1) return false;
  }
  for (size_t at = bound.begin; at < bound.end; ++at) {
    if (source[at] == counter && !source.is_any(at - 1, {".", "->", "::"})) return false;
  }
  return !bound.empty();
}

/// An expression for whether the header is that of a hardware loop. The counter's type may be an alias, so
/// that part is left to the compiler.
std::string counted(const Source& source, Span header) {
  const std::vector<Span> parts = source.split(header, ";");
  if (parts.size() != 3) return "false";
  const Span first = source.split(parts[0], ",").front();
  size_t start = source.split(first, "=").front().end;
  Span value{start + 1, first.end};
  if (start == first.end && !first.empty() && source.is_any(start - 1, {")", "}"})) {
    start = source.partner(start - 1);
    value = {start, first.end};
  }
  if (start <= first.begin || !source.is_word(start - 1)) return "false";
  const std::string_view counter = source[start - 1];
  const std::vector<Span> steps = source.split(parts[2], ",");
  if (!is_constant(source, value, '0') || !is_bound(source, parts[1], counter) ||
      std::none_of(steps.begin(), steps.end(), [&](Span step) { return adds_one(source, step, counter); }))
    return "false";
  std::string type = source.spelling({first.begin, start - 1});
  if (type.empty()) type = "decltype(" + std::string(counter) + ")";
  if (type == "auto")
    type = "decltype(" + source.spelling(source[start] == "=" ? value : source.inside(start)) + ")";
  return "__is_same(" + type + ", unsigned short)";
}

}  // namespace

size_t guard_loop(Source& source, size_t keyword, const std::string& guard, const std::string& unroll) {
  const size_t end = source.end_of_statement(keyword);
  const bool is_do = source[keyword] == "do";
  if (!is_do && source[keyword + 1] != "(") source.fail(keyword, "expected '(' after a loop's keyword");
  const size_t before_body = is_do ? keyword : source.partner(keyword + 1);
  const size_t body_end = is_do ? source.end_of_statement(keyword + 1) : end;
  const std::string is_counted =
      source[keyword] == "for" ? counted(source, source.inside(keyword + 1)) : "false";
  const bool is_while = source[keyword] != "for" || source[before_body - 1] == ";";

  source.insert_before(keyword, "{ ::aivsim::native::Loop " + guard + "(" + is_counted + ", " + unroll +
                                    ", ::aivsim::native::Loop::" + (is_while ? "kWhile); " : "kCounter); "));
  source.insert_after(end, " " + guard + ".trip(false); }");
  source.insert_after(before_body, " { " + guard + ".trip(true); ");
  source.insert_after(body_end, " }");
  return is_do ? body_end + 1 : Source::kNone;
}

}  // namespace aivsim::driver
