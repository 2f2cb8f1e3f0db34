#include "runtime/acl/executor.h"

#include <cstring>

#include "opdev/op_errno.h"

namespace aivsim {
namespace rt {
namespace {

/// Memory::range() with the statuses of an aclnn call.
Range device_range(const State& state, const void* address, const Extent& extent, const std::string& name) {
  if (extent.bytes == 0) return {nullptr, nullptr, 0, name};
  if (address == nullptr) throw Refusal(Refusal::kNull, "the address of {} is null", name);
  try {
    return state.memory.range(Side::kDevice, address, extent.offset, extent.bytes, name);
  } catch (const Refusal& refusal) {
    throw Refusal(Refusal::kInvalid, "{}", refusal.what());
  }
}

}  // namespace

View OpExecutor::temporary(DType type, const Dims& shape) {
  View view{std::make_shared<Storage>(), type, shape, row_major_strides(shape)};
  const uint64_t bytes = extent_of(view, "a temporary").bytes;
  view.storage->workspace_offset = workspace_bytes_;
  view.storage->workspace_bytes = bytes;
  workspace_bytes_ += round_up(bytes, kDeviceAlignment);
  return view;
}

OpExecutor::Operand OpExecutor::operand_of(const View& view, std::string name) {
  if (!view.storage) throw InputError({}, "{} has no storage", name);
  const Extent extent = extent_of(view, name);
  if (view.storage->tensor == nullptr && extent.offset + extent.bytes > view.storage->workspace_bytes)
    throw InputError({}, "{} leaves its part of the workspace", name);
  return {std::move(name), view.storage, extent};
}

void OpExecutor::launch(Program program, uint64_t blocks, std::vector<Argument> arguments) {
  const auto code = std::make_shared<const Code>(lower(program, program.entry(), settings_->target));
  check_launch(*code, blocks, arguments.size());
  Step step{std::move(program), code, blocks};
  for (Argument& argument : arguments) {
    if (!is_gm_pointer(code->values[code->parameters[step.operands.size()]].type))
      throw InputError(code->loc, "the parameter for {} is not a pointer to GM", argument.name);
    step.operands.push_back(operand_of(argument.view, std::move(argument.name)));
  }
  steps_.push_back(std::move(step));
}

void OpExecutor::launch_compiled(std::vector<Argument> arguments, Binder bind) {
  Step& step = steps_.emplace_back();
  for (Argument& argument : arguments)
    step.operands.push_back(operand_of(argument.view, std::move(argument.name)));
  step.bind = std::move(bind);
}

void OpExecutor::resize_afterwards(const View& result, const View& count,
                                   std::function<Dims(int64_t)> shape_for) {
  Operand counter = operand_of(count, "the count");
  if (counter.extent.bytes < sizeof(int64_t)) throw InputError({}, "the count must have room for an i64");
  resizes_.push_back(
      {operand_of(result, "the result").storage->tensor, std::move(counter), std::move(shape_for)});
}

std::vector<Program> OpExecutor::programs() const {
  std::vector<Program> all;
  for (const Step& step : steps_) all.push_back(step.program);
  return all;
}

bool OpExecutor::uses(const Storage& storage) const {
  for (const Step& step : steps_) {
    for (const Operand& operand : step.operands) {
      if (operand.storage.get() == &storage) return true;
    }
  }
  return false;
}

Call OpExecutor::bind(State& state, const void* workspace, uint64_t workspace_size) const {
  if (workspace == nullptr && workspace_size != 0)
    throw Refusal(Refusal::kNull, "the workspace is null, but its size is {}", workspace_size);
  if (workspace_size < workspace_bytes_)
    throw Refusal(Refusal::kInvalid, "the workspace has {} bytes, but {} are needed", workspace_size,
                  workspace_bytes_);
  device_range(state, workspace, {0, workspace_bytes_}, "the workspace");
  const auto locate = [&](const Operand& operand) {
    const Storage& storage = *operand.storage;
    if (storage.tensor != nullptr) return device_range(state, storage.address, operand.extent, operand.name);
    return device_range(state, workspace,
                        {storage.workspace_offset + operand.extent.offset, operand.extent.bytes},
                        operand.name + " in the workspace");
  };
  Call call{name_, operands_};
  for (const Step& step : steps_) {
    std::vector<Range> ranges;
    for (const Operand& operand : step.operands) ranges.push_back(locate(operand));
    if (step.bind) {
      const Call part = step.bind(state, ranges);
      call.launches.insert(call.launches.end(), part.launches.begin(), part.launches.end());
      call.afterwards.insert(call.afterwards.end(), part.afterwards.begin(), part.afterwards.end());
      continue;
    }
    BoundLaunch& bound = call.launches.emplace_back(BoundLaunch{step.code, step.blocks});
    for (const Range& range : ranges) bound.arguments.push_back({range});
  }
  for (const Resize& pending : resizes_) {
    call.afterwards.emplace_back([&state, pending, counter = locate(pending.count)] {
      int64_t count = 0;
      std::memcpy(&count, counter.begin, sizeof count);
      resize(state, pending.tensor, pending.shape_for(count));
    });
  }
  return call;
}

void resize(State& state, const void* descriptor, const Dims& shape) {
  const auto tensor = state.handles.find<TensorState>(descriptor);
  if (!tensor) return;
  tensor->shape = shape;
  tensor->strides = row_major_strides(shape);
}

}  // namespace rt

int32_t plan_operator(const char* name, uint64_t* workspace_size, aclOpExecutor** executor,
                      const std::function<void(Plan&)>& fill) noexcept {
  try {
    rt::required(executor, "executor", Refusal::kNull) = nullptr;
    rt::required(workspace_size, "workspaceSize", Refusal::kNull) = 0;
    const auto plan = std::make_shared<rt::OpExecutor>(name, rt::Locked()->settings());
    // Without the lock, so that threads can plan at the same time.
    fill(*plan);
    *workspace_size = plan->workspace_bytes();
    *executor = static_cast<aclOpExecutor*>(rt::Locked()->handles.add(plan));
    return OK;
  } catch (...) {
    return rt::fail(name, ACLNN_ERR_INNER);
  }
}

int32_t queue_operator(const char* name, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                       void* stream) noexcept {
  try {
    const rt::Locked state;
    if (executor == nullptr) throw Refusal(Refusal::kNull, "the executor is null");
    const auto plan = state->handles.get<rt::OpExecutor>(executor, "the executor");
    if (!plan->repeatable)
      state->handles.remove(
          executor, "spent by a launch; to launch it again, call aclSetAclOpExecutorRepeatable first");
    rt::Call call = plan->bind(*state, workspace, workspace_size);
    rt::queue_call(*state, *state->stream(stream), std::move(call));
    return OK;
  } catch (...) {
    return rt::fail(name, ACLNN_ERR_INNER);
  }
}

std::vector<Program> programs_of(const aclOpExecutor* executor) {
  return rt::Locked()->handles.get<rt::OpExecutor>(executor, "the executor")->programs();
}

}  // namespace aivsim
