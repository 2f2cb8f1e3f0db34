#include "isa/text/body_reader.h"

#include <algorithm>
#include <utility>

#include "isa/base/strings.h"
#include "isa/ir/verify.h"
#include "isa/ops/scalar/print.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

constexpr std::string_view kVectorLoopMark = "llvm.loop.aivector_scope";

/// The custom form leaves out an empty `else` and a yield of nothing.
void add_implicit_yields(Operation& op) {
  if (op.is(Structure::kIf) && op.regions.size() == 1) op.regions.emplace_back();
  if (!op.is(Structure::kIf) && !op.is(Structure::kFor)) return;
  for (Region& region : op.regions) {
    if (region.ops.empty() || !region.ops.back().is(Structure::kYield))
      region.ops.push_back(make_op("scf.yield", op.form.loc));
  }
}

}  // namespace

void BodyReader::define(const Token& name, Definition definition) {
  if (!visible_.emplace(name.text, definition).second)
    throw InputError(tokens_.loc(name), "%{} is already defined", printable(name.text));
  defined_.push_back(name.text);
}

ValueId BodyReader::read_value() {
  const Token& token = tokens_.expect(TokenKind::kValue, "a value");
  const size_t hash = std::min(token.text.find('#'), token.text.size());
  const auto found = visible_.find(token.text.substr(0, hash));
  if (found == visible_.end())
    throw InputError(tokens_.loc(token), "%{} is not defined here", printable(token.text));
  const size_t index =
      hash == token.text.size() ? 0 : parse_number<size_t>(token.text.substr(hash + 1)).value_or(SIZE_MAX);
  if (index >= found->second.count)
    throw InputError(tokens_.loc(token), "%{} names no result: there are {}", printable(token.text),
                     found->second.count);
  return found->second.first + static_cast<ValueId>(index);
}

std::vector<ValueId> BodyReader::read_values() {
  std::vector<ValueId> values;
  if (tokens_.peek().kind != TokenKind::kValue) return values;
  do {
    values.push_back(read_value());
  } while (tokens_.accept(","));
  return values;
}

std::vector<ValueId> BodyReader::read_parenthesized_values() {
  tokens_.expect("(");
  std::vector<ValueId> values = read_values();
  tokens_.expect(")");
  return values;
}

std::vector<BodyReader::Parameter> BodyReader::read_parameters() {
  std::vector<Parameter> parameters;
  tokens_.expect("(");
  tokens_.list_until(")", [&] {
    Token name;
    if (tokens_.peek().kind == TokenKind::kValue) {
      name = tokens_.take();
      tokens_.expect(":");
    }
    parameters.push_back({name, read_type(tokens_)});
    read_optional_dictionary();
    locations_.read();
  });
  return parameters;
}

/// `(%a = %x, ...)`: the values join the operands, and the names become a region's arguments.
std::vector<BodyReader::Parameter> BodyReader::read_bindings(Operation& op) {
  std::vector<Parameter> parameters;
  tokens_.expect("(");
  tokens_.list_until(")", [&] {
    const Token name = tokens_.expect(TokenKind::kValue, "a name");
    tokens_.expect("=");
    op.operands.push_back(read_value());
    parameters.push_back({name, function_.type_of(op.operands.back())});
  });
  return parameters;
}

Attributes BodyReader::read_optional_dictionary() {
  Attributes attributes;
  tokens_.accept("attributes");
  if (tokens_.peek().is("{")) read_dictionary(tokens_, attributes);
  return attributes;
}

Region BodyReader::read_region(std::vector<Parameter> parameters, bool isolated) {
  if (++depth_ > kMaxNesting) throw InputError(tokens_.loc(), "regions nest more than {} deep", kMaxNesting);
  tokens_.expect("{");
  if (tokens_.peek().kind == TokenKind::kLabel) {
    tokens_.take();
    if (tokens_.peek().is("(")) parameters = read_parameters();
    tokens_.expect(":");
  }
  decltype(visible_) hidden;
  if (isolated) hidden.swap(visible_);
  const size_t outer = defined_.size();
  Region region;
  for (const Parameter& parameter : parameters) {
    region.arguments.push_back(function_.add_value(parameter.type, std::string(parameter.name.text)));
    if (!parameter.name.text.empty()) define(parameter.name, {region.arguments.back()});
  }
  while (!tokens_.accept("}")) read_operation(region);
  for (; defined_.size() > outer; defined_.pop_back()) visible_.erase(defined_.back());
  if (isolated) hidden.swap(visible_);
  --depth_;
  return region;
}

std::vector<BodyReader::ResultName> BodyReader::read_result_names() {
  std::vector<ResultName> names;
  if (tokens_.peek().kind != TokenKind::kValue) return names;
  tokens_.list_until("=", [&] {
    names.push_back({tokens_.expect(TokenKind::kValue, "a result name")});
    if (!tokens_.accept(":")) return;
    names.back().count = parse_number<uint16_t>(tokens_.peek().text).value_or(0);
    if (names.back().count == 0) tokens_.unexpected("a number of results");
    tokens_.take();
  });
  return names;
}

/// A few instructions print their attributes after the types.
void BodyReader::read_trailing_dictionary(Operation& op) {
  if (!tokens_.peek().is("{")) return;
  for (const Attribute& attribute : read_optional_dictionary()) fit_attribute(attribute, op.form);
}

void BodyReader::read_operation(Region& region) {
  const std::vector<ResultName> names = read_result_names();
  if (tokens_.peek().kind != TokenKind::kWord && tokens_.peek().kind != TokenKind::kString)
    tokens_.unexpected("an operation");
  const Token name = tokens_.take();
  Operation op = make_op(canonical_name(name.text, {}), tokens_.loc(name));
  const size_t first_literal = region.ops.size();
  std::vector<Type> results;
  if (name.kind == TokenKind::kString) {
    results = read_generic(name.text, op, region);
  } else {
    results =
        op.info().role == Role::kStructure ? read_structure(op) : read_instruction(name.text, op, region);
    if (op.info().role != Role::kStructure) read_trailing_dictionary(op);
  }
  op.form.loc = locations_.read().value_or(op.form.loc);
  for (size_t at = first_literal; at < region.ops.size(); ++at) region.ops[at].form.loc = op.form.loc;
  add_implicit_yields(op);

  size_t named = 0;
  for (const ResultName& result : names) named += result.count;
  if (named != 0 && named != results.size()) {
    throw InputError(op.form.loc, "{}: {} result{} named, but there {} {}{}", op.info().name, named,
                     named == 1 ? " is" : "s are", results.size() == 1 ? "is" : "are", results.size(),
                     results.empty() && !op.info().syntax.results.empty()
                         ? "; give the types, as in `: ... -> TYPE`"
                         : "");
  }
  for (const Type& type : results) op.results.push_back(function_.add_value(type));
  named = 0;
  for (const ResultName& result : names) {
    define(result.name, {op.results[named], result.count});
    for (size_t i = 0; i < result.count; ++i) function_.values[op.results[named++]].name = result.name.text;
  }
  verify(op, function_);
  if (std::exchange(marked_vector_loop_, false) && op.results.empty()) {
    Operation scope = make_op("pto.vecscope", op.form.loc);
    scope.regions.emplace_back().ops.push_back(std::move(op));
    op = std::move(scope);
  }
  region.ops.push_back(std::move(op));
}

/// The compiler's type lists leave out some operands and reorder others, so each listed type needs only
/// to be that of a different one.
void BodyReader::require_listed(const Operation& op, std::vector<Type> actual,
                                const std::vector<Type>& listed) const {
  for (const Type& type : listed) {
    const auto match = std::find(actual.begin(), actual.end(), type);
    if (match != actual.end()) {
      actual.erase(match);
      continue;
    }
    std::vector<std::string> described;
    for (const ValueId operand : op.operands)
      described.push_back(
          fmt::format("%{} is {}", function_.values[operand].name, to_string(function_.type_of(operand))));
    throw InputError(op.form.loc, "{}: the type list has {}, but {}", op.info().name, to_string(type),
                     described.empty() ? "there is no operand" : join(described));
  }
}

std::vector<Type> BodyReader::read_generic(std::string_view name, Operation& op, Region& region) {
  Statement statement;
  const std::vector<ValueId> operands = read_parenthesized_values();
  if (tokens_.accept("<")) {
    read_dictionary(tokens_, statement.attributes);
    tokens_.expect(">");
  }
  if (tokens_.accept("("))
    tokens_.list_until(")", [&] { op.regions.push_back(read_region({}, name == "pto.strict_vecscope")); });
  if (tokens_.peek().is("{")) read_dictionary(tokens_, statement.attributes);
  tokens_.expect(":");
  const FunctionType type = read_function_type(tokens_);
  op.form.info = &op_named(canonical_name(name, statement.attributes));
  op.operands = operands;
  require_listed(op, function_.types_of(operands), type.inputs);
  if (op.info().role != Role::kStructure) {
    for (const ValueId value : std::exchange(op.operands, {})) statement.operands.push_back({value});
    regroup_generic(statement, op.form);
    fit_statement(std::move(statement), op, function_, region);
    return type.results;
  }
  marked_vector_loop_ = find_attribute(statement.attributes, kVectorLoopMark) != nullptr;
  if (!op.is(Structure::kConstant) && !op.is(Structure::kCall)) return type.results;
  const char* needed = op.is(Structure::kCall) ? "callee" : "value";
  const Attribute* attribute = find_attribute(statement.attributes, needed);
  if (attribute == nullptr)
    throw InputError(op.form.loc, "{} needs the attribute '{}'", op.info().name, needed);
  if (op.is(Structure::kCall)) {
    op.callee = attribute->value.text;
    return type.results;
  }
  const size_t end = tokens_.position();
  tokens_.rewind(attribute->position);
  require_listed(op, read_constant(op), type.results);
  tokens_.rewind(end);
  return type.results;
}

/// Statements have no terminator. `expects_item` says whether a value here would be an operand, and not
/// the result of the next statement.
bool BodyReader::continues_statement(const OpInfo& info, bool expects_item) const {
  const Token& token = tokens_.peek();
  if (token.is("{") || token.is("[")) return true;
  if (token.kind == TokenKind::kWord && info.syntax.has_group(token.text)) return true;
  const bool takes_value = !info.syntax.operands.empty() && !info.syntax.operands.front().optional;
  switch (token.kind) {
    case TokenKind::kValue:
      return expects_item && (takes_value || (tokens_.on_same_line() && !info.syntax.operands.empty()));
    case TokenKind::kString: return !tokens_.peek(1).is("(");
    case TokenKind::kWord:
      return tokens_.on_same_line() && !token.is("loc") && find_op(canonical_name(token.text, {})) == nullptr;
    case TokenKind::kPunctuation: return token.is("<") || token.is("(");
    default: return token.kind == TokenKind::kAttribute || token.kind == TokenKind::kNumber;
  }
}

void BodyReader::read_item(Statement& statement, const Operation& op, Region& region) {
  const Token token = tokens_.peek();
  if (token.kind == TokenKind::kValue) return statement.operands.push_back({read_value()});
  if (token.is("{")) return read_dictionary(tokens_, statement.attributes);
  if (token.kind == TokenKind::kNumber) {
    const std::optional<uint64_t> bits = scalar_bits(token.text, DType::kI64);
    if (!bits) tokens_.unexpected("an integer or a value");
    tokens_.take();
    region.ops.push_back(make_constant(function_, Type::scalar(DType::kI64), *bits, op.form.loc));
    return statement.operands.push_back({region.ops.back().results[0]});
  }
  const bool call = token.kind == TokenKind::kWord && tokens_.peek(1).is("(");
  if (call || token.is("[") || token.is("(")) {
    if (++depth_ > kMaxNesting)
      throw InputError(tokens_.loc(), "brackets nest more than {} deep", kMaxNesting);
    const size_t first = statement.operands.size();
    if (call) tokens_.take();
    tokens_.list_until(tokens_.take().is("[") ? "]" : ")", [&] { read_item(statement, op, region); });
    for (size_t i = first; call && i < statement.operands.size(); ++i)
      statement.operands[i] = {statement.operands[i].value, token.text, i == first};
    --depth_;
    return;
  }
  const bool named = token.kind == TokenKind::kWord && tokens_.peek(1).is("=");
  if (named) tokens_.rewind(tokens_.position() + 2);
  statement.attributes.push_back(read_attribute(tokens_));
  if (named || token.is("overflow") || token.is("fastmath")) statement.attributes.back().name = token.text;
}

/// `ins("format", %value : type)`.
void BodyReader::read_print(Operation& op) {
  tokens_.expect("ins");
  tokens_.expect("(");
  set_print_format(op.form, tokens_.expect(TokenKind::kString, "a format").text);
  tokens_.expect(",");
  op.operands = {read_value()};
  op.form.slots = {0};
  tokens_.expect(":");
  require_listed(op, function_.types_of(op.operands), {read_type(tokens_)});
  tokens_.expect(")");
}

std::vector<Type> BodyReader::read_instruction(std::string_view name, Operation& op, Region& region) {
  if (name == kPrintOp) {
    read_print(op);
    return {};
  }
  Statement statement;
  for (bool comma = false; comma || continues_statement(op.info(), statement.operands.empty());
       comma = tokens_.accept(",")) {
    read_item(statement, op, region);
  }
  op.form.info = &op_named(canonical_name(name, statement.attributes));
  fit_statement(std::move(statement), op, function_, region);
  std::vector<Type> operands = function_.types_of(op.operands);
  std::vector<Type> results = infer_results(op.form, operands);
  if (!tokens_.accept(":")) return tokens_.accept("->") ? read_types(tokens_) : results;
  std::vector<Type> listed = tokens_.peek().is("(") ? read_result_types(tokens_) : read_types(tokens_);
  if (tokens_.accept("->") || tokens_.accept("to")) {
    results = tokens_.peek().is("(") ? read_result_types(tokens_) : read_types(tokens_);
  } else if (operands.empty()) {
    return listed;
  } else {
    operands.insert(operands.end(), results.begin(), results.end());
  }
  require_listed(op, operands, listed);
  return results;
}

std::vector<Type> BodyReader::read_constant(Operation& op) {
  read_optional_dictionary();
  const Token literal = tokens_.peek();
  const bool boolean = literal.is("true") || literal.is("false");
  if (literal.is("dense")) refuse_builtin_vector(tokens_.loc());
  if (!boolean && literal.kind != TokenKind::kNumber) tokens_.unexpected("a number");
  tokens_.take();
  const Type type =
      tokens_.accept(":") ? read_type(tokens_) : Type::scalar(boolean ? DType::kBool : DType::kI64);
  const std::optional<uint64_t> bits = scalar_bits(literal.text, type.element);
  if (!bits)
    throw InputError(tokens_.loc(literal), "{} is not a value of type {}", printable(literal.text),
                     to_string(type));
  op.form.attrs[0] = static_cast<int64_t>(*bits);
  op.form.type = type.element;
  return {type};
}

std::vector<Type> BodyReader::read_for(Operation& op) {
  const Token counter = tokens_.expect(TokenKind::kValue, "the loop counter");
  for (const std::string_view word : {"=", "to", "step"}) {
    tokens_.expect(word);
    op.operands.push_back(read_value());
  }
  std::vector<Parameter> parameters;
  std::vector<Type> results;
  if (tokens_.accept("iter_args")) {
    parameters = read_bindings(op);
    tokens_.expect("->");
    results = read_result_types(tokens_);
  }
  parameters.insert(parameters.begin(),
                    {counter, tokens_.accept(":") ? read_type(tokens_) : function_.type_of(op.operands[0])});
  op.regions.push_back(read_region(std::move(parameters)));
  marked_vector_loop_ = find_attribute(read_optional_dictionary(), kVectorLoopMark) != nullptr;
  return results;
}

std::vector<Type> BodyReader::read_structure(Operation& op) {
  const auto signature = [&] {
    tokens_.expect(":");
    const FunctionType type = read_function_type(tokens_);
    require_listed(op, function_.types_of(op.operands), type.inputs);
    return type.results;
  };
  std::vector<Type> results;
  switch (op.info().structure) {
    case Structure::kConstant: return read_constant(op);
    case Structure::kFor: return read_for(op);
    case Structure::kIf:
      op.operands = {read_value()};
      if (tokens_.accept("->")) results = read_result_types(tokens_);
      op.regions.push_back(read_region());
      if (tokens_.accept("else")) op.regions.push_back(read_region());
      break;
    case Structure::kWhile: {
      std::vector<Parameter> parameters =
          tokens_.peek().is("(") ? read_bindings(op) : std::vector<Parameter>();
      results = signature();
      op.regions.push_back(read_region(std::move(parameters)));
      tokens_.expect("do");
      op.regions.push_back(read_region());
      break;
    }
    case Structure::kVecScope:
    case Structure::kSection:
      if (tokens_.peek().is("(")) op.operands = read_parenthesized_values();
      op.regions.push_back(read_region({}, op.info().name == "pto.strict_vecscope"));
      read_optional_dictionary();
      return tokens_.peek().is(":") ? signature() : results;
    case Structure::kCall:
      op.callee = tokens_.expect(TokenKind::kSymbol, "a function name").text;
      op.operands = read_parenthesized_values();
      read_optional_dictionary();
      return signature();
    default: {
      if (op.is(Structure::kCondition)) op.operands = read_parenthesized_values();
      read_optional_dictionary();
      const std::vector<ValueId> values = read_values();
      op.operands.insert(op.operands.end(), values.begin(), values.end());
      if (tokens_.accept(":")) require_listed(op, function_.types_of(values), read_types(tokens_));
    }
  }
  read_optional_dictionary();
  return results;
}

}  // namespace aivsim
