// A Call from the texts that `aivsim op` takes. docs/cli.md gives their forms.
#pragma once

#include "kernels/host/call.h"

namespace aivsim {

struct CallSpec {
  std::string name;
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  std::vector<std::string> attributes{};
  /// For the inputs `array:0`, `array:1` and so on.
  std::vector<Tensor> arrays{};
};

struct SpecifiedCall {
  /// Reads or makes the inputs, and makes the outputs. Throws InputError, or Refusal if the operator would.
  explicit SpecifiedCall(const CallSpec& spec);

  /// Replaces all the output files, or none.
  void save();

  Call call;
  std::vector<std::string> input_paths;
  /// One for each of the call's outputs; empty for one that is not saved.
  std::vector<std::string> output_paths;
};

}  // namespace aivsim
