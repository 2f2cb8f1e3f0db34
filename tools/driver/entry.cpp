// Chooses a source's kernel, and writes the function of aivsim/native/entry.h that describes it.
#include "tools/driver/command_line.h"
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

struct Candidate {
  const Function* function;
  std::string name;  ///< With its namespaces.
  size_t first;      ///< Of its declaration.
  bool is_template;
};

/// `namespace a::inline namespace b::namespace::` gives `a::b::`.
std::string qualifier_of(const std::string& scope) {
  std::string text;
  for (const Token& token : lex(scope, "").tokens) {
    if (token.kind == Token::Kind::kWord && token.text != "namespace" && token.text != "inline")
      (text += token.text) += "::";
  }
  return text;
}

std::vector<Candidate> kernels_in(const Source& source, const std::vector<Function>& functions,
                                  const std::vector<Declaration>& declarations) {
  std::vector<Candidate> kernels;
  for (const Function& function : functions) {
    if (!function.is_kernel || function.body == Source::kNone) continue;
    if (function.name == Source::kNone)
      source.fail(function.start, "expected the kernel's name and parameters");
    const auto declaration =
        std::find_if(declarations.begin(), declarations.end(),
                     [&](const Declaration& one) { return function.body < one.tokens.end; });
    const size_t first = declaration == declarations.end() ? Source::kNone : declaration->tokens.begin;
    if (first > function.body || source.spelling({first, first + 3}) == "template < >") continue;
    kernels.push_back({&function, qualifier_of(declaration->scope) + std::string(source[function.name]),
                       first, source[first] == "template"});
  }
  return kernels;
}

std::string names_of(const std::vector<Candidate>& kernels) {
  std::string text;
  for (const Candidate& kernel : kernels)
    text += (text.empty() ? "" : ", ") + kernel.name + (kernel.is_template ? "<...>" : "");
  return text;
}

/// With its namespaces. Empty if the unit declares none.
std::string variable_named(const Source& source, const std::vector<Declaration>& declarations,
                           std::string_view name) {
  const auto found = std::find_if(declarations.rbegin(), declarations.rend(),
                                  [&](const Declaration& one) { return source[one.name] == name; });
  return found == declarations.rend() ? "" : "::" + qualifier_of(found->scope) + std::string(name);
}

/// The arguments that aivsim/operator/tiling_key.h has unpacked, in angle brackets.
std::string arguments_from_key(const Source& source, const Candidate& kernel, const std::string& key) {
  if (key.empty())
    source.fail(kernel.function->name,
                "this kernel is a template, but no ASCENDC_TPL_ARGS_DECL gives its arguments");
  const size_t end = source.after_template_arguments(kernel.first + 1);
  if (end == Source::kNone) source.fail(kernel.first, "expected '<' and '>' after 'template'");
  std::string text;
  size_t index = 0;
  for (const Span parameter : source.split({kernel.first + 2, end - 1}, ",")) {
    const std::string value = key + "[" + std::to_string(index++) + "]";
    const Span declarator = source.split(parameter, "=").front();
    text += text.empty() ? "<" : ", ";
    text +=
        source.is_any(parameter.begin, {"class", "typename"})
            ? "::aivsim::tiling::TypeOf<" + value + ">::Type"
        : source[parameter.begin] == "auto"
            ? value
            : "static_cast<" + source.spelling({declarator.begin, declarator.end - 1}) + ">(" + value + ")";
  }
  return text + ">";
}

}  // namespace

std::string entry_point(Source& source, const std::vector<Function>& functions,
                        const std::vector<Declaration>& declarations, const std::string& wanted,
                        bool is_operator) {
  const std::vector<Candidate> all = kernels_in(source, functions, declarations);
  if (all.empty()) throw UsageError("it defines no kernel, which is a __global__ function");
  const size_t bracket = std::min(wanted.find('<'), wanted.size());
  const std::string name = wanted.substr(0, bracket);
  std::vector<Candidate> matches;
  std::copy_if(all.begin(), all.end(), std::back_inserter(matches), [&](const Candidate& kernel) {
    return name.empty() || (is_operator && all.size() == 1) || kernel.name == name ||
           kernel.name.ends_with("::" + name);
  });
  if (matches.empty()) throw UsageError("it has no kernel '" + name + "'; its kernels are " + names_of(all));
  if (matches.size() > 1)
    throw UsageError("it has several kernels, " + names_of(matches) + "; name one as the entry");

  const Candidate& kernel = matches.front();
  if (kernel.is_template && bracket == wanted.size() && !is_operator)
    source.fail(kernel.function->name, "this kernel is a template; give its arguments in the entry, as in '" +
                                           kernel.name + "<float>'");
  // So that it may have the name of a function of the C library, such as abs.
  for (size_t at = kernel.first; at < kernel.function->name; ++at) {
    if (source[at] == "extern" && source[at + 1].starts_with('"')) source.erase({at, at + 2});
  }
  std::string parameters;
  for (const std::string_view parameter : parameter_names(source, *kernel.function))
    parameters += string_literal(parameter) + ",";
  const std::string shown = kernel.name + wanted.substr(bracket);
  std::string expression = shown;
  std::string check;
  if (is_operator && kernel.is_template) {
    const std::string key = variable_named(source, declarations, "aivsim_key_arguments");
    const std::string selected = variable_named(source, declarations, "aivsim_key_is_selected");
    expression += arguments_from_key(source, kernel, key);
    check = "static_assert(!" + key + ".is_malformed() && " +
            (selected.empty() ? "true" : selected + "(" + key + ")") + ", " + string_literal(kUnselectedKey) +
            "); ";
  }
  const Place place = source.place(kernel.function->name);
  return "\n# " + std::to_string(place.line) + " " + string_literal(source.file(place)) + "\n" + check +
         "extern \"C\" void aivsim_entry(::aivsim::native::Entry& entry) { entry = "
         "::aivsim::native::entry_of<" +
         (kernel.function->is_simt ? "true" : "false") + ">(::" + expression + ", " + string_literal(shown) +
         ", {" + parameters + "}); }\n";
}

}  // namespace aivsim::driver
