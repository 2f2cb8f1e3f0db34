// What a tensor can say about its shape: ShapeInfo at run time, or a Layout in its type.
#pragma once

#include "aivsim/native/block.h"
#include "ascendc/constants.h"
#include "ascendc/traits.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* sizes, DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
  ShapeInfo(uint8_t rank, const uint32_t* sizes, uint8_t original_rank, const uint32_t* original_sizes,
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    if (rank > K_MAX_SHAPE_DIM || original_rank > K_MAX_SHAPE_DIM)
      aivsim::native::fault("invalid-operand", "a ShapeInfo has at most K_MAX_SHAPE_DIM dimensions");
    for (int i = 0; i < rank; ++i) shape[i] = sizes[i];
    for (int i = 0; i < original_rank; ++i) originalShape[i] = original_sizes[i];
  }

  // Kernels set the macro to 0 to make tensors smaller.
  static constexpr int kSlots = K_MAX_SHAPE_DIM > 0 ? K_MAX_SHAPE_DIM : 1;

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[kSlots]{};          // NOLINT(modernize-avoid-c-arrays): kernels pass these as pointers
  uint32_t originalShape[kSlots]{};  // NOLINT(modernize-avoid-c-arrays)
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return size;
}

template <class... Sizes>
using Shape = Std::tuple<Sizes...>;
template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Indices>
using Coord = Std::tuple<Indices...>;

template <class... Sizes>
constexpr Shape<Sizes...> MakeShape(const Sizes&... sizes) {
  return {sizes...};
}
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}
template <class... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

}  // namespace AscendC

namespace aivsim::ascendc {

/// Calls `visit` with the corresponding members of tuples of one length.
template <class Visit, class First, class... Rest>
constexpr void zip(Visit visit, const First& first, const Rest&... rest) {
  static_assert(((std::tuple_size_v<First> == std::tuple_size_v<Rest>)&&...),
                "the shape, stride and coordinate of a Layout must have the same rank");
  const auto at = [&](auto i) { visit(std::get<i>(first), std::get<i>(rest)...); };
  [&]<size_t... I>(std::index_sequence<I...>) { (at(AscendC::Std::Int<I>{}), ...); }
  (std::make_index_sequence<std::tuple_size_v<First>>{});
}

/// Calls `visit` with the size and the stride of each dimension, however deeply they are nested.
template <class Visit, class Shape, class Stride>
constexpr void for_each_dimension(Visit visit, const Shape& shape, const Stride& stride) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    zip([&](const auto& size, const auto& step) { for_each_dimension(visit, size, step); }, shape, stride);
  } else {
    visit(static_cast<int64_t>(shape), static_cast<int64_t>(stride));
  }
}

}  // namespace aivsim::ascendc

namespace AscendC {

/// A plain number for several dimensions counts through the first of them fastest.
template <class Place, class Sizes, class Steps>
constexpr int64_t Crd2Idx(const Place& coord, const Sizes& shape, const Steps& stride) {
  int64_t index = 0;
  if constexpr (Std::is_tuple_v<Place>) {
    aivsim::ascendc::zip([&](const auto&... parts) { index += Crd2Idx(parts...); }, coord, shape, stride);
  } else {
    auto rest = static_cast<int64_t>(coord);
    int64_t beyond = 0;
    const auto take_digit = [&](int64_t size, int64_t step) {
      index += rest % size * step;
      rest /= size;
      beyond = rest * size * step;
    };
    aivsim::ascendc::for_each_dimension(take_digit, shape, stride);
    index += beyond;
  }
  return index;
}

template <class Sizes, class Steps>
class Layout {
 public:
  constexpr Layout(Sizes shape = {}, Steps stride = {})
      : shape_(std::move(shape)), stride_(std::move(stride)) {}

  constexpr const Layout& layout() const { return *this; }
  template <size_t... I>
  constexpr auto GetShape() const {
    return chosen<I...>(shape_);
  }
  template <size_t... I>
  constexpr auto GetStride() const {
    return chosen<I...>(stride_);
  }
  /// The elements that it spans.
  constexpr uint32_t GetSize() const {
    int64_t span = 0;
    aivsim::ascendc::for_each_dimension(
        [&](int64_t size, int64_t step) { span = Std::max(span, size * step); }, shape_, stride_);
    return static_cast<uint32_t>(span);
  }
  template <class Place>
  constexpr int64_t operator()(const Place& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  template <size_t... I, class All>
  static constexpr auto chosen(const All& all) {
    if constexpr (sizeof...(I) == 0) {
      return all;
    } else {
      return std::make_tuple(std::get<I>(all)...);
    }
  }

  Sizes shape_;
  Steps stride_;
};

template <class Sizes, class Steps>
constexpr Layout<Sizes, Steps> MakeLayout(const Sizes& shape, const Steps& stride) {
  return {shape, stride};
}
template <class Place, class Sizes, class Steps>
constexpr int64_t Crd2Idx(const Place& coord, const Layout<Sizes, Steps>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : FalseType {};
template <class Sizes, class Steps>
struct is_layout<Layout<Sizes, Steps>> : TrueType {};
template <class T>
inline constexpr bool is_layout_v = is_layout<T>::value;

template <class T, TPosition Position = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = Position;

  constexpr TensorTrait(LayoutType layout = {}) : layout_(std::move(layout)) {}

  LayoutType& GetLayout() { return layout_; }
  const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }
  auto GetShape() const { return layout_.GetShape(); }
  auto GetStride() const { return layout_.GetStride(); }

 private:
  LayoutType layout_;
};

template <class T, TPosition Position, class LayoutType>
constexpr TensorTrait<T, Position, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return {layout};
}

template <class T>
inline constexpr bool is_tensorTrait_v = !std::is_same_v<T, PrimT<T>>;
template <class T>
using is_tensorTrait = std::bool_constant<is_tensorTrait_v<T>>;

}  // namespace AscendC

namespace aivsim::ascendc {

/// The base of a tensor of T.
template <class T>
class Shaped {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) { shape_ = info; }
  AscendC::ShapeInfo GetShapeInfo() const { return shape_; }

 private:
  AscendC::ShapeInfo shape_;
};

template <class T, AscendC::TPosition Position, class Layout>
class Shaped<AscendC::TensorTrait<T, Position, Layout>> {
  using Trait = AscendC::TensorTrait<T, Position, Layout>;

 public:
  Trait& GetTensorTrait() { return trait_; }
  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& trait) { trait_ = trait; }
  const Layout& GetLayout() const { return trait_.GetLayout(); }
  auto GetShape() const { return trait_.GetShape(); }
  auto GetStride() const { return trait_.GetStride(); }

 private:
  Trait trait_;
};

}  // namespace aivsim::ascendc
