#include "aivsim/builtins/scalar.h"

#include <cmath>

#include "aivsim/builtins/sort.h"
#include "aivsim/builtins/streams.h"
#include "isa/ops/context.h"

namespace aivsim::builtins {
namespace {

/// What a kernel can read back, or change a part of.
struct SpecialRegisters {
  /// Inverted, since a block starts with all bits set.
  std::array<uint64_t, 2> mask_complement;
  uint64_t store_atomic_config;
  uint8_t* workspace;
};

SpecialRegisters& specials() { return block_local<SpecialRegisters>(); }

int64_t read_register(const char* instruction) {
  int64_t value = 0;
  issue(instruction, scalar_out(value));
  return value;
}

int32_t saturated_word(float whole) {
  return std::isnan(whole) ? 0 : static_cast<int32_t>(std::clamp<double>(whole, INT32_MIN, INT32_MAX));
}

}  // namespace

std::array<uint64_t, 2> mask_words() {
  const auto [low, high] = specials().mask_complement;
  return {~low, ~high};
}

void set_mask_word(unsigned which, uint64_t bits) {
  const auto [low, high] = mask_words();
  which == 0 ? set_vector_mask(high, bits) : set_vector_mask(bits, low);
}

void set_mask_length(uint32_t count) {
  issue("aiv.set_mask_count", count);
  specials().mask_complement = {~uint64_t{count}, ~uint64_t{0}};
}

Offset loop_offset(uint32_t element_bytes, std::initializer_list<uint32_t> strides) {
  Offset offset;
  size_t level = strides.size();
  for (const uint32_t stride : strides) offset.bytes += hardware_loop_trip(--level) * stride * element_bytes;
  return offset;
}

}  // namespace aivsim::builtins

namespace builtins = aivsim::builtins;

// NOLINTBEGIN(bugprone-reserved-identifier)
void __set_kfc_workspace_addr(uint8_t* workspace) { builtins::specials().workspace = workspace; }
uint8_t* __get_kfc_workspace_addr() { return builtins::specials().workspace; }
// NOLINTEND(bugprone-reserved-identifier)

int64_t get_ar() { return builtins::read_register("aiv.get_ar"); }
int64_t get_vms4_sr() { return builtins::read_register("aiv.get_merge_counts"); }
int64_t get_ctrl() { return builtins::read_register("pto.get_ctrl"); }
void set_ctrl(uint64_t bits) { builtins::issue("pto.set_ctrl", static_cast<int64_t>(bits)); }
void set_mask_count() { set_ctrl(sbitset1(get_ctrl(), aivsim::Ctrl::kCounterModeBit)); }
void set_mask_norm() { set_ctrl(sbitset0(get_ctrl(), aivsim::Ctrl::kCounterModeBit)); }
void trap() { builtins::issue("pto.trap"); }

void set_vector_mask(uint64_t high, uint64_t low) {
  builtins::issue("aiv.set_mask_bits", high, low);
  builtins::specials().mask_complement = {~low, ~high};
}

void set_st_atomic_cfg(uint64_t config) {
  builtins::issue("pto.set_store_atomic_cfg", config);
  builtins::specials().store_atomic_config = config;
}

int64_t get_st_atomic_cfg() { return static_cast<int64_t>(builtins::specials().store_atomic_config); }

half conv_f322f16o(float value) {
  half result{};
  builtins::issue("arith.truncf", value, builtins::attr("roundingmode", "to_odd"),
                  builtins::scalar_out(result));
  return result;
}

int32_t conv_f322s32r(float value) { return builtins::saturated_word(std::nearbyint(value)); }
int32_t conv_f322s32a(float value) { return builtins::saturated_word(std::round(value)); }
int32_t conv_f322s32f(float value) { return builtins::saturated_word(std::floor(value)); }
int32_t conv_f322s32c(float value) { return builtins::saturated_word(std::ceil(value)); }
int32_t conv_f322s32z(float value) { return builtins::saturated_word(std::trunc(value)); }

void dcci(builtins::GmPointer address, uint64_t extent, uint64_t target) {
  using namespace builtins;
  // A thread's loads are never stale here.
  if (in_thread()) return count_integers(1);
  static constexpr std::array kExtents{"SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE"};
  static constexpr std::array kTargets{"CACHELINE_ALL", "CACHELINE_UB", "CACHELINE_OUT", "CACHELINE_ATOMIC"};
  const auto clean = [&](auto pointer) {
    issue("pto.dcci", pointer, mode_attr("cache", kExtents, extent), mode_attr("dst", kTargets, target));
  };
  // For the whole cache, kernels pass any pointer.
  if (extent == ENTIRE_DATA_CACHE || is_in_ub(address.address())) return clean(ub(block().ub));
  clean(gm(address.base, address.offset));
}

void dci() { builtins::issue("pto.cmo.cacheinvalid", builtins::attr("extent", "all")); }

void dsb(mem_dsb_t memory) {
  static constexpr std::array kMemories{"ALL", "DDR", "UB", "SEQ"};
  builtins::issue("pto.dsb", builtins::mode_attr("mem", kMemories, static_cast<int>(memory)));
}
