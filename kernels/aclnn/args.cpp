#include "kernels/aclnn/args.h"

#include <algorithm>

namespace aivsim {

std::vector<View> NamedArg::views() const {
  if (const auto* view = std::get_if<View>(&value)) return {*view};
  const auto* list = std::get_if<std::vector<View>>(&value);
  return list != nullptr ? *list : std::vector<View>{};
}

const NamedArg& Args::operator[](const Key& key) const {
  if (key.name.empty()) return all.at(key.position);
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const NamedArg& arg) { return arg.name == key.name; });
  if (found == all.end()) throw std::logic_error(fmt::format("the prototype has no parameter {}", key.name));
  return *found;
}

Dims Args::integers(const Key& key) const {
  Dims values;
  for (const Number& number : numbers(key)) values.push_back(static_cast<int64_t>(number.value));
  return values;
}

}  // namespace aivsim
