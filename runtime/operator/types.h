// The types and formats that an operator's tensors may have, under each of their names.
#pragma once

#include <span>
#include <string_view>

#include "graph/types.h"

namespace aivsim::op {

struct TypeNames {
  ge::DataType code;
  unsigned bits;
  std::string_view constant;
  std::string_view in_kernel;  ///< Empty if no kernel can have it.
  std::string_view in_table;
};

struct FormatName {
  ge::Format code;
  const char* name;
};

std::span<const TypeNames> all_types();
/// Null for a code that no tensor can have.
const TypeNames* find_type(int64_t code);
std::span<const FormatName> all_formats();

}  // namespace aivsim::op
