// Checks operations against the instruction table. Every failure is an InputError at the operation.
#pragma once

#include "isa/ir/program.h"

namespace aivsim {

/// The types of an instruction's results, where its operands decide them all; otherwise empty.
std::vector<Type> infer_results(const Form& form, const std::vector<Type>& operands);

/// Checks one instruction or structure operation, and completes its Form: types, widths, default attributes.
void verify(Operation& op, const Function& function);

/// Checks what spans operations: each function's return, and each call.
void verify_calls(const Program& program);

}  // namespace aivsim
