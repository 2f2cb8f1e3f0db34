// ListTensorDesc reads the description in GM that an operator gets for a list of tensors.
//
// It is made of 64-bit words: the byte offset of the pointers; for each tensor, its rank (with the list's
// length or the tensor's number above it) and its sizes; then a pointer for each tensor.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  /// Where GetDesc is to put the sizes.
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const {
    if (axis >= rank_) aivsim::native::fault("invalid-operand", "the tensor has no such dimension");
    return sizes_[axis];
  }
  T* GetDataPtr() const { return data_; }
  /// Its GetSize() counts bytes, as on the device.
  GlobalTensor<T> GetDataObj() const {
    uint64_t bytes = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) bytes *= sizes_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* sizes_ = nullptr;
  T* data_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* description, uint32_t bytes = ~0U, uint32_t length = ~0U) {
    Init(description, bytes, length);
  }

  /// The two numbers only repeat what the description says.
  void Init(void* description, uint32_t /*bytes*/ = ~0U, uint32_t /*length*/ = ~0U) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(description));
    pointers_ = words_.GetValue(0) / sizeof(uint64_t);
    const uint64_t first = words_.GetValue(1);
    rank_ = static_cast<uint32_t>(first);
    length_ = first >> 32U != 0 ? first >> 32U : (words_.GetValue(pointers_ - words_each()) >> 32U) + 1;
  }

  uint32_t GetSize() const { return length_; }

  /// A device address, which tensors can use but C++ cannot follow.
  template <class T>
  T* GetDataPtr(uint32_t index) const {
    if (index >= length_) aivsim::native::fault("invalid-operand", "the list has no tensor of this number");
    return aivsim::ascendc::from_bit_pattern<T*>(words_.GetValue(pointers_ + index));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index) const {
    if (tensor.sizes_ == nullptr)
      aivsim::native::fault("invalid-operand",
                            "GetDesc has nowhere to put the sizes; call SetShapeAddr first");
    tensor.data_ = GetDataPtr<T>(index);
    tensor.rank_ = rank_;
    tensor.index_ = index;
    for (uint32_t axis = 0; axis < rank_; ++axis)
      tensor.sizes_[axis] = words_.GetValue(2 + index * words_each() + axis);
  }

 private:
  uint64_t words_each() const { return 1 + Std::max(uint64_t{rank_}, 1U); }

  GlobalTensor<uint64_t> words_;
  uint64_t pointers_ = 0;  ///< The number of the first one's word.
  uint32_t rank_ = 0;
  uint32_t length_ = 0;
};

}  // namespace AscendC
