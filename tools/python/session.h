// The launches that one Python program, or one call of its, makes under one set of options.
#pragma once

#include <deque>

#include <nlohmann/json.hpp>

#include "runtime/acl/state.h"
#include "tools/kernel_file/kernel_file.h"

namespace aivsim::python {

using Json = nlohmann::ordered_json;

/// Methods take a request of runtime/python/aivsim/_bridge.py and give its answer. They throw InputError.
class Session {
 public:
  explicit Session(const RuntimeOptions& options) : state_(options, options.config()) {}

  Json chip();
  Json load(const Json& request);
  Json launch(const Json& request, const std::atomic<bool>& stop);
  Json close();

 private:
  rt::State state_;
  std::deque<KernelFile> kernels_;
};

/// Completes the files that the options ask for, and gives the costs and findings of all that has run.
Json summary_of(rt::State& state);

/// The memory of an array in a request.
std::span<uint8_t> bytes_in(const Json& array);

}  // namespace aivsim::python
