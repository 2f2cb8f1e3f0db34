#include "isa/text/terms.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/types/registers.h"

namespace aivsim {
namespace {

Type scalar_named(std::string_view name, const SourceLoc& loc) {
  if (name.starts_with("pto.")) name.remove_prefix(4);
  if (name == "index") return Type::index();
  const std::optional<DType> element = find_dtype(name);
  if (!element) {
    for (const std::string_view tile : {"tile", "tensor", "partition", "memref"}) {
      if (name.starts_with(tile))
        throw InputError(loc, "type '{}' is not supported: it is part of tile-level PTO", printable(name));
    }
    if (name == "vector") refuse_builtin_vector(loc);
    if (name.starts_with("vmi"))
      throw InputError(loc, "type '{}' is not supported: it is part of pto.vmi", printable(name));
    throw InputError(loc, "unknown type '{}'", printable(name));
  }
  Type type = Type::scalar(*element);
  type.spelled_signed = name.starts_with("si");
  return type;
}

Type read_scalar(Tokens& tokens) {
  if (tokens.peek().kind != TokenKind::kWord && tokens.peek().kind != TokenKind::kType)
    tokens.unexpected("a type");
  const SourceLoc loc = tokens.loc();
  if (const Type* alias = tokens.alias_of(tokens.peek()); alias != nullptr && alias->is_number()) {
    tokens.take();
    return *alias;
  }
  return scalar_named(tokens.take().text, loc);
}

Type read_vector(Tokens& tokens) {
  const SourceLoc loc = tokens.loc();
  const std::string_view shape = tokens.expect(TokenKind::kNumber, "a shape such as 64xf32").text;
  const size_t x = std::min(shape.find('x'), shape.size());
  Type type = x + 1 < shape.size() ? scalar_named(shape.substr(x + 1), loc) : read_scalar(tokens);
  if (!type.is(TypeKind::kScalar) || !contains(sets::kStorable, type.element))
    throw InputError(loc, "a vector cannot hold {}", to_string(type));
  const size_t lanes = 8 * kVectorBytes / bits_of(type.element);
  if (parse_number<size_t>(shape.substr(0, x)) != lanes)
    throw InputError(loc, "a vector of {} has {} lanes, not {}", to_string(type), lanes, shape.substr(0, x));
  type.kind = TypeKind::kVector;
  return type;
}

Type read_pointer(Tokens& tokens) {
  Type type = read_scalar(tokens);
  type.kind = TypeKind::kPointer;
  if (!tokens.accept(",")) return type;
  const Token space = read_attribute(tokens).value;
  if (space.text == "ub" || space.text == "vec") {
    type.space = Space::kUb;
  } else if (space.text != "gm") {
    throw InputError(tokens.loc(space),
                     "memory space '{}' is not supported: the vector core has gm and ub, and the others "
                     "belong to the cube (matrix) unit",
                     printable(space.text));
  }
  if (tokens.peek().is(","))
    throw InputError(tokens.loc(), "pointers into another device's memory are not supported");
  return type;
}

DType read_granularity(Tokens& tokens) {
  if (tokens.accept("b8")) return DType::kU8;
  if (tokens.accept("b16")) return DType::kU16;
  if (!tokens.accept("b32")) tokens.unexpected("b8, b16 or b32");
  return DType::kU32;
}

std::optional<uint64_t> integer_bits(std::string_view text, DType type) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const std::optional<uint64_t> magnitude =
      text.starts_with("0x") ? parse_number<uint64_t>(text.substr(2), 16) : parse_number<uint64_t>(text);
  const unsigned bits = type == DType::kBool ? 1 : bits_of(type);
  const uint64_t sign = uint64_t{1} << (bits - 1);
  if (!magnitude || *magnitude > (negative ? sign : 2 * sign - 1)) return std::nullopt;
  return extend(negative ? 0 - *magnitude : *magnitude, type);
}

}  // namespace

void refuse_builtin_vector(const SourceLoc& loc) {
  throw InputError(loc, "builtin vectors, the short values of SIMT mode, are not supported; use !pto.vreg");
}

Type read_type(Tokens& tokens) {
  if (const Type* alias = tokens.alias_of(tokens.peek())) {
    tokens.take();
    return *alias;
  }
  const std::string_view name = tokens.peek().kind == TokenKind::kType ? tokens.peek().text : "";
  if (name == "pto.align") {
    tokens.take();
    return Type::align();
  }
  const bool bare_pointer = tokens.peek().is("<");
  if (!bare_pointer && name != "pto.vreg" && name != "pto.mask" && name != "pto.vaddr" && name != "pto.ptr")
    return read_scalar(tokens);
  if (!bare_pointer) tokens.take();
  tokens.expect("<");
  Type type;
  if (name == "pto.vreg") {
    type = read_vector(tokens);
  } else if (name == "pto.mask" || name == "pto.vaddr") {
    type = {name == "pto.mask" ? TypeKind::kMask : TypeKind::kAddress, read_granularity(tokens)};
  } else {
    type = read_pointer(tokens);
  }
  tokens.expect(">");
  return type;
}

std::vector<Type> read_types(Tokens& tokens) {
  std::vector<Type> types;
  do {
    if (tokens.peek().is("loop") || tokens.peek().is("pad") || tokens.peek().is("l2_cache_ctl"))
      tokens.take();
    types.push_back(read_type(tokens));
  } while (tokens.accept(","));
  return types;
}

std::vector<Type> read_result_types(Tokens& tokens) {
  if (!tokens.accept("(")) return {read_type(tokens)};
  std::vector<Type> types;
  tokens.list_until(")", [&] {
    types.push_back(read_type(tokens));
    if (tokens.peek().is("{")) tokens.skip_balanced();
  });
  return types;
}

FunctionType read_function_type(Tokens& tokens) {
  if (!tokens.peek().is("(")) tokens.unexpected("a function type");
  FunctionType type;
  type.inputs = read_result_types(tokens);
  tokens.expect("->");
  type.results = read_result_types(tokens);
  return type;
}

Attribute read_attribute(Tokens& tokens) {
  Attribute attribute{.name = {}, .value = tokens.peek(), .position = tokens.position()};
  const Token& first = tokens.peek();
  const bool opens = first.is("<") || first.is("[") || first.is("{") || first.is("(");
  if (first.kind == TokenKind::kEnd || (first.kind == TokenKind::kPunctuation && !opens))
    tokens.unexpected("an attribute");
  if (!opens) tokens.take();
  const bool parameters =
      tokens.peek().is("<") && (first.is("<") || first.kind == TokenKind::kAttribute ||
                                first.kind == TokenKind::kType || first.kind == TokenKind::kWord);
  if (!opens && !parameters && !(first.is("loc") && tokens.peek().is("("))) return attribute;
  const size_t begin = tokens.position();
  tokens.skip_balanced();
  const size_t end = tokens.position();
  for (tokens.rewind(begin); parameters && tokens.position() < end;) {
    const Token& token = tokens.take();
    if (token.kind != TokenKind::kPunctuation) attribute.value = token;
    if (token.kind == TokenKind::kNumber)
      attribute.numbers.push_back(parse_number<int64_t>(token.text).value_or(-1));
  }
  tokens.rewind(end);
  return attribute;
}

void read_dictionary(Tokens& tokens, Attributes& attributes) {
  tokens.expect("{");
  tokens.list_until("}", [&] {
    if (tokens.peek().kind != TokenKind::kWord && tokens.peek().kind != TokenKind::kString)
      tokens.unexpected("an attribute name");
    const Token& name = tokens.take();
    Attribute attribute = tokens.accept("=") ? read_attribute(tokens) : Attribute{.name = {}, .value = name};
    attribute.name = name.text;
    attributes.push_back(std::move(attribute));
    // What is left is the value's type, or the rest of a value that no instruction reads.
    while (!tokens.peek().is(",") && !tokens.peek().is("}") &&
           (tokens.on_same_line() || tokens.peek().is(":")))
      tokens.skip_balanced();
  });
}

const Attribute* find_attribute(const Attributes& attributes, std::string_view name) {
  const auto found =
      std::find_if(attributes.begin(), attributes.end(), [&](const Attribute& a) { return a.name == name; });
  return found == attributes.end() ? nullptr : &*found;
}

std::optional<uint64_t> scalar_bits(std::string_view text, DType type) {
  if (type == DType::kBool && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  if (!is_float(type) || text.starts_with("0x")) return integer_bits(text, type);
  const std::optional<double> value = parse_number<double>(text);
  const bool has_values = type == DType::kF64 || contains(sets::kStorable, type);
  if (!value || !has_values || unpacked(type) != type) return std::nullopt;
  return from_double(*value, type);
}

}  // namespace aivsim
