#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

using T = DTYPE_XS;

__aicore__ inline __gm__ T* elements(GM_ADDR address) { return reinterpret_cast<__gm__ T*>(address); }

extern "C" __global__ __aicore__ void blend(GM_ADDR xs, GM_ADDR bias, GM_ADDR /*count*/, GM_ADDR total,
                                            GM_ADDR y, GM_ADDR new_total, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  const AscendC::ListTensorDesc list(xs);
  __gm__ T* const sum = elements(AscendC::GetUserWorkspace(workspace));
  *sum = *elements(total);
  for (int64_t i = 0; i < plan.count; ++i) {
    T value = 0;
    if (TILING_KEY_IS(1)) {  // NOLINT(misc-redundant-expression): each build has one key
      value = bias == nullptr ? 0 : -1;
    } else if (TILING_KEY_IS(2)) {
      value = *elements(bias);
    }
    for (uint32_t k = 0; k < plan.weights.used; ++k)
      value += plan.weights.values[k] * list.GetDataPtr<T>(k)[i];
    elements(y)[i] = value;
    *sum += value;
  }
  *elements(new_total) = *elements(workspace);
}
