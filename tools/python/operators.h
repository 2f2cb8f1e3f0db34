// A built-in operator or an operator project, on the arrays of a Python program.
#pragma once

#include "tools/python/session.h"

namespace aivsim::python {

/// The answer points into `outputs`. Throws InputError, or Refusal if a built-in operator would.
Json call_operator(const Json& request, const std::atomic<bool>& stop, std::vector<Tensor>& outputs);

}  // namespace aivsim::python
