// Rewrites `kernel<<<blocks, ub, stream>>>(arguments)` as aivsim/native/launch.h shows.
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

constexpr size_t kMostValues = 4;

bool is_name(const Source& source, size_t at) {
  return source.is_word(at) && !source.is_any(at, {"return", "else", "do", "if", "for", "while", "switch"});
}

/// The `<` that pairs with this `>`.
size_t start_of_template_arguments(const Source& source, size_t closer) {
  size_t depth = 0;
  for (size_t at = closer; at < source.size() && source[at] != ";" && !source.opens(at); --at) {
    if (source.closes(at)) at = source.partner(at);
    if (source[at] == ">") ++depth;
    if (source[at] == "<" && source.is_word(at - 1) && --depth == 0) return at;
  }
  source.fail(closer, "the kernel's template arguments have no '<'");
}

struct Kernel {
  Span expression;
  /// Its last name, unless it is in brackets.
  size_t name = Source::kNone;
};

/// Reads back from the `<<<` over a name with its scopes, or over an expression that gives a pointer.
Kernel kernel_before(const Source& source, size_t launch) {
  Kernel kernel{{launch, launch}};
  size_t& begin = kernel.expression.begin;
  for (;;) {
    while (source[begin - 1] == "]") begin = source.partner(begin - 1);
    if (source[begin - 1] == ")" && source[source.partner(begin - 1) - 1] != "constexpr" &&
        !source.is_any(source.partner(begin - 1) - 1, {"if", "for", "while", "switch"}) &&
        source[begin] != "::") {
      begin = source.partner(begin - 1);
      if (!is_name(source, begin - 1)) return kernel;
    }
    if (source[begin - 1] == ">") begin = start_of_template_arguments(source, begin - 1);
    if (!is_name(source, begin - 1)) break;
    --begin;
    if (kernel.name == Source::kNone) kernel.name = begin;
    if (source[begin - 1] == "template") --begin;
    if (!source.is_any(begin - 1, {"::", ".", "->"})) break;
    --begin;
  }
  if (kernel.expression.empty()) source.fail(launch, "expected a kernel's name before '<<<'");
  return kernel;
}

/// The first of the `>>>` that is followed by the arguments.
size_t end_of_configuration(const Source& source, size_t launch) {
  for (size_t at = launch + 2; !source.closes(at) && source[at] != ";"; at = source.next(at)) {
    if (source[at] == ">" && source[at + 1] == ">" && source[at + 2] == ">" && source[at + 3] == "(")
      return at;
  }
  source.fail(launch, "expected '>>>' and the kernel's arguments after '<<<'");
}

std::vector<Span> list_in(const Source& source, size_t opener) {
  return source.inside(opener).empty() ? std::vector<Span>{} : source.split(source.inside(opener), ",");
}

/// Without their default values. Of overloads, the last one before the launch that has `count` is preferred.
std::vector<Span> parameters_of(const Source& source, const Kernel& kernel, size_t count,
                                const std::vector<Function>& functions) {
  std::vector<Span> best;
  for (const Function& function : functions) {
    if (!function.is_kernel || function.name >= kernel.name || source[function.name] != source[kernel.name])
      continue;
    std::vector<Span> parameters = list_in(source, function.parameters);
    if (parameters.size() == count || (best.size() != count && parameters.size() > count))
      best = std::move(parameters);
  }
  for (Span& parameter : best) parameter = source.split(parameter, "=").front();
  return best;
}

/// Empty if it has none, or is a pack.
std::string_view name_of(const Source& source, Span parameter) {
  const size_t last = parameter.end - 1;
  const bool is_named =
      parameter.size() > 1 && source.is_word(last) &&
      !source.is_any(last - 1, {"::", "...", "const", "struct"}) &&
      !source.is_any(last, {"const", "int", "long", "short", "char", "__restrict", "__restrict__"});
  return is_named ? source[last] : "";
}

}  // namespace

std::vector<size_t> thread_launches(const Source& source) {
  std::vector<size_t> offsets;
  for (size_t at = 0; at < source.size(); ++at) {
    if (starts_launch(source[at - 1], source[at], source[at + 1]) &&
        source.split({at + 2, end_of_configuration(source, at)}, ",").size() == kMostValues)
      offsets.push_back(source[at].data() - source.text().data());
  }
  return offsets;
}

std::vector<std::string_view> parameter_names(const Source& source, const Function& function) {
  std::vector<std::string_view> names;
  for (const Span parameter : list_in(source, function.parameters))
    names.push_back(name_of(source, source.split(parameter, "=").front()));
  return names;
}

void rewrite_launch(Source& source, size_t at, const std::vector<Function>& functions) {
  const Kernel kernel = kernel_before(source, at);
  const size_t closer = end_of_configuration(source, at);
  const std::vector<Span> configuration = source.split({at + 2, closer}, ",");
  const auto declared = std::find_if(functions.begin(), functions.end(), [&](const Function& function) {
    return function.is_kernel && source[function.name] == source[kernel.name];
  });
  const bool is_simt = declared != functions.end() ? declared->is_simt : configuration.size() == kMostValues;
  if (configuration.front().empty() || configuration.back().empty() ||
      (is_simt ? configuration.size() < 2 || configuration.size() > kMostValues
               : configuration.size() >= kMostValues)) {
    source.fail(
        at, is_simt
                ? "a SIMT kernel's launch takes <<<blocks, threads, UB bytes, stream>>>, or the first two or "
                  "three"
                : "a launch takes <<<blocks>>>, <<<blocks, UB bytes>>> or <<<blocks, UB bytes, stream>>>");
  }

  const size_t opener = closer + 3;
  const std::vector<Span> arguments = list_in(source, opener);
  const std::vector<Span> parameters = parameters_of(source, kernel, arguments.size(), functions);
  std::string names;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Span argument = arguments[i];
    const Span parameter = i < parameters.size() ? parameters[i] : Span{};
    const bool is_pack = source[argument.end - 1] == "...";
    for (size_t j = i; j < (is_pack ? std::max(parameters.size(), i + 1) : i + 1); ++j) {
      const std::string_view name = j < parameters.size() ? name_of(source, parameters[j]) : "";
      names += (j == 0 ? "" : ", ") + string_literal(name.empty() ? source.spelling(argument) : name);
    }
    // A copy of a null pointer constant would be only a number.
    if (argument.size() == 1 && source.is_any(argument.begin, {"0", "__null"}) &&
        (source[argument.begin] == "__null" || source.split(parameter, "*").size() > 1))
      source.replace(argument.begin, "nullptr");
  }

  const std::string callee = source.spelling(kernel.expression);
  source.erase({kernel.expression.begin, at + 2});
  source.replace(at, (is_simt ? " ::aivsim::native::ThreadLaunch(" : " ::aivsim::native::Launch(") +
                         string_literal(callee) + ", {" + names + "},");
  source.erase({closer, opener});
  source.replace(closer, ")");
  source.insert_after(opener, "[=](auto&... aivsim_arguments) { " + callee + "(aivsim_arguments...); }" +
                                  (arguments.empty() ? "" : ", "));
}

}  // namespace aivsim::driver
