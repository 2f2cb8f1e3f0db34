// Tells the runtime of each variable that is private to a block:
//
//     [[block_local]] int count;    int count; static const bool ... = make_block_local(&count, sizeof
//     count);
#include "tools/driver/passes.h"

namespace aivsim::driver {

void make_block_local(Source& source, size_t attribute) {
  size_t end = source.next(attribute);
  bool is_defined = source[attribute - 1] != "extern";
  while (!source.closes(end) && source[end] != ";") {
    is_defined = is_defined && source[end] != "extern";
    end = source.next(end);
  }
  if (source[end] != ";") source.fail(attribute, "expected ';' after a [[block_local]] variable");
  const std::vector<Span> declarators = source.split({source.next(attribute), end}, ",");
  source.erase({attribute, source.next(attribute)});
  if (!is_defined) return;
  for (const Span declarator : declarators) {
    size_t name = Source::kNone;
    for (size_t at = declarator.begin; at < declarator.end && !source.is_any(at, {"=", "{", "["});
         at = source.next(at)) {
      if (source.is_word(at)) name = at;
    }
    const std::string variable(source[name]);
    source.insert_after(end, " [[maybe_unused]] static const bool aivsim_local_" + variable +
                                 " = ::aivsim::native::make_block_local((void*)&" + variable + ", sizeof " +
                                 variable + ");");
  }
}

}  // namespace aivsim::driver
