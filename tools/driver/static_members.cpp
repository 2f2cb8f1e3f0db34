// g++ 12 crashes on a class template's constant as the argument of a reference parameter:
//
//     template <class T> struct Kernel {
//       void run() { Cast<float, T, kTrait>(...); }
//       static constexpr CastTrait kTrait = {...};
//     };
//
// It takes a reference to that constant, so the name becomes one.
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

/// The name in `static constexpr Type name = {...};`, or kNone. A type in lower case is taken for a number's.
size_t object_named(const Source& source, Span member) {
  const std::string start = source.spelling({member.begin, member.begin + 2});
  if ((start != "static constexpr" && start != "constexpr static") || source[member.end - 2] != "}")
    return Source::kNone;
  const size_t brace = source.partner(member.end - 2);
  const size_t name = brace - (source[brace - 1] == "=" ? 2 : 1);
  const bool is_object = source.is_word(name) && source.is_word(name - 1) &&
                         std::isupper(static_cast<unsigned char>(source[name - 1][0])) != 0;
  return is_object ? name : Source::kNone;
}

}  // namespace

void refer_to_static_members(Source& source, const std::vector<Declaration>& declarations) {
  for (const Declaration& one : declarations) {
    if (one.kind != Declaration::Kind::kClass || source[one.tokens.begin] != "template" ||
        one.body == Source::kNone)
      continue;
    size_t start = one.body + 1;
    for (size_t at = start; at < source.partner(one.body); at = source.next(at)) {
      if (source.is_any(at, {"static", "constexpr"}) && !source.is_any(at - 1, {"static", "constexpr", ">"}))
        start = at;
      if (source[at] != ";") continue;
      if (const size_t name = object_named(source, {start, at + 1}); name != Source::kNone) {
        const std::string text(source[name]);
        source.replace(name, "aivsim_object_" + text);
        source.insert_after(at, " static constexpr const auto& " + text + " = aivsim_object_" + text + ";");
      }
      start = at + 1;
    }
  }
}

}  // namespace aivsim::driver
