// Reads the parts of `.pto` text that involve no SSA values: types, attributes and numbers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/text/lexer.h"
#include "isa/types/type.h"

namespace aivsim {

[[noreturn]] void refuse_builtin_vector(const SourceLoc& loc);

Type read_type(Tokens& tokens);
/// `a, b, c`, where a word such as `loop` may stand before a type.
std::vector<Type> read_types(Tokens& tokens);
/// One type, or any number in parentheses.
std::vector<Type> read_result_types(Tokens& tokens);

struct FunctionType {
  std::vector<Type> inputs;
  std::vector<Type> results;
};
FunctionType read_function_type(Tokens& tokens);

/// An attribute, reduced to the word, string or number that it stands for.
struct Attribute {
  std::string_view name;
  Token value;
  std::vector<int64_t> numbers{};  ///< Of an `array<...>`.
  size_t position = 0;             ///< Of its value among the tokens.
};
using Attributes = std::vector<Attribute>;

/// `"A"`, `A`, `<A>` and `#dialect.kind<A>` all give `A`.
Attribute read_attribute(Tokens& tokens);
/// Appends the entries of `{name = value, flag}`.
void read_dictionary(Tokens& tokens, Attributes& attributes);
const Attribute* find_attribute(const Attributes& attributes, std::string_view name);

/// A number as a scalar register holds it. A hexadecimal float is its bit pattern. Nothing if it does not
/// fit.
std::optional<uint64_t> scalar_bits(std::string_view text, DType type);

}  // namespace aivsim
