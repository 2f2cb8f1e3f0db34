// Shorthand for the tests of tensors, copies and queues.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/pipe.h"
#include "tests/ascendc/harness.h"
#include "tests/support/values.h"

namespace aivsim::testing {

template <class T>
AscendC::GlobalTensor<T> global(T* pointer) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(pointer);
  return tensor;
}

template <class T = int32_t>
AscendC::LocalTensor<T> local(uint32_t address = 0) {
  return {AscendC::TPosition::VECCALC, address, 1024};
}

/// A vector function: `to` = 2 * `from`, on whole vectors.
inline void twice(const AscendC::LocalTensor<int32_t>& to, const AscendC::LocalTensor<int32_t>& from,
                  int count) {
  using namespace native;
  const VectorScope scope;
  Vector value;
  Predicate all;
  issue("pto.pset_b32", attr("pattern", "PAT_ALL"), mask_out<int32_t>(all));
  int at = 0;
  for (Loop loop; loop.trip(at < count); at += 64) {
    issue("pto.vlds", ub(ascendc::pointer_of(from)), at, vec_out<int32_t>(value));
    issue("pto.vadd", vec<int32_t>(value), vec<int32_t>(value), mask<int32_t>(all), vec_out<int32_t>(value));
    issue("pto.vsts", vec<int32_t>(value), ub(ascendc::pointer_of(to)), at, mask<int32_t>(all));
  }
}

/// Succeeds if the kernel makes the launch fail, with this in the message.
inline ::testing::AssertionResult faults(const std::function<void()>& kernel, const std::string& part) {
  const NativeOutcome outcome = run_kernel({}, kernel);
  if (outcome.status == 0) return ::testing::AssertionFailure() << "it ran, with: " << outcome.diagnostics;
  return outcome.says(part);
}

}  // namespace aivsim::testing
