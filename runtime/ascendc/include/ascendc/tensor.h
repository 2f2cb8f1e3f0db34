// LocalTensor and GlobalTensor: typed views of UB and GM. LocalMemAllocator hands out UB without queues.
#pragma once

#include "aivsim/native/block.h"
#include "ascendc/layout.h"

namespace AscendC {

using TBufHandle = uint8_t*;
using TTagType = int32_t;

struct TBuffAddr {
  uint32_t dataLen = 0;     ///< In bytes.
  uint32_t bufferAddr = 0;  ///< From the start of UB.
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::MAX);
  /// Not of Ascend C: the end of the buffer that the tensor came from, whatever length it was given since.
  uint32_t bufferEnd = UINT32_MAX;
};

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

}  // namespace AscendC

namespace aivsim::ascendc {

/// Faults for the memories of the cube unit.
inline void require_vector_memory(AscendC::TPosition position) {
  if (AscendC::GetPhyType(position) > AscendC::Hardware::UB)
    refuse_unsupported(
        "this TPosition is a memory of the cube (matrix) unit, which aivsim does not simulate");
}

/// Faults unless the buffer is one of a queue or a TBuf.
AscendC::TTagType& user_tag(AscendC::TBufHandle buffer);
/// Faults unless a tensor can have these bytes of UB.
void require_ub_room(uint64_t address, uint64_t bytes);
/// The same, but the tensor may reach into the compiler's top of UB, as long as the kernel touches none of
/// that.
void require_allocator_room(uint64_t address, uint64_t bytes);

/// The checker finds the accesses that run out of a buffer, but not those that begin beyond it.
void warn_of_start(const AscendC::TBuffAddr& tensor, uint64_t offset);
inline void check_start(const AscendC::TBuffAddr& tensor, uint64_t offset = 0) {
  if (tensor.bufferAddr + offset >= tensor.bufferEnd) warn_of_start(tensor, offset);
}

template <class T>
Element element_at(const void* base, int64_t offset_bytes, uint64_t index, bool in_ub) {
  return {base, offset_bytes + static_cast<int64_t>(bytes_in<T>(index)), sizeof(T), in_ub};
}

template <class T>
T get_value(const Element& element, uint64_t index) {
  const uint64_t bits = load_element(element);
  return from_bit_pattern<T>(AscendC::IsHalfByteDataType<T>() ? (bits >> (index % 2 * 4)) & 15U : bits);
}

template <class T>
void set_value(const Element& element, uint64_t index, const T& value) {
  uint64_t bits = bit_pattern(value);
  if constexpr (AscendC::IsHalfByteDataType<T>()) {
    const unsigned shift = index % 2 * 4;
    bits = (load_element(element) & (0xf0U >> shift)) | (bits & 15U) << shift;
  }
  store_element(element, bits);
}

}  // namespace aivsim::ascendc

namespace AscendC {

template <class T>
class LocalTensor;

/// What an operator gives for two tensors: a call, which runs when it is assigned to its destination.
template <class T, class Call>
struct SymbolOverride {
  const LocalTensor<T>& lhs;
  const LocalTensor<T>& rhs;
  Call call;
};

template <class T>
class LocalTensor : public aivsim::ascendc::Shaped<T> {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() {}  // NOLINT(modernize-use-equals-default): kernels declare const and unused ones
  /// `address` counts bytes from the start of UB, and `size` elements.
  LocalTensor(TPosition position, uint32_t address, uint32_t size)
      : address_{aivsim::ascendc::bytes_in<PrimType>(size), address, nullptr,
                 static_cast<uint8_t>(position)} {
    aivsim::ascendc::require_vector_memory(position);
    if (size == 0 || !aivsim::native::in_kernel()) return;
    address_.bufferEnd = (address + address_.dataLen + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
    aivsim::native::declare_buffer(address, address_.dataLen);
  }
  template <class Sizes, class Steps>
  requires is_tensorTrait_v<T> LocalTensor(uint32_t address, const Layout<Sizes, Steps>& layout)
      : LocalTensor(T::tPos, address, layout.GetSize()) {
    this->SetTensorTrait(layout);
  }
  LocalTensor(uint32_t address) requires is_tensorTrait_v<T>
      : LocalTensor(address, typename T::LiteLayoutType()) {}

  // NOLINTBEGIN(misc-unconventional-assign-operator): a tensor is a view
  template <class U, class Call>
  void operator=(const SymbolOverride<U, Call>& formula) const {
    formula.call(*this, formula.lhs, formula.rhs);
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  /// A host address, whose low 32 bits are the device's.
  uint64_t GetPhyAddr() const { return GetPhyAddr(0); }
  uint64_t GetPhyAddr(uint32_t offset) const {
    const uint32_t address = address_.bufferAddr + aivsim::ascendc::bytes_in<PrimType>(offset);
    return aivsim::native::address_of(aivsim::native::block().ub) + address;
  }

  PrimType GetValue(uint32_t index) const {
    return aivsim::ascendc::get_value<PrimType>(element(index), index);
  }
  template <class Value>
  void SetValue(uint32_t index, Value value) const {
    aivsim::ascendc::set_value(element(index), index, static_cast<PrimType>(value));
  }
  PrimType& operator()(uint32_t index) const {
    return *static_cast<PrimType*>(aivsim::ascendc::lend_element(element(index)));
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.address_.bufferAddr += aivsim::ascendc::bytes_in<PrimType>(offset);
    rest.address_.dataLen -= aivsim::ascendc::bytes_in<PrimType>(offset);
    return rest;
  }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> other;
    other.SetAddr(address_);
    if constexpr (is_tensorTrait_v<T> && is_tensorTrait_v<U>) other.SetTensorTrait(this->GetLayout());
    return other;
  }

  uint32_t GetSize() const { return aivsim::ascendc::elements_in<PrimType>(address_.dataLen); }
  void SetSize(uint32_t size) { address_.dataLen = aivsim::ascendc::bytes_in<PrimType>(size); }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
  int32_t GetPosition() const { return address_.logicPos; }
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
  void SetAddr(const TBuffAddr& address) { address_ = address; }
  template <class..., class U>
  void SetAddrWithOffset(const LocalTensor<U>& other, uint32_t offset) {
    address_ = other.address_;
    address_.bufferAddr += aivsim::ascendc::bytes_in<PrimT<U>>(offset);
  }
  template <class U>
  void SetAddrWithOffset(LocalTensor<U>& other, uint32_t offset) {
    SetAddrWithOffset(std::as_const(other), offset);
  }

  void SetUserTag(TTagType tag) { aivsim::ascendc::user_tag(GetBufferHandle()) = tag; }
  TTagType GetUserTag() const { return aivsim::ascendc::user_tag(GetBufferHandle()); }

  /// Not of Ascend C.
  aivsim::ascendc::Element element(uint32_t index) const {
    aivsim::ascendc::check_start(address_, aivsim::ascendc::bytes_in<PrimType>(uint64_t{index}));
    return aivsim::ascendc::element_at<PrimType>(aivsim::native::block().ub, address_.bufferAddr, index,
                                                 true);
  }

  TBuffAddr address_;
};

template <class T>
class GlobalTensor : public aivsim::ascendc::Shaped<T> {
 public:
  using PrimType = PrimT<T>;

  GlobalTensor() {}  // NOLINT(modernize-use-equals-default): as for LocalTensor

  void SetGlobalBuffer(PrimType* buffer) { address_ = oriAddress_ = buffer; }
  void SetGlobalBuffer(PrimType* buffer, uint64_t size) {
    SetGlobalBuffer(buffer);
    bufferSize_ = size;
  }
  template <CacheRwMode Access = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    cacheMode_ = mode;
  }

  const PrimType* GetPhyAddr() const { return address_; }
  PrimType* GetPhyAddr(uint64_t offset) const {
    return address_ + (IsHalfByteDataType<PrimType>() ? offset / 2 : offset);
  }
  uint64_t GetSize() const { return bufferSize_; }

  PrimType GetValue(uint64_t index) const {
    return aivsim::ascendc::get_value<PrimType>(element(index), index);
  }
  void SetValue(uint64_t index, PrimType value) const {
    aivsim::ascendc::set_value(element(index), index, value);
  }
  PrimType& operator()(uint64_t index) const {
    return *static_cast<PrimType*>(aivsim::ascendc::lend_element(element(index)));
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ = GetPhyAddr(offset);
    return rest;
  }
  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.address_ = reinterpret_cast<PrimT<U>*>(address_);
    other.oriAddress_ = reinterpret_cast<PrimT<U>*>(oriAddress_);
    other.bufferSize_ =
        aivsim::ascendc::elements_in<PrimT<U>>(aivsim::ascendc::bytes_in<PrimType>(bufferSize_));
    other.cacheMode_ = cacheMode_;
    if constexpr (!is_tensorTrait_v<T> && !is_tensorTrait_v<U>) other.SetShapeInfo(this->GetShapeInfo());
    return other;
  }

  /// Not of Ascend C.
  aivsim::ascendc::Element element(uint64_t index = 0) const {
    const auto offset = aivsim::native::address_of(address_) - aivsim::native::address_of(oriAddress_);
    return aivsim::ascendc::element_at<PrimType>(oriAddress_, static_cast<int64_t>(offset), index, false);
  }

  PrimType* address_ = nullptr;
  /// As given to SetGlobalBuffer, so that an offset which runs into another allocation is still a fault.
  PrimType* oriAddress_ = nullptr;
  uint64_t bufferSize_ = 0;
  CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
};

template <Hardware Memory = Hardware::UB>
class LocalMemAllocator {
  static_assert(Memory != Hardware::GM, "a LocalMemAllocator is not for Hardware::GM");

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition Position, class T>
  LocalTensor<T> Alloc(uint32_t size) {
    return {Position, take<T>(size), size};
  }
  template <TPosition Position, class T, uint32_t Size>
  LocalTensor<T> Alloc() {
    return Alloc<Position, T>(Size);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t size) {
    return Alloc<TPosition::VECCALC, T>(size);
  }
  template <class T, uint32_t Size>
  LocalTensor<T> Alloc() {
    return Alloc<TPosition::VECCALC, T>(Size);
  }
  template <class Trait, class LayoutType = typename Trait::LiteLayoutType>
  requires is_tensorTrait_v<Trait> LocalTensor<Trait> Alloc(const LayoutType& layout) {
    const typename Trait::LiteLayoutType own = layout;
    return {take<Trait>(own.GetSize()), own};
  }
  template <class Trait>
  requires is_tensorTrait_v<Trait> LocalTensor<Trait> Alloc() {
    return Alloc<Trait>(typename Trait::LiteLayoutType());
  }

 private:
  template <class T>
  uint32_t take(uint64_t size) {
    if constexpr (Memory != Hardware::UB) aivsim::ascendc::require_vector_memory(TPosition::A1);
    const uint64_t bytes = aivsim::ascendc::bytes_in<PrimT<T>>(size);
    aivsim::ascendc::require_allocator_room(next_, bytes);
    return std::exchange(next_, next_ + static_cast<uint32_t>(bytes));
  }

  uint32_t next_ = 0;
};

}  // namespace AscendC

namespace aivsim::ascendc {

template <class T>
AscendC::PrimT<T>* pointer_of(const AscendC::LocalTensor<T>& tensor) {
  // A call for no elements may start at the very end.
  if (tensor.address_.bufferAddr != tensor.address_.bufferEnd) check_start(tensor.address_);
  return reinterpret_cast<AscendC::PrimT<T>*>(native::block().ub + tensor.address_.bufferAddr);
}

}  // namespace aivsim::ascendc
