// The texts that `aivsim op` takes for a tensor.
#pragma once

#include "isa/base/strings.h"
#include "sim/io/tensor.h"

namespace aivsim {

/// `PATH`, `PATH:TYPE` or `PATH:TYPE[SHAPE]`.
struct TypedPath {
  explicit TypedPath(const std::string& text);

  std::string path;
  std::optional<DType> type;
  std::optional<Tensor> shaped;
};

struct SpecifiedInput {
  Tensor tensor;
  std::string path;  ///< Empty if it was generated.
  bool is_saved = false;
};

/// `in:`, `inout:`, `rand:`, `zero:`, the path of a NumPy file, or `array:N` for one of `arrays`. Throws
/// InputError.
SpecifiedInput read_input(const std::string& spec, uint64_t seed, const std::vector<Tensor>& arrays);

/// Has an InputError of `action` quote the flag that caused it.
template <class Action>
void explained(const char* flag, const std::string& text, const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError({}, "{} '{}': {}", flag, printable(text), error.what());
  }
}

}  // namespace aivsim
