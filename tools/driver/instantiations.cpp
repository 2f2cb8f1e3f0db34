// g++ finds an explicit instantiation ambiguous between templates that a call can tell apart:
//
//     template <int N, class T> void run(T x);    template <int N> void run(float x);    template void
//     run<1>(float);
//
// So it becomes a call, and the templates are marked to keep each of their instances.
#include <map>

#include "tools/driver/passes.h"

namespace aivsim::driver {

void instantiate_by_calls(Source& source, const std::vector<Declaration>& declarations) {
  std::map<std::string, std::vector<const Declaration*>> templates;
  std::map<std::string, std::vector<const Declaration*>> instantiations;
  for (const Declaration& one : declarations) {
    const size_t first = one.tokens.begin;
    if (one.kind != Declaration::Kind::kFunction || source[first] != "template" || !one.owners.empty())
      continue;
    const std::string name = one.scope + std::string(source[one.name]);
    if (source[first + 1] != "<" && source[one.name + 1] == "<") instantiations[name].push_back(&one);
    if (source[first + 1] == "<" && source[first + 2] != ">" && one.body != Source::kNone &&
        source.after_template_arguments(first + 1) != Source::kNone)
      templates[name].push_back(&one);
  }
  for (const auto& [name, all] : instantiations) {
    if (templates[name].size() < 2) continue;
    for (const Declaration* one : templates[name])
      source.insert_before(source.after_template_arguments(one->tokens.begin + 1), " __attribute__((used)) ");
    for (const Declaration* one : all) {
      const std::string text =
          "[[maybe_unused]] static const auto aivsim_instance" + std::to_string(one->name) +
          " = []<class... A>(void (*)(A...)) { return +[](A... a) { (void)" +
          source.spelling({one->name, one->parameters}) +
          "(static_cast<A&&>(a)...); }; }(static_cast<void (*)" +
          source.spelling({one->parameters, source.next(one->parameters)}) + ">(nullptr));";
      source.erase(one->tokens);
      source.replace(one->tokens.begin, text);
    }
  }
}

}  // namespace aivsim::driver
