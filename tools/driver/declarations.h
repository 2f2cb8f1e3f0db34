// Cuts a unit into its declarations, as far as brackets and keywords tell. What is in doubt is kOther.
#pragma once

#include "tools/driver/source.h"

namespace aivsim::driver {

struct Declaration {
  enum class Kind : uint8_t { kOther, kFunction, kClass, kName /* of a variable or an alias */ };

  Span tokens;
  Kind kind = Kind::kOther;
  /// `operator` for an operator.
  size_t name = Source::kNone;
  /// The namespaces around it, and then the classes.
  std::string scope{};
  /// The names before its own, as in `Queue<T>::Push`.
  std::vector<std::string_view> owners{};
  /// Its opening brackets, as far as it has them.
  size_t parameters = Source::kNone;
  size_t body = Source::kNone;
  std::vector<Declaration> members{};
};

/// Those of all namespaces, in order.
std::vector<Declaration> declarations_in(const Source& source);

}  // namespace aivsim::driver
