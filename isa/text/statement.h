// An instruction as it was written, and how that becomes a Form.
#pragma once

#include "isa/ir/program.h"
#include "isa/text/terms.h"

namespace aivsim {

struct WrittenOperand {
  ValueId value = 0;
  std::string_view group{};
  bool opens_group = false;
};

struct Statement {
  std::vector<WrittenOperand> operands;
  /// Those written in place have no name.
  Attributes attributes;
};

/// The table's name for an operation that the compiler also knows by another.
std::string_view canonical_name(std::string_view name, const Attributes& attributes);

/// Puts the flat operands of the generic form in the order and groups of the custom form.
void regroup_generic(Statement& statement, const Form& form);

/// Sets the attribute of that name, or the first free one that takes its value. Unknown names are ignored.
void fit_attribute(const Attribute& attribute, Form& form);

/// Fills in the operation's operands, slots and attributes. May add constants to `region`.
void fit_statement(Statement statement, Operation& op, Function& function, Region& region);

}  // namespace aivsim
