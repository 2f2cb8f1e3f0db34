// acl_meta.h: repeatable executors, and new addresses for their tensors.
#include "runtime/acl/executor.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

// The tensor says which address is meant, so indices are ignored, as CANN's composite executors ignore them.
void rebind(State& state, const char* call, aclOpExecutor* executor, const aclTensor* tensor, void* address) {
  if (tensor == nullptr) throw Refusal(Refusal::kInnerNull, "the tensor is null");
  Storage& storage = *state.handles.get<TensorState>(tensor, "the tensor")->storage;
  storage.address = address;
  const auto plan = state.handles.get<OpExecutor>(executor, "the executor");
  if (!plan->is_empty() && !plan->uses(storage))
    state.warn(call, "no launch of the executor uses this tensor; pass the descriptor that it was made with");
}

aclnnStatus set_address(const char* call, aclOpExecutor* executor, const aclTensor* tensor, void* address) {
  return api_call(call, [&](State& state) { rebind(state, call, executor, tensor, address); });
}

aclnnStatus set_address(const char* call, aclOpExecutor* executor, const aclTensorList* tensors, size_t index,
                        void* address) {
  return api_call(call, [&](State& state) {
    if (tensors == nullptr) throw Refusal(Refusal::kInnerNull, "the list is null");
    const auto list = state.handles.get<TensorList>(tensors, "the list");
    if (index >= list->elements.size())
      throw Refusal(Refusal::kInvalid, "relativeIndex is {}, but the list has {} tensors", index,
                    list->elements.size());
    rebind(state, call, executor, list->elements[index], address);
  });
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return api_call(__func__, [&](State& state) {
    state.handles.get<OpExecutor>(executor, "the executor")->repeatable = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return api_call(__func__, [&](State& state) {
    state.handles.get<OpExecutor>(executor, "the executor");
    state.handles.remove(executor, "destroyed");
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define AIVSIM_ADDRESS_SETTERS(of_tensor, of_list)                                                   \
  aclnnStatus of_tensor(aclOpExecutor* executor, size_t, aclTensor* tensor, void* addr) {            \
    return set_address(__func__, executor, tensor, addr);                                            \
  }                                                                                                  \
  aclnnStatus of_list(aclOpExecutor* executor, size_t, size_t relativeIndex, aclTensorList* tensors, \
                      void* addr) {                                                                  \
    return set_address(__func__, executor, tensors, relativeIndex, addr);                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

AIVSIM_ADDRESS_SETTERS(aclSetInputTensorAddr, aclSetDynamicInputTensorAddr)
AIVSIM_ADDRESS_SETTERS(aclSetOutputTensorAddr, aclSetDynamicOutputTensorAddr)
AIVSIM_ADDRESS_SETTERS(aclSetTensorAddr, aclSetDynamicTensorAddr)
AIVSIM_ADDRESS_SETTERS(AclSetInputTensorAddr, AclSetDynamicInputTensorAddr)
AIVSIM_ADDRESS_SETTERS(AclSetOutputTensorAddr, AclSetDynamicOutputTensorAddr)
AIVSIM_ADDRESS_SETTERS(AclSetTensorAddr, AclSetDynamicTensorAddr)
