// A freshly started runtime, and small operators to run on it.
#pragma once

#include <gtest/gtest.h>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "aivsim/kernel.h"
#include "opdev/op_errno.h"
#include "runtime/acl/session.h"

namespace aivsim::testing {

using Floats = std::vector<float>;

/// first, first + 1, ...
Floats ramp(size_t count, float first = 0);
/// a + times * b.
Floats plus(Floats a, const Floats& b, float times = 1);
void* shifted(void* pointer, size_t bytes);

::testing::AssertionResult has(const std::string& text, const std::string& part);
/// The call returned `expected`, and aclGetRecentErrMsg has `cause`.
::testing::AssertionResult refused(int status, int expected, const std::string& cause);

/// A kernel with `%data`, a pointer to bytes, as its first parameter, and `%ub`, which points to UB.
Program program_of(const std::string& body, const std::string& more_parameters = {});
/// Of kernels/add.pto, with its length fixed.
Program add_program(int64_t count);

struct Planned {
  int status = 0;
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
};
Planned plan_with(const std::function<void(Plan&)>& fill);

struct AddShape {
  int times = 1;  ///< One launch for each, through temporaries.
  uint64_t blocks = 1;
  int64_t overrun = 0;  ///< Elements that the kernel takes beyond the views.
};
/// The operator testAdd: out = x + times * y, for contiguous floats.
Planned plan_add(const aclTensor* x, const aclTensor* y, const aclTensor* out, const AddShape& how = {});

void* upload(const Floats& values);
Floats download(const void* device, size_t count);
aclTensor* tensor_at(void* device, int64_t count);
Dims dims_from(decltype(&aclGetViewShape) getter, const aclTensor* tensor);
inline Dims shape_of(const aclTensor* tensor) { return dims_from(aclGetViewShape, tensor); }

/// Three tensors of `kCount` floats: x and y are ramps, and out is zeros.
struct Operands {
  static constexpr int64_t kCount = 70;
  Floats x_values = ramp(kCount, 1);
  Floats y_values = ramp(kCount, 100);
  void* x_data = upload(x_values);
  void* y_data = upload(y_values);
  void* out_data = upload(Floats(kCount));
  aclTensor* x = tensor_at(x_data, kCount);
  aclTensor* y = tensor_at(y_data, kCount);
  aclTensor* out = tensor_at(out_data, kCount);

  Planned plan(const AddShape& how = {}) const { return plan_add(x, y, out, how); }
  Floats sum(float times = 1) const { return plus(x_values, y_values, times); }
  Floats result() const { return download(out_data, kCount); }
};

/// Gives the executor a workspace, if it needs one, and queues it.
int queue(const Planned& planned, aclrtStream stream);

class Device : public ::testing::Test {
 protected:
  Device() { restart(); }
  ~Device() override;

  void restart(const std::string& options = {});
  static aclrtStream new_stream();
  /// Queues the executor and synchronises.
  int run(const Planned& planned);

  aclrtStream stream = nullptr;
  std::string printed;  ///< What would have gone to stderr.
};

}  // namespace aivsim::testing
