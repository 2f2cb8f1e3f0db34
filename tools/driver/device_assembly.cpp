// The few statements of the device's assembler that libraries use in place of a built-in.
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

size_t opener_of(const Source& source, size_t keyword) {
  return keyword + (source.is_any(keyword + 1, {"volatile", "__volatile__"}) ? 2 : 1);
}

/// Empty if no built-in does the same.
std::string as_built_in(const Source& source, size_t keyword) {
  const size_t opener = opener_of(source, keyword);
  if (source[opener + 1].starts_with("\"NOP ")) return "::aivsim::builtins::count_integers(1)";
  if (!source.opens(opener) || source[source.partner(opener) - 1] != ")") return "";
  const std::string_view text = source[opener + 1];
  const std::string operand = source.spelling(source.inside(source.partner(source.partner(opener) - 1)));
  if (text.starts_with("\"MOV %0, SYS_CNT")) return operand + " = ::get_sys_cnt()";
  const size_t word = text.find("MASK[");
  if (!text.starts_with("\"MOVEMASK") || word == std::string_view::npos) return "";
  return "::aivsim::builtins::set_mask_word(" + std::string(text.substr(word + 5, 1)) + ", " + operand + ")";
}

}  // namespace

bool is_device_assembly(const Source& source, size_t keyword) {
  const size_t opener = opener_of(source, keyword);
  if (!source.opens(opener) || !as_built_in(source, keyword).empty()) return false;
  for (size_t at = opener; at < source.partner(opener); ++at) {
    if (source.is_any(at, {"\"l\"", "\"+l\"", "\"=l\""})) return true;
  }
  return false;
}

void translate_assembly(Source& source, size_t keyword) {
  const std::string call = as_built_in(source, keyword);
  if (call.empty()) return;
  source.erase({keyword, source.next(opener_of(source, keyword))});
  source.replace(keyword, call);
}

}  // namespace aivsim::driver
