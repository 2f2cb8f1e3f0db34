// DataCopy and DataCopyPad between GM and UB and within UB, and the registers that change what they do.
#pragma once

#include "ascendc/copy_params.h"
#include "ascendc/tensor.h"

namespace aivsim::ascendc {

/// The two ends of a copy between GM and UB, without their type.
struct CopyEnds {
  bool inward;
  const void* gm_base;
  int64_t gm_offset;
  uint32_t ub_offset;
  uint8_t element_bytes;
  bool bypass_l2;
  AscendC::TBuffAddr tensor{};
};

struct Padding {
  bool has_value = false;
  uint8_t left = 0;
  uint8_t right = 0;
  uint64_t value = 0;
};

template <class T>
CopyEnds ends_of(const AscendC::LocalTensor<T>& local, const AscendC::GlobalTensor<T>& global,
                 bool inward = true) {
  const Element start = global.element();
  return {inward,
          start.base,
          start.offset_bytes,
          local.address_.bufferAddr,
          start.bytes,
          global.cacheMode_ == AscendC::CacheMode::CACHE_MODE_DISABLE,
          local.address_};
}
template <class T>
CopyEnds ends_of(const AscendC::GlobalTensor<T>& global, const AscendC::LocalTensor<T>& local) {
  return ends_of(local, global, false);
}

template <class T>
Padding padding_of(const AscendC::DataCopyPadExtParams<T>& params) {
  return {params.isPad, params.leftPadding, params.rightPadding, bit_pattern(params.paddingValue)};
}

inline AscendC::DataCopyExtParams extended(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0};
}

/// One burst of the whole blocks in `bytes`, with a warning if that is not all of them.
AscendC::DataCopyParams whole_blocks(uint64_t bytes);

void copy_blocks(const CopyEnds& ends, const AscendC::DataCopyParams& params);
void copy_bytes(const CopyEnds& ends, const AscendC::DataCopyExtParams& params,
                AscendC::PaddingMode mode = {}, const Padding& padding = {});
void copy_within_ub(const AscendC::TBuffAddr& to, const AscendC::TBuffAddr& from,
                    const AscendC::DataCopyParams& params);
void copy_nd_to_nz(const CopyEnds& ends, const AscendC::Nd2NzParams& params);
void copy_nz_to_nd(const CopyEnds& ends, const AscendC::Nz2NdParamsFull& params);

struct Slice {
  const AscendC::SliceInfo* dimensions;
  AscendC::ShapeInfo shape;  ///< For when the dimensions do not give their sizes.
};
void copy_slices(const CopyEnds& ends, const Slice& to, const Slice& from, uint32_t rank);

struct Axis {
  uint64_t count = 1;
  uint64_t source_stride = 0;
  uint64_t dest_stride = 0;
  uint64_t left = 0;
  uint64_t right = 0;
};
using Axes = std::array<Axis, 5>;
/// Without a value, padding repeats the nearest element.
void copy_elements(const CopyEnds& ends, const Axes& axes, const Padding& padding);

void give_pad_value(uint64_t bits);
void set_atomic_type(DType type);

}  // namespace aivsim::ascendc

namespace AscendC {

// Each of these is for both directions, so `To` and `From` are LocalTensor and GlobalTensor in either order.

template <class T, template <class> class To, template <class> class From>
auto DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params)
    -> decltype(void(aivsim::ascendc::ends_of(dst, src))) {
  aivsim::ascendc::copy_blocks(aivsim::ascendc::ends_of(dst, src), params);
}
template <class T, template <class> class To, template <class> class From>
auto DataCopy(const To<T>& dst, const From<T>& src, const SliceInfo* dst_slice, const SliceInfo* src_slice,
              uint32_t rank = 1) -> decltype(void(aivsim::ascendc::ends_of(dst, src))) {
  aivsim::ascendc::copy_slices(aivsim::ascendc::ends_of(dst, src), {dst_slice, dst.GetShapeInfo()},
                               {src_slice, src.GetShapeInfo()}, rank);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  aivsim::ascendc::copy_within_ub(dst.address_, src.address_, params);
}

/// In any of the three directions.
template <class T, template <class> class To, template <class> class From>
auto DataCopy(const To<T>& dst, const From<T>& src, uint32_t count)
    -> decltype(DataCopy(dst, src, DataCopyParams())) {
  DataCopy(dst, src, aivsim::ascendc::whole_blocks(aivsim::ascendc::bytes_in<PrimT<T>>(uint64_t{count})));
}

template <class T, bool SmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
  static_assert(!SmallC0,
                "DataCopy with enableSmallC0 goes to the cube (matrix) unit, which is not supported");
  aivsim::ascendc::copy_nd_to_nz(aivsim::ascendc::ends_of(dst, src), params);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
  aivsim::ascendc::copy_nz_to_nd(aivsim::ascendc::ends_of(dst, src), params);
}

template <class T, uint8_t Rank, NdDmaConfig Config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, Rank>& params) {
  const auto margin = [](uint16_t common, uint8_t own) {
    return common == NdDmaConfig::unsetPad ? own : common;
  };
  const NdDmaLoopInfo<Rank>& loops = params.loopInfo;
  aivsim::ascendc::Axes axes;
  for (size_t i = 0; i < Rank; ++i) {
    axes[i] = {loops.loopSize[i], loops.loopSrcStride[i], loops.loopDstStride[i]};
    axes[i].left = margin(Config.loopLpSize, loops.loopLpSize[i]);
    axes[i].right = margin(Config.loopRpSize, loops.loopRpSize[i]);
  }
  aivsim::ascendc::copy_elements(
      aivsim::ascendc::ends_of(dst, src), axes,
      {!Config.isNearestValueMode, 0, 0, aivsim::ascendc::bit_pattern(params.constantValue)});
}
/// Costs a scalar instruction. That copy's own cache is not modelled.
void NdDmaDci();

template <class T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<T>>& padding) {
  aivsim::ascendc::copy_bytes(aivsim::ascendc::ends_of(dst, src), params, Mode,
                              aivsim::ascendc::padding_of(padding));
}
/// For a TensorTrait, with its element type as a second template argument.
template <class T, class U>
requires is_tensorTrait_v<T> && std::is_same_v<U, PrimT<T>>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<std::type_identity_t<U>>& padding) {
  DataCopyPad(dst, src, params, padding);
}
template <class T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding) {
  aivsim::ascendc::copy_bytes(aivsim::ascendc::ends_of(dst, src), aivsim::ascendc::extended(params), Mode,
                              aivsim::ascendc::padding_of(padding));
}
template <class T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
  aivsim::ascendc::copy_bytes(aivsim::ascendc::ends_of(dst, src), params, Mode);
}
template <class T, PaddingMode Mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  DataCopyPad<T, Mode>(dst, src, aivsim::ascendc::extended(params));
}

/// For the later copies whose isPad is false.
template <class T, TPosition Position = TPosition::MAX>
void SetPadValue(T value) {
  aivsim::ascendc::give_pad_value(aivsim::ascendc::bit_pattern(value));
}

void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction);
void ResetLoopModePara(DataCopyMVType direction);

template <class T>
void SetAtomicType() {
  static_assert(SupportType<T, float, half, bfloat16_t, int8_t, int16_t, int32_t>(),
                "atomic copies take float, half, bfloat16_t, int8_t, int16_t or int32_t");
  aivsim::ascendc::set_atomic_type(aivsim::native::dtype_of<T>());
}
template <class T>
void SetAtomicAdd() {
  SetAtomicType<T>();
  set_atomic_add();
}
template <class T>
void SetAtomicMax() {
  SetAtomicType<T>();
  set_atomic_max();
}
template <class T>
void SetAtomicMin() {
  SetAtomicType<T>();
  set_atomic_min();
}
inline void DisableDmaAtomic() { set_atomic_none(); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
