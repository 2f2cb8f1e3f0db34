// The C API: its copies and synchronisation, and each of its register calls.
#include <cmath>

#include "ascendc/c_api/asc_simd.h"
#include "tests/ascendc/vector_test.h"

namespace aivsim::testing {
namespace {

float* ub_floats(size_t index) {
  return reinterpret_cast<float*>(asc_get_phy_buf_addr(0)) + index;  // NOLINT(performance-no-int-to-ptr)
}

/// Doubles `count` elements in place, at any address.
void twice(float* data, uint32_t count) {
  const native::VectorScope scope;
  vector_float value;
  for (native::Loop loop; loop.trip(count != 0); data += asc_get_vf_len() / sizeof(float)) {
    const uint32_t now = count < 64 ? count : 64;
    const vector_bool active = asc_update_mask_b32(count);
    asc_load(value, data);
    asc_add(value, value, value, active);
    asc_store(data + 512, value, now);
  }
}

TEST(CApi, OrdersPipesInEachWay) {
  using Order = void (*)(pipe_t, pipe_t);
  const std::vector<Order> orders{
      [](pipe_t from, pipe_t to) {
        asc_sync_notify(from, to, EVENT_ID1), asc_sync_wait(from, to, EVENT_ID1);
      },
      [](pipe_t from, pipe_t to) {
        asc_lock(from, 3), asc_unlock(from, 3), asc_lock(to, 3), asc_unlock(to, 3);
      },
      [](pipe_t from, pipe_t) { from == PIPE_V ? asc_sync_vec() : asc_sync_mte2(0); },
      [](pipe_t, pipe_t) { asc_sync_pipe(PIPE_ALL); },
      [](pipe_t, pipe_t) {},
  };
  auto x = scrambled<float>(200, -99, 99);
  for (const Order& order : orders) {
    Floats y(200);
    const auto kernel = [&](float* in, float* out) {
      asc_init();
      const uint32_t count = 200 / block_num;
      asc_copy_gm2ub(ub_floats(0), in + block_idx * count, 4 * count);
      order(PIPE_MTE2, PIPE_V);
      twice(ub_floats(0), count);
      order(PIPE_V, PIPE_MTE3);
      asc_copy_ub2gm_align(out + asc_get_block_idx() * count, ub_floats(512), 4 * count);
    };
    const NativeOutcome outcome = run_kernel({.blocks = 2}, kernel, x, y);
    if (&order == &orders.back()) {
      EXPECT_TRUE(outcome.says("c_api_test.cpp"));
      EXPECT_TRUE(outcome.says("[race"));
    } else {
      EXPECT_TRUE(outcome.is_clean());
      EXPECT_TRUE(holds(y, [&](size_t i) { return 2 * x[i]; }));
    }
  }
}

TEST(CApi, CopiesWithStridesAndPadding) {
  auto x = scrambled<float>(30, 1, 99);
  Floats y(40);
  const auto kernel = [](float* in, float* out) {
    asc_set_copy_pad_val(-1.0F);
    asc_copy_gm2ub_align(ub_floats(0), in, 3, 20, 1, 2, true, asc_load_l2_cache_mode::NOTALLOC_KEEP, 40, 32);
    asc_sync();
    asc_copy_ub2ub_sync(ub_floats(64), ub_floats(0), 96);
    asc_copy_ub2gm_align(out, ub_floats(64), 3, 32, 0, 48, 32);
    asc_sync_mte3(0);
    asc_copy_gm2ub_sync(ub_floats(64), in, 32);
  };
  EXPECT_TRUE(run_kernel({}, kernel, x, y).is_clean());
  EXPECT_TRUE(holds(y, [&](size_t i) {
    const size_t column = i % 12;
    return column >= 8 || i >= 36 ? 0 : column == 0 || column > 5 ? -1 : x[i / 12 * 10 + column - 1];
  }));
}

template <class T>
struct RegisterCase {
  using Value = builtins::VectorOf<T>;

  const char* name;
  void (*call)(Value& d, Value& a, Value& b, vector_bool& m);
  double (*reference)(double a, double b);
};

#define ON_REGISTERS(call, reference)                                                                      \
  {                                                                                                        \
#call,                                                                                                 \
        [](auto& d, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b,                                    \
           [[maybe_unused]] auto& m) { call; },                                                            \
                                             []([[maybe_unused]] double a,                                 \
                                                [[maybe_unused]] double b) -> double { return reference; } \
  }
#define CHOSEN_BY(test, reference) ON_REGISTERS(test; asc_select(d, a, b, m), (reference) ? a : b)

/// All cases run in one vector function, on the first 32 lanes. d starts as 2, and b is positive.
template <class T>
void check_registers(const std::vector<RegisterCase<T>>& cases) {
  auto x = scrambled<T>(128, 1, 3, 2);
  std::copy_n(scrambled<T>(64, -3, 3).begin(), 64, x.begin());
  std::vector<T> y(32 * cases.size());
  const auto run = [&](auto out, auto in) {
    const native::VectorScope scope;
    builtins::VectorOf<T> a;
    builtins::VectorOf<T> b;
    builtins::VectorOf<T> d;
    const vector_bool half_of_them = asc_create_mask_b32(PAT_H);
    asc_loadalign(a, ascendc::pointer_of(in));
    asc_loadalign(b, ascendc::pointer_of(in), 64);
    for (size_t i = 0; i < cases.size(); ++i) {
      vector_bool m = half_of_them;
      asc_duplicate_scalar(d, 2);
      cases[i].call(d, a, b, m);
      asc_storealign(ascendc::pointer_of(out), d, static_cast<int32_t>(32 * i), half_of_them);
    }
  };
  EXPECT_TRUE(on_tensors(run, y, x).is_clean());
  for (size_t i = 0; i < y.size(); ++i)
    ASSERT_NEAR(y[i], cases[i / 32].reference(x[i % 32], x[64 + i % 32]), 1e-5) << cases[i / 32].name;
}

TEST(CApi, ComputesOnRegisters) {
  check_registers<float>({
    ON_REGISTERS(asc_abs(d, a, m), std::abs(a)), ON_REGISTERS(asc_neg(d, a, m), -a),
        ON_REGISTERS(asc_relu(d, a, m), std::max(a, 0.0)), ON_REGISTERS(asc_exp(d, a, m), std::exp(a)),
        ON_REGISTERS(asc_ln(d, b, m), std::log(b)), ON_REGISTERS(asc_sqrt(d, b, m), std::sqrt(b)),
        ON_REGISTERS(asc_sub(d, a, b, m), a - b), ON_REGISTERS(asc_mul(d, a, b, m), a * b),
        ON_REGISTERS(asc_div(d, a, b, m), a / b), ON_REGISTERS(asc_max(d, a, b, m), std::max(a, b)),
        ON_REGISTERS(asc_min(d, a, b, m), std::min(a, b)), ON_REGISTERS(asc_add_scalar(d, a, 5, m), a + 5),
        ON_REGISTERS(asc_mul_scalar(d, a, 5, m), a * 5),
        ON_REGISTERS(asc_max_scalar(d, a, 1, m), std::max(a, 1.0)),
        ON_REGISTERS(asc_min_scalar(d, a, 1, m), std::min(a, 1.0)),
        ON_REGISTERS(asc_leakyrelu(d, a, 0.5F, m), a < 0 ? a / 2 : a),
        ON_REGISTERS(asc_axpy(d, a, 3, m), 3 * a + 2), ON_REGISTERS(asc_madd(d, a, b, m), 2 * a + b),
        ON_REGISTERS(asc_duplicate_scalar(d, 7, m), 7),
        ON_REGISTERS(asc_arange(d, 1); asc_reduce_sum(d, d, m); asc_duplicate(d, d, m), 32 * 33 / 2.0),
        ON_REGISTERS(asc_arange(d, 1); asc_reduce_max(d, d, m); asc_duplicate(d, d, m), 32),
        ON_REGISTERS(asc_arange(d, 4); asc_reduce_min(d, d, m); asc_duplicate(d, d, m), 4),
        ON_REGISTERS(asc_storealign(ub_floats(4096), d, m); asc_mem_bar(VST_VLD);
                     asc_loadalign_brc_elem(d, ub_floats(4099)), 2),
        CHOSEN_BY(asc_eq(m, a, d, m), a == 2), CHOSEN_BY(asc_ne_scalar(m, a, 2, m), a != 2),
        CHOSEN_BY(asc_lt(m, a, d, m), a < 2), CHOSEN_BY(asc_le_scalar(m, a, 2, m), a <= 2),
        CHOSEN_BY(vector_bool k; asc_lt(k, a, d, m); asc_not(m, k, m), a >= 2),
        CHOSEN_BY(vector_bool k; asc_lt(k, a, d, m); asc_xor(m, k, m, m), a >= 2),
        CHOSEN_BY(vector_bool k; asc_lt(k, a, d, m); asc_and(m, k, m, m), a < 2),
        CHOSEN_BY(vector_bool k; asc_lt(k, a, d, m); asc_or(m, k, k, m), a < 2),
        CHOSEN_BY(vector_bool k; asc_lt(k, a, d, m); asc_select(m, k, m, m), a < 2),
        CHOSEN_BY(asc_gt(m, a, d, m), a > 2), CHOSEN_BY(asc_ge_scalar(m, a, 2, m), a >= 2),
  });
  check_registers<int32_t>({
      ON_REGISTERS(asc_not(d, a, m), -a - 1),
      ON_REGISTERS(asc_and(d, a, b, m), std::lround(a) & std::lround(b)),
      ON_REGISTERS(asc_or(d, a, b, m), std::lround(a) | std::lround(b)),
      ON_REGISTERS(asc_xor(d, a, b, m), std::lround(a) ^ std::lround(b)),
  });
}

}  // namespace
}  // namespace aivsim::testing
