#include "kernel_operator.h"
#include "scaled_add_tiling.h"

using namespace AscendC;

template <class T, class Queue>
__aicore__ inline LocalTensor<T> copy_in(Queue& queue, const GlobalTensor<T>& from,
                                         const DataCopyExtParams& size) {
  const LocalTensor<T> tile = queue.template AllocTensor<T>();
  DataCopyPad(tile, from, size, {});
  queue.EnQue(tile);
  return queue.template DeQue<T>();
}

template <bool Scales>
__global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                      GM_ADDR tiling) {
  using T = DTYPE_X;
  REGISTER_TILING_DEFAULT(ScaledAddTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<T> all_x;
  GlobalTensor<T> all_y;
  GlobalTensor<T> all_z;
  all_x.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
  all_y.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
  all_z.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xs;
  TQue<TPosition::VECIN, 1> ys;
  TQue<TPosition::VECOUT, 1> zs;
  pipe.InitBuffer(xs, 2, plan.per_tile * sizeof(T));
  pipe.InitBuffer(ys, 2, plan.per_tile * sizeof(T));
  pipe.InitBuffer(zs, 2, plan.per_tile * sizeof(T));

  const uint64_t first = GetBlockIdx() * plan.per_block;
  const uint64_t end = Std::min(first + plan.per_block, plan.elements);
  for (uint64_t at = first; at < end; at += plan.per_tile) {
    const auto count = static_cast<int32_t>(Std::min(end - at, uint64_t{plan.per_tile}));
    const DataCopyExtParams size{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    LocalTensor<T> left = copy_in(xs, all_x[at], size);
    LocalTensor<T> right = copy_in(ys, all_y[at], size);
    LocalTensor<T> sum = zs.AllocTensor<T>();
    if constexpr (Scales) Muls(right, right, static_cast<T>(plan.alpha), count);
    Add(sum, left, right, count);
    xs.FreeTensor(left);
    ys.FreeTensor(right);
    zs.EnQue(sum);
    sum = zs.DeQue<T>();
    DataCopyPad(all_z[at], sum, size);
    zs.FreeTensor(sum);
  }
}
