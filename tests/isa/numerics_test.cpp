// Sweeps of casts and transcendentals through whole kernels, against MPFR.
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include "isa/ops/simd.h"
#include "isa/text/reader.h"
#include "tests/isa/reference/case.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using D = DType;
using reference::Lanes;
using reference::Real;

std::string vreg(D type) { return to_string(Type::vector(type)); }

/// Applies `operation`, which makes `%y` from `%x` and `%all`, to each value. The narrower type uses part 0.
Lanes sweep_once(const std::string& operation, D from, D to, const Lanes& values) {
  constexpr size_t kChunk = 65536;
  const size_t wide = std::max(bits_of(from), bits_of(to));
  const size_t pair = bits_of(from) == 4 || bits_of(to) == 4 ? 2 : 1;
  const auto lane_of = [&](size_t i, D type) { return i / pair * pair * wide / bits_of(type) + i % pair; };
  Bytes data(round_up(values.size() * wide / 8 + 8, kChunk));
  for (size_t i = 0; i < values.size(); ++i)
    store_element(data.data(), lane_of(i, from), bits_of(from), values[i]);
  const Outcome outcome =
      run_text(fmt::format(R"(
func.func @sweep(%gm: !pto.ptr<ui8, gm>, %bytes: index) {{
  %c0 = arith.constant 0 : index
  %vector = arith.constant 256 : index
  %chunk = arith.constant {0} : index
  %ub = pto.castptr 0 -> !pto.ptr<ui8, ub>
  scf.for %start = %c0 to %bytes step %chunk {{
    %part = pto.addptr %gm, %start
    pto.mte_gm_ub %part, %ub, 0, 256 nburst(256, 256, 256)
    pto.barrier "PIPE_ALL"
    scf.for %at = %c0 to %chunk step %vector {{
      %bits = pto.pset_b8 "PAT_ALL" : !pto.mask<b8>
      %all = pto.pbitcast %bits -> {1}
      %x = pto.vlds %ub[%at] -> {2}
      {3} -> {4}
      pto.vsts %y, %ub[%at], %bits {{dist = "NORM_B8"}}
    }}
    pto.barrier "PIPE_ALL"
    pto.mte_ub_gm %ub, %part, 256 nburst(256, 256, 256)
    pto.barrier "PIPE_ALL"
  }}
  return
}})",
                           kChunk, to_string(Type::mask(from)), vreg(from), operation, vreg(to)),
               {.buffers = {data}, .scalars = {data.size()}, .options = {.check = false, .timing = false}});
  EXPECT_EQ(outcome.diagnostics(), "");
  Lanes results(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    results[i] = load_element(outcome.buffers[0].data(), lane_of(i, to), bits_of(to));
  return results;
}

/// As sweep_once(), on each SIMD target; all must give the same bits.
Lanes sweep(const std::string& operation, D from, D to, const Lanes& values) {
  Lanes first;
  for (const SimdTarget target : host_simd_targets()) {
    set_simd_target(target);
    const Lanes results = sweep_once(operation, from, to, values);
    if (first.empty()) first = results;
    EXPECT_TRUE(results == first) << operation << " gives other bits on " << name_of(target);
  }
  return first;
}

Lanes every_code(D type) {
  Lanes codes(size_t{1} << bits_of(type));
  std::iota(codes.begin(), codes.end(), 0);
  return codes;
}

/// Where no value is rounded, one mode stands for all.
void check_cast(D from, D to, const Lanes& values) {
  const bool exact = !is_float(from) ? !is_float(to) || bits_of(to) > bits_of(from)
                                     : is_float(to) && (bits_of(to) > bits_of(from) || to == D::kF8E8M0);
  for (const char rounding : reference::cast_roundings(from, to).substr(0, exact ? 1 : std::string::npos)) {
    for (const bool saturate : {false, true}) {
      const std::string operation = fmt::format(R"(%y = pto.vcvt %x, %all {{rnd = "{}", sat = "{}"}})",
                                                rounding, saturate ? "SAT" : "NOSAT");
      const Lanes actual = sweep(operation, from, to, values);
      for (size_t i = 0; i < values.size(); ++i) {
        const uint64_t expected = reference::cast(values[i], from, to, {rounding, saturate});
        if (actual[i] == expected) continue;
        FAIL() << fmt::format("{} of {} {:#x} to {} gives {:#x}, not {:#x}", operation, name_of(from),
                              values[i], name_of(to), actual[i], expected);
      }
    }
  }
}

class NarrowSource : public ::testing::TestWithParam<std::string> {};

TEST_P(NarrowSource, CastsEveryValueAsMpfrDoes) {
  const D from = dtype_named(GetParam());
  for (const D to : reference::cast_targets(from)) {
    if (to == unpacked(to)) check_cast(from, to, every_code(from));
  }
}

INSTANTIATE_TEST_SUITE_P(Casts, NarrowSource,
                         ::testing::Values("i4", "i8", "ui8", "i16", "ui16", "f16", "bf16", "hif8",
                                           "f8E4M3FN", "f8E5M2", "f8E8M0", "f4E2M1", "f4E1M2"),
                         [](const auto& instance) { return instance.param; });

/// Pairs of neighbouring values of `type`, with their codes odd and even, at both ends of every binade.
std::vector<std::pair<Real, Real>> neighbouring_values(D type) {
  std::vector<std::pair<Real, Real>> pairs;
  if (!is_float(type) || type == D::kF32) {
    for (int exponent = 0; exponent <= 65; ++exponent) {
      const Real power = std::ldexp(1, exponent);
      const Real step = is_float(type) ? std::ldexp(1, std::max(exponent - 24, 0)) : 1;
      for (int k = -3; k <= 5; ++k) pairs.emplace_back(power + step * k, power + step * (k + 1));
      for (int k = 0; k <= 2; ++k) pairs.emplace_back(power + step * (2 * k), power + step * (2 * k + 2));
    }
    return pairs;
  }
  std::vector<Real> values;
  for (uint64_t code = 0; code < uint64_t{1} << (bits_of(type) - 1); ++code) {
    const Real value = reference::decode(code, type);
    if (!value.nan() && !value.infinite()) values.push_back(value);
  }
  if (type == D::kHF8) std::sort(values.begin(), values.end());
  // The step beyond the largest value decides what overflows.
  values.push_back(type == D::kHF8 ? values.back() * 1.5 : values.back() * 2 - values[values.size() - 2]);
  for (size_t i = 0; i + 1 < values.size(); ++i) {
    if (bits_of(type) == 8 || (i + 3) % 128 < 6) pairs.emplace_back(values[i], values[i + 1]);
  }
  return pairs;
}

TEST(Casts, WideSourcesRoundAtAndBesideEveryKindOfMidpoint) {
  for (const D from : {D::kF32, D::kI32, D::kU32, D::kI64}) {
    const uint64_t all = reference::ones(bits_of(from));
    for (const D to : reference::cast_targets(from)) {
      Lanes values{0, 1, all, all / 2, all / 2 + 1, 0x7f800000, 0xff800000, 0x7f800001, 0x7f7fffff};
      for (const auto& [low, high] : neighbouring_values(to)) {
        for (const Real& point : {low, -low, (low + high) / 2, -(low + high) / 2}) {
          for (const int beside : {-1, 0, 1})
            values.push_back((reference::encode(point, from) + beside) & all);
        }
      }
      check_cast(from, to, values);
    }
  }
}

TEST(Casts, ExistExactlyForThePairsOfTheMatrix) {
  for (const D from : members(sets::kStorable)) {
    const std::vector<D> targets = reference::cast_targets(from);
    for (const D to : members(sets::kStorable)) {
      const std::string error = input_error_of([&] {
        read_program(fmt::format("func.func @f(%x: {}, %m: {}) {{ %y = pto.vcvt %x, %m -> {}\n return }}",
                                 vreg(from), to_string(Type::mask(from)), vreg(to)),
                     kTestFile);
      });
      EXPECT_EQ(error.empty(), std::count(targets.begin(), targets.end(), to) == 1) << error << name_of(to);
    }
  }
}

/// Anchors the reference itself to values that the formats' definitions state.
TEST(Reference, KnowsThePublishedValuesOfTheNarrowFloats) {
  const std::vector<std::tuple<D, uint64_t, double>> known{
      {D::kF16, 0x7bff, 65504}, {D::kF16, 1, 0x1p-24},   {D::kBF16, 0x4049, 3.140625},
      {D::kF8E4M3, 0x7e, 448},  {D::kF8E4M3, 1, 0x1p-9}, {D::kF8E5M2, 0x7b, 57344},
      {D::kF8E5M2, 1, 0x1p-16}, {D::kF4E2M1, 7, 6},      {D::kF4E2M1, 9, -0.5},
      {D::kF4E1M2, 7, 1.75},    {D::kF8E8M0, 127, 1},    {D::kHF8, 0x08, 1},
      {D::kHF8, 0x6e, 32768},   {D::kHF8, 1, 0x1p-22},   {D::kHF8, 0x7e, 0x1p-15},
      {D::kHF8, 0x98, -0.5}};
  for (const auto& [type, code, value] : known) {
    EXPECT_TRUE(reference::decode(code, type) == value) << name_of(type) << " " << value;
    EXPECT_EQ(reference::encode(value, type), code) << name_of(type) << " " << value;
  }
}

/// Every f16. For f32: steps through all codes, through the range of exp, and around 1.
Lanes arguments(D type) {
  if (type == D::kF16) return every_code(type);
  Lanes codes;
  for (uint64_t i = 0; i < 16384; ++i) {
    codes.push_back(i * 262147 & UINT32_MAX);
    codes.push_back(std::bit_cast<uint32_t>(-104.0F + static_cast<float>(i) * 0.01181F));
    codes.push_back(std::bit_cast<uint32_t>(1.0F) + (i - 8192) * (i % 2 == 0 ? 1 : 997));
  }
  return codes;
}

TEST(Transcendentals, GiveOneOfTheTwoValuesAroundTheTrueOne) {
  for (const D type : {D::kF16, D::kF32}) {
    const Lanes values = arguments(type);
    const auto input = [&](uint64_t code) { return reference::decode(reference::flushed(code, type), type); };
    const auto check = [&](const std::string& operation, const std::function<Real(size_t)>& exact) {
      const Lanes actual = sweep(operation, type, type, values);
      for (size_t i = 0; i < values.size(); ++i) {
        const auto [low, high] = reference::neighbours(exact(i), type);
        if (actual[i] == reference::flushed(low, type) || actual[i] == reference::flushed(high, type))
          continue;
        FAIL() << fmt::format("{} of {} {:#x} gives {:#x}, not {:#x} or {:#x}", operation, name_of(type),
                              values[i], actual[i], low, high);
      }
    };
    check("%y = pto.vexp %x, %all", [&](size_t i) { return reference::apply(mpfr_exp, input(values[i])); });
    check("%y = pto.vln %x, %all", [&](size_t i) { return reference::apply(mpfr_log, input(values[i])); });
    check("%y = pto.vsqrt %x, %all", [&](size_t i) { return reference::apply(mpfr_sqrt, input(values[i])); });
    const size_t lanes = reference::lanes_of(type);
    check("%d = pto.vintlvv2 %x, %x, \"HIGHER\"\n%y = pto.vdiv %x, %d, %all", [&](size_t i) {
      return input(values[i]) / input(values[i - i % lanes + (lanes + i % lanes) / 2]);
    });
  }
}

}  // namespace
}  // namespace aivsim::testing
