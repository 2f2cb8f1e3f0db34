#include "aivsim/builtins/format.h"

#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

namespace aivsim::builtins {
namespace {

template <class T>
std::string printed(const std::string& specification, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)), ' ');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

/// `options` are the flags, width and precision, after a %.
std::string converted(const std::string& options, char conversion, const Printable& value) {
  const auto is_one_of = [&](std::string_view choices) { return choices.find(conversion) != choices.npos; };
  const uint64_t whole = is_float(value.type)
                             ? convert(value.bits, value.type, DType::kI64, {Rounding::kZero, true})
                             : extend(value.bits, value.type);
  if (is_one_of("di")) return printed(options + "lld", static_cast<long long>(whole));
  if (is_one_of("uxXo")) {
    const uint64_t unsigned_whole = bits_of(value.type) == 64 ? whole : static_cast<uint32_t>(whole);
    return printed(options + "ll" + conversion, static_cast<unsigned long long>(unsigned_whole));
  }
  if (is_one_of("fFeEgGaA")) return printed(options + conversion, to_double(value.bits, value.type));
  if (conversion == 'c') return printed(options + 'c', static_cast<int>(whole));
  if (conversion == 'p') return printed(options + 's', fmt::format("{:#x}", whole).c_str());
  if (conversion != 's' || !value.is_pointer || value.bits == 0) return options + conversion;
  return printed(options + 's', from_bit_pattern<const char*>(value.bits));
}

}  // namespace

std::string formatted(const char* format, std::initializer_list<Printable> arguments) {
  std::string text;
  const Printable* argument = arguments.begin();
  for (const char* at = format; *at != 0; ++at) {
    if (*at != '%') {
      text += *at;
      continue;
    }
    std::string options = "%";
    for (++at; *at != 0 && std::strchr("0123456789.+-# *hlLjzt", *at) != nullptr; ++at) {
      if (*at == '*' && argument != arguments.end()) options += converted("%", 'd', *argument++);
      if (std::strchr("*hlLjzt", *at) == nullptr) options += *at;
    }
    if (*at == 0) return text + options;
    text += *at == '%'                    ? "%"
            : argument == arguments.end() ? options + *at
                                          : converted(options, *at, *argument++);
  }
  return text;
}

void fail_assertion(const char* file, int line, const char* condition, const std::string& message) {
  std::string text = fmt::format("assert({}) failed", condition);
  if (!message.empty()) text += ": " + message.substr(0, message.find_last_not_of('\n') + 1);
  if (in_kernel()) fault("trap", text);
  fmt::print(stderr, "{}:{}: {}\n", file, line, text);
  std::abort();
}

}  // namespace aivsim::builtins
