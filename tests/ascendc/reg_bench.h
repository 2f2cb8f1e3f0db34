// Runs a lambda as a vector function on an image of UB.
#pragma once

#include "ascendc/reg.h"
#include "tests/ascendc/harness.h"

namespace aivsim::testing {

/// UB in slots of 1 KiB, which start as bytes of kFiller.
class RegBench {
 public:
  static constexpr size_t kSlot = 1024;
  static constexpr uint8_t kFiller = 0x5a;

  template <class T>
  static T* at(size_t slot) {
    return reinterpret_cast<T*>(native::block().ub + slot * kSlot);
  }
  template <class T>
  static T filler() {
    return RegBench().get<T>(0, 0);
  }

  /// Fills the whole slot with `value_of(index)`.
  template <class T>
  void fill(size_t slot, const std::type_identity_t<std::function<T(int)>>& value_of) {
    for (size_t i = 0; i < kSlot / sizeof(T); ++i) {
      const T value = value_of(static_cast<int>(i));
      std::memcpy(&bytes_[slot * kSlot + i * sizeof(T)], &value, sizeof(T));
    }
  }

  template <class T>
  T get(size_t slot, size_t index) const {
    std::array<uint8_t, sizeof(T)> value{};
    std::memcpy(value.data(), &bytes_[slot * kSlot + index * sizeof(T)], sizeof(T));
    return std::bit_cast<T>(value);
  }

  /// The slot starts with `count` times `value_of(index)`, bit for bit.
  template <class T>
  ::testing::AssertionResult has(size_t slot, int count,
                                 const std::type_identity_t<std::function<T(int)>>& value_of) const {
    for (int i = 0; i < count; ++i) {
      const T expected = value_of(i);
      if (std::memcmp(&bytes_[slot * kSlot + i * sizeof(T)], static_cast<const void*>(&expected),
                      sizeof(T)) != 0)
        return differs(i, &bytes_[slot * kSlot + i * sizeof(T)], &expected, sizeof(T));
    }
    return ::testing::AssertionSuccess();
  }

  /// The slot starts with a stored mask.
  ::testing::AssertionResult has_bits(size_t slot, const std::function<bool(int)>& is_set,
                                      int bits = 256) const {
    return has<uint8_t>(slot, bits / 8, [&](int byte) {
      unsigned value = 0;
      for (int bit = 0; bit < 8; ++bit) value |= (is_set(8 * byte + bit) ? 1U : 0U) << bit;
      return value;
    });
  }

  NativeOutcome run(const std::function<void()>& function, const std::function<void()>& before = {},
                    const std::function<void()>& after = {}) {
    using namespace native;
    const auto wait = [] { issue("pto.barrier", attr("pipe", "PIPE_ALL")); };
    const auto kernel = [&](uint8_t* image) {
      issue("pto.mte_gm_ub", gm(image), ub(block().ub), 0, bytes_.size(), 1, 0, 0);
      wait();
      const int64_t usual = get_ctrl();
      issue("pto.set_ctrl", int64_t{8});  // Casts then follow their traits.
      if (before) before();
      {
        const VectorScope scope;
        function();
      }
      wait();
      if (after) after();
      issue("pto.set_ctrl", usual);
      issue("pto.mte_ub_gm", ub(block().ub), gm(image), bytes_.size(), 1, 0, 0);
    };
    return run_kernel({.flags = "--set chip.cores=1"}, kernel, bytes_);
  }

 private:
  static ::testing::AssertionResult differs(int index, const void* actual, const void* expected,
                                            size_t bytes) {
    std::array<uint64_t, 2> bits{};
    std::memcpy(bits.data(), actual, bytes);
    std::memcpy(&bits[1], expected, bytes);
    return ::testing::AssertionFailure()
           << (::testing::Message() << "element " << index << " is 0x" << std::hex << bits[0] << ", not 0x"
                                    << bits[1]);
  }

  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(24 * kSlot, kFiller);
};

template <class T>
using One = AscendC::Reg::RegTensor<T>;
template <class T>
using Two = AscendC::Reg::RegTensor<T, AscendC::Reg::RegTraitNumTwo>;

template <class R>
inline constexpr int kElements = 256 * R::REG_NUM / sizeof(typename R::ActualT);

template <class R>
AscendC::Reg::MaskReg first(uint32_t count = kElements<R>) {
  using namespace AscendC::Reg;
  return UpdateMask < typename R::ActualT, R::REG_NUM == 2 ? RegTraitNumTwo : RegTraitNumOne > (count);
}

template <class R>
R loaded(size_t slot) {
  R value;
  LoadAlign(value, RegBench::at<typename R::ActualT>(slot));
  return value;
}

template <class R>
void keep(size_t slot, const R& value) {
  StoreAlign(RegBench::at<typename R::ActualT>(slot), value, first<R>());
}
inline void keep(size_t slot, const AscendC::Reg::MaskReg& mask) {
  StoreAlign(RegBench::at<uint8_t>(slot), mask);
}

}  // namespace aivsim::testing
