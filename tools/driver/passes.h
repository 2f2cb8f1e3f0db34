// The parts of the rewriter. Each throws SourceError.
#pragma once

#include "tools/driver/source.h"

namespace aivsim::driver {

/// A declaration or definition that has a device qualifier.
struct Function {
  /// Its first qualifier.
  size_t start = 0;
  size_t name = Source::kNone;
  /// Its opening brackets, as far as it has them.
  size_t parameters = Source::kNone;
  size_t body = Source::kNone;
  /// The token that ends its head.
  size_t head_end = 0;
  bool is_kernel = false;
  bool is_vector_function = false;
};

/// Erases the qualifiers, and refuses those of other kinds of core.
std::vector<Function> take_qualifiers(Source& source);

/// Erases the macros' definitions, the `#include` lines and the loops' pragmas. Gives the unroll counts, as
/// expressions, by the token of their loop.
std::map<size_t, std::string> take_directives(Source& source);

/// `keyword` is `for`, `while` or `do`. Gives the `while` that ends a `do`, and otherwise kNone.
size_t guard_loop(Source& source, size_t keyword, const std::string& guard, const std::string& unroll);

/// Places what the statement that starts here declares in UB, if it declares anything there.
void place_in_ub(Source& source, size_t statement, bool in_device_code);

/// `at` is the `<<` of `<<<`.
void rewrite_launch(Source& source, size_t at, const std::vector<Function>& functions);

inline bool starts_launch(std::string_view before, std::string_view first, std::string_view second) {
  return first == "<<" && second == "<" && before != "operator";
}

}  // namespace aivsim::driver
