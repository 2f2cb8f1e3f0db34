// The two phases of an operator. The first makes a Plan, which becomes the aclOpExecutor; the second queues
// it.
#pragma once

#include <functional>

#include "isa/ir/program.h"
#include "runtime/acl/values.h"
#include "sim/config/config.h"

struct aclOpExecutor;

namespace aivsim {

/// Choices that a study may make for every operator. 0 leaves one to the tiler.
struct Tuning {
  int64_t tile_elements = 0;
  int64_t buffers = 0;
  int64_t unroll = 0;
};

/// The launches of one call of an operator, which run in order.
class Plan {
 public:
  /// A GM pointer parameter: the address of the view's first element. The kernel may touch the bytes from
  /// there to the view's last element, and diagnostics call them `name`.
  struct Argument {
    std::string name;
    View view;
  };

  virtual ~Plan() = default;

  virtual const Config& config() const = 0;
  virtual const Tuning& tuning() const = 0;
  /// A contiguous tensor in the workspace. It is aligned to 512 bytes, and holds anything at first.
  virtual View temporary(DType type, const Dims& shape) = 0;
  /// Adds a launch of the program's entry, whose parameters are `arguments`.
  virtual void launch(Program program, uint64_t blocks, std::vector<Argument> arguments) = 0;
  /// For a result whose size depends on the data: once the launches have run, `result`'s descriptor gets the
  /// shape that `shape_for` gives for the i64 that they left in `count`.
  virtual void resize_afterwards(const View& result, const View& count,
                                 std::function<Dims(int64_t)> shape_for) = 0;
  /// What the cost table says of this call's operands, such as `f16[4,8] f16[8]`.
  virtual void describe(std::string operands) = 0;
};

// Each returns an aclnnStatus and lets no exception out. `name` is the operator's, such as `aclnnAdd`.

/// The whole of aclnnXGetWorkspaceSize, given the code that checks the arguments and fills the plan.
int32_t plan_operator(const char* name, uint64_t* workspace_size, aclOpExecutor** executor,
                      const std::function<void(Plan&)>& fill) noexcept;
/// The whole of aclnnX.
int32_t queue_operator(const char* name, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                       void* stream) noexcept;

}  // namespace aivsim
