#include "isa/ops/scalar/print.h"

#include <algorithm>
#include <mutex>

#include <fmt/printf.h>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/context.h"

namespace aivsim {
namespace {

struct Formats {
  std::mutex mutex;
  std::vector<std::string> texts;
};

Formats& formats() {
  static Formats all;
  return all;
}

/// A lone `%` at its end says that the next print goes on in the same line.
bool leaves_line_open(std::string_view format) {
  return (format.size() - (format.find_last_not_of('%') + 1)) % 2 == 1;
}

std::string formatted(const Form& form, uint64_t bits) {
  std::string format = unescaped(print_format(form));
  if (leaves_line_open(format)) format.pop_back();
  while (format.ends_with('\n')) format.pop_back();
  if (is_float(form.type)) return fmt::sprintf(format, to_double(bits, form.type));
  return form.width == 8 ? fmt::sprintf(format, static_cast<int64_t>(bits))
                         : fmt::sprintf(format, static_cast<int32_t>(bits));
}

std::string check_format(const Form& form, const Signature& /*types*/) {
  if (form.attrs[0] == kAbsent) return "needs its format";
  const std::string format = unescaped(print_format(form));
  for (size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 1)) {
    const std::string sizes = format.substr(at, format.find_first_not_of("0123456789.+-# *$", at + 1) - at);
    for (const std::string& number : split(sizes, "%.+-# ")) {
      if (!parse_number<uint8_t>(number)) return "a width or precision must be a number up to 255";
    }
  }
  try {
    formatted(form, 0);
  } catch (const fmt::format_error&) {
    return fmt::format("'{}' is not a printf format for one {}", printable(format), name_of(form.type));
  }
  return {};
}

}  // namespace

void set_print_format(Form& form, std::string_view format) {
  Formats& all = formats();
  const std::lock_guard lock(all.mutex);
  form.attrs[0] = std::find(all.texts.begin(), all.texts.end(), format) - all.texts.begin();
  if (static_cast<size_t>(form.attrs[0]) == all.texts.size()) all.texts.emplace_back(format);
}

std::string print_format(const Form& form) {
  const std::lock_guard lock(formats().mutex);
  return formats().texts.at(form.attrs[0]);
}

OpInfo print_op() {
  return {.name = std::string(kPrintOp),
          .syntax = "%value:N",
          .role = Role::kControl,
          .types = sets::kNumbers | set_of(DType::kBool, DType::kF64),
          .summary =
              "Written `ins(\"format\", %value : type)`; reports the value in a printf format. A lone % at "
              "its end leaves the line open",
          .exec =
              [](Context& x) {
                x.environment->warn(leaves_line_open(print_format(x.form())) ? kOpenPrintKind : kPrintKind,
                                    *x.inst, printable_up_to(kLongestPrint, formatted(x.form(), x.s(0))));
              },
          .check = check_format};
}

}  // namespace aivsim
