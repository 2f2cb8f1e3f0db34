// The text of pto.print. A Form holds only numbers, so it keeps the text's number in `attrs[0]`.
#pragma once

#include <string_view>

#include "isa/ops/op_info.h"

namespace aivsim {

inline constexpr std::string_view kPrintOp = "pto.print";
/// The Diagnostic::kind of what a kernel prints.
inline constexpr const char* kPrintKind = "print";
/// Given to Environment::warn() for the start of a line.
inline constexpr const char* kOpenPrintKind = "open-print";
/// In bytes. A line that is still open there is ended.
inline constexpr size_t kLongestPrint = 16384;

/// `format` is as the source has it between the quotes.
void set_print_format(Form& form, std::string_view format);
std::string print_format(const Form& form);
OpInfo print_op();

}  // namespace aivsim
