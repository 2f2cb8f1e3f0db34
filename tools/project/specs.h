// A Call from the texts that `aivsim op` takes. docs/projects.md gives their forms.
#pragma once

#include "kernels/host/specs.h"
#include "tools/project/operator.h"

namespace aivsim::project {

struct SpecifiedCall {
  /// Reads or makes the inputs, and infers the outputs. Throws InputError.
  SpecifiedCall(const Operator& op, const CallSpec& spec, const Config& config)
      : SpecifiedCall(op.definition(), spec, [&](Call& made) { op.infer(made, config); }) {}
  SpecifiedCall(const Definition& definition, const CallSpec& spec, const std::function<void(Call&)>& infer);

  Call call;
  Words input_paths;
  /// For each tensor of the outputs. The path of one that is not saved is empty.
  Words output_names;
  Words output_paths;
};

}  // namespace aivsim::project
