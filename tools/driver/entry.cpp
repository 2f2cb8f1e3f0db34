// Chooses a source's kernel, and writes the function of aivsim/native/entry.h that describes it.
#include "tools/driver/command_line.h"
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

struct Candidate {
  const Function* function;
  std::string name;  ///< With its namespaces.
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
    const auto declaration =
        std::find_if(declarations.begin(), declarations.end(),
                     [&](const Declaration& one) { return function.body < one.tokens.end; });
    const size_t first = declaration == declarations.end() ? Source::kNone : declaration->tokens.begin;
    if (first > function.body || source.spelling({first, first + 3}) == "template < >") continue;
    kernels.push_back({&function, qualifier_of(declaration->scope) + std::string(source[function.name]),
                       source[first] == "template"});
  }
  return kernels;
}

std::string names_of(const std::vector<Candidate>& kernels) {
  std::string text;
  for (const Candidate& kernel : kernels)
    text += (text.empty() ? "" : ", ") + kernel.name + (kernel.is_template ? "<...>" : "");
  return text;
}

}  // namespace

std::string entry_point(const Source& source, const std::vector<Function>& functions,
                        const std::vector<Declaration>& declarations, const std::string& wanted) {
  const std::vector<Candidate> all = kernels_in(source, functions, declarations);
  if (all.empty()) throw UsageError("it defines no kernel, which is a __global__ function");
  const size_t bracket = std::min(wanted.find('<'), wanted.size());
  const std::string name = wanted.substr(0, bracket);
  std::vector<Candidate> matches;
  std::copy_if(all.begin(), all.end(), std::back_inserter(matches), [&](const Candidate& kernel) {
    return name.empty() || kernel.name == name || kernel.name.ends_with("::" + name);
  });
  if (matches.empty()) throw UsageError("it has no kernel '" + name + "'; its kernels are " + names_of(all));
  if (matches.size() > 1)
    throw UsageError("it has several kernels, " + names_of(matches) + "; name one as the entry");

  const Candidate& kernel = matches.front();
  if (kernel.is_template && bracket == wanted.size())
    source.fail(kernel.function->name, "this kernel is a template; give its arguments in the entry, as in '" +
                                           kernel.name + "<float>'");
  std::string parameters;
  for (const std::string_view parameter : parameter_names(source, *kernel.function))
    parameters += string_literal(parameter) + ",";
  const std::string expression = kernel.name + wanted.substr(bracket);
  const Place place = source.place(kernel.function->name);
  return "\n# " + std::to_string(place.line) + " " + string_literal(source.file(place)) +
         "\nextern \"C\" void aivsim_entry(::aivsim::native::Entry& entry) { entry = "
         "::aivsim::native::entry_of(::" +
         expression + ", " + string_literal(expression) + ", {" + parameters + "}); }\n";
}

}  // namespace aivsim::driver
