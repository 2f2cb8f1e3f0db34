// Modules and function headers.
#include "isa/text/reader.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/ir/verify.h"
#include "isa/text/body_reader.h"

namespace aivsim {
namespace {

bool has_any(const Attributes& attributes, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return find_attribute(attributes, name) != nullptr; });
}

/// Why code under these attributes is not for this simulator; `inherited` if nothing here says so.
std::string why_unsupported(const Attributes& attributes, const std::string& inherited) {
  const Attribute* kind = find_attribute(attributes, "pto.kernel_kind");
  if (kind != nullptr && kind->value.text == "cube")
    return "it is for the cube (matrix) unit, which is not supported";
  if (has_any(attributes, {"pto.simt_entry"})) return "it is for SIMT mode, which is not supported";
  const Attribute* target = find_attribute(attributes, "pto.target_arch");
  if (target != nullptr && target->value.text != "a5") {
    return fmt::format("its target is '{}', and only a5 (Ascend 950) is supported, not the older A2/A3 cores",
                       printable(target->value.text));
  }
  return inherited;
}

class ModuleReader {
 public:
  ModuleReader(std::string_view text, std::string_view file) : tokens_(text, file), locations_(tokens_) {
    program_.file = intern(file);
  }

  Program read() {
    while (tokens_.peek().kind != TokenKind::kEnd) read_item({}, 0);
    verify_calls(program_);
    return std::move(program_);
  }

 private:
  void read_item(const std::string& unsupported, size_t depth) {
    if (depth > kMaxNesting) throw InputError(tokens_.loc(), "modules nest more than {} deep", kMaxNesting);
    const Token& token = tokens_.peek();
    const bool generic = token.kind == TokenKind::kString;
    if ((token.kind == TokenKind::kAttribute || token.kind == TokenKind::kType) && tokens_.peek(1).is("=")) {
      tokens_.rewind(tokens_.position() + 2);
      if (token.kind == TokenKind::kType) return tokens_.define_alias(token, read_type(tokens_));
      read_attribute(tokens_);
      if (tokens_.accept(":")) read_attribute(tokens_);
      return;
    }
    const bool is_module = token.text == "module" || token.text == "builtin.module";
    if (!is_module && token.text != "func.func") tokens_.unexpected("a module or func.func");
    Function function;
    function.loc = tokens_.loc(tokens_.take());
    Attributes attributes;
    // The generic form has some attributes after the body, so it is read in two passes.
    const size_t generic_body = generic ? read_generic_frame(attributes) : 0;
    const size_t generic_end = tokens_.position();
    if (generic) tokens_.rewind(generic_body);
    if (is_module) {
      if (tokens_.peek().kind == TokenKind::kSymbol) tokens_.take();
      if (tokens_.accept("attributes")) read_dictionary(tokens_, attributes);
      tokens_.expect("{");
      if (tokens_.peek().kind == TokenKind::kLabel) tokens_.rewind(tokens_.position() + 2);
      const std::string inner = why_unsupported(attributes, unsupported);
      while (!tokens_.accept("}")) read_item(inner, depth + 1);
    } else {
      read_function(function, generic, attributes, unsupported);
    }
    if (generic) tokens_.rewind(generic_end);
    function.loc = locations_.read().value_or(function.loc);
    if (!is_module) add(std::move(function));
  }

  /// Reads all of a generic module or function but its body, and returns where that starts.
  size_t read_generic_frame(Attributes& attributes) {
    tokens_.expect("(");
    tokens_.expect(")");
    if (tokens_.accept("<")) {
      read_dictionary(tokens_, attributes);
      tokens_.expect(">");
    }
    tokens_.expect("(");
    const size_t body = tokens_.position();
    tokens_.skip_balanced();
    tokens_.expect(")");
    if (tokens_.peek().is("{")) read_dictionary(tokens_, attributes);
    tokens_.expect(":");
    read_function_type(tokens_);
    return body;
  }

  std::vector<BodyReader::Parameter> read_generic_header(Function& function, const Attributes& attributes) {
    const Attribute* name = find_attribute(attributes, "sym_name");
    const Attribute* type = find_attribute(attributes, "function_type");
    const Attribute* visibility = find_attribute(attributes, "sym_visibility");
    if (name == nullptr || type == nullptr)
      throw InputError(function.loc, "func.func needs sym_name and function_type");
    function.name = name->value.text;
    function.is_private = visibility != nullptr && visibility->value.text == "private";
    const size_t body = tokens_.position();
    tokens_.rewind(type->position);
    const FunctionType signature = read_function_type(tokens_);
    tokens_.rewind(body);
    function.result_types = signature.results;
    std::vector<BodyReader::Parameter> parameters;
    for (const Type& input : signature.inputs) parameters.push_back({{}, input});
    return parameters;
  }

  void read_function(Function& function, bool generic, Attributes& attributes,
                     const std::string& unsupported) {
    BodyReader body(tokens_, locations_, function);
    std::vector<BodyReader::Parameter> parameters;
    if (generic) {
      parameters = read_generic_header(function, attributes);
    } else {
      function.is_private = tokens_.accept("private");
      tokens_.accept("public");
      function.name = tokens_.expect(TokenKind::kSymbol, "a function name").text;
      parameters = body.read_parameters();
      if (tokens_.accept("->")) function.result_types = read_result_types(tokens_);
      if (tokens_.accept("attributes")) read_dictionary(tokens_, attributes);
    }
    function.marked_entry = has_any(attributes, {"pto.aicore", "pto.kernel", "pto.entry", "hacc.entry"});
    function.unsupported = why_unsupported(attributes, unsupported);
    if (!tokens_.peek().is("{") || (generic && tokens_.peek(1).is("}")))
      function.unsupported = "it is only declared";
    if (function.unsupported.empty()) {
      function.body = body.read_region(std::move(parameters));
    } else {
      for (const BodyReader::Parameter& parameter : parameters)
        function.body.arguments.push_back(function.add_value(parameter.type));
      if (tokens_.peek().is("{")) tokens_.skip_balanced();
    }
  }

  /// A kernel for both units has one function of its name in each module, and ours is the one to keep.
  void add(Function function) {
    const auto [place, is_new] = places_.emplace(function.name, program_.functions.size());
    if (is_new) return program_.functions.push_back(std::move(function));
    Function* const twin = &program_.functions[place->second];
    if (!function.unsupported.empty()) return;
    if (twin->unsupported.empty())
      throw InputError(function.loc, "@{} is already defined on line {}", printable(function.name),
                       twin->loc.line);
    *twin = std::move(function);
  }

  Tokens tokens_;
  Locations locations_;
  Program program_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace

Program read_program(std::string_view text, std::string_view file) {
  Program program = ModuleReader(text, file).read();
  const auto sources = std::make_shared<Sources>();
  sources->files[std::string(file)].text = std::make_shared<const std::string>(text);
  program.sources = sources;
  return program;
}

}  // namespace aivsim
