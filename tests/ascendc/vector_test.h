// Runs a memory-based call on tensors that mirror host vectors, so that a test sees every byte that it
// changed.
#pragma once

#include <cmath>
#include <tuple>

#include "ascendc/vector.h"
#include "tests/ascendc/harness.h"
#include "tests/support/values.h"

namespace aivsim::testing {

using Floats = std::vector<float>;
using Halves = std::vector<half>;
using MaskWords = std::array<uint64_t, 2>;

/// Copies each vector to UB, calls `body` with their addresses, and copies them back.
inline NativeOutcome run_in_ub(const std::vector<Shared>& vectors,
                               const std::function<void(const uint32_t*)>& body) {
  return run_on_bytes({}, vectors, [&](void* const* in_gm) {
    using namespace native;
    std::array<uint32_t, kMostShared + 1> at{};
    for (size_t i = 0; i < vectors.size(); ++i) {
      at[i + 1] = at[i] + (vectors[i].bytes + 31) / 32 * 32;
      issue("pto.mte_gm_ub", gm(in_gm[i]), ub(block().ub + at[i]), 0, vectors[i].bytes, 1, 0, 0);
    }
    pipe_barrier(PIPE_ALL);
    body(at.data());
    pipe_barrier(PIPE_ALL);
    for (size_t i = 0; i < vectors.size(); ++i)
      issue("pto.mte_ub_gm", ub(block().ub + at[i]), gm(in_gm[i]), vectors[i].bytes, 1, 0, 0);
  });
}

template <class Body, class... T>
NativeOutcome on_tensors(const Body& body, std::vector<T>&... vectors) {
  return run_in_ub({Shared(vectors)...}, [&](const uint32_t* at) {
    [&]<size_t... I>(std::index_sequence<I...>) {
      body(AscendC::LocalTensor<T>(AscendC::TPosition::VECCALC, at[I], vectors.size())...);
    }
    (std::index_sequence_for<T...>());
  });
}

/// Whole numbers from `low` to `high` in a scrambled order, times `scale`.
template <class T>
std::vector<T> scrambled(size_t count, int low, int high, uint32_t seed = 1, double scale = 1) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) {
    seed = seed * 1664525U + 1013904223U;
    values[i] = static_cast<T>((low + static_cast<int>((seed >> 8U) % (high - low + 1))) * scale);
  }
  return values;
}

/// Where lane `lane` of a repeat lies in a tensor of T.
template <class T>
size_t strided(size_t repeat, size_t lane, size_t block_stride, size_t repeat_stride) {
  constexpr size_t kPerBlock = 32 / sizeof(T);
  return (repeat * repeat_stride + lane / kPerBlock * block_stride) * kPerBlock + lane % kPerBlock;
}

inline bool bit_of(const void* bits, size_t index) {
  return ((static_cast<const uint8_t*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
}

using Formula = std::function<double(size_t)>;

inline ::testing::AssertionResult all_near(size_t count, const Formula& actual, const Formula& expected,
                                           double tolerance) {
  for (size_t i = 0; i < count; ++i) {
    if (actual(i) != expected(i) &&
        !(std::abs(actual(i) - expected(i)) <= tolerance * std::abs(expected(i)))) {
      return ::testing::AssertionFailure()
             << "element " << i << " is " << actual(i) << ", not " << expected(i);
    }
  }
  return ::testing::AssertionSuccess();
}

/// Element i is expected(i), to within a relative tolerance.
template <class T>
::testing::AssertionResult holds(const std::vector<T>& values, const Formula& expected,
                                 double tolerance = 0) {
  return all_near(
      values.size(), [&](size_t i) { return static_cast<double>(values[i]); }, expected, tolerance);
}

template <class T>
::testing::AssertionResult same(const std::vector<T>& values, const std::vector<T>& expected) {
  if (values.size() != expected.size())
    return ::testing::AssertionFailure() << values.size() << " elements, not " << expected.size();
  return holds(values, [&](size_t i) { return static_cast<double>(expected[i]); });
}

}  // namespace aivsim::testing
