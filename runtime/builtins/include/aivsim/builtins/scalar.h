// The scalar unit: block queries, special registers, bit operations, its cache, and atomics.
#pragma once

#include <bit>
#include <cmath>

#include "aivsim/builtins/copies.h"
#include "aivsim/builtins/simt_threads.h"

inline int64_t get_block_idx() { return static_cast<int64_t>(aivsim::native::block().index); }
inline int64_t get_block_num() { return static_cast<int64_t>(aivsim::native::block().count); }
inline int64_t get_coreid() { return static_cast<int64_t>(aivsim::native::block().core); }
// A block of a vector-only kernel is one core.
inline int64_t get_subblockid() { return 0; }
inline int64_t get_subblockdim() { return 1; }
inline int64_t get_shmem_sz() { return static_cast<int64_t>(aivsim::native::block().usable_ub_bytes); }
/// Nanoseconds since the launch began.
inline int64_t get_sys_cnt() { return static_cast<int64_t>(aivsim::native::nanoseconds()); }
inline uint64_t get_imm(uint64_t value) { return value; }

// NOLINTBEGIN(bugprone-reserved-identifier): the language has these names.
template <class T>
constexpr T __cce_get_tile_ptr(T tile) {
  return tile;
}
void __set_kfc_workspace_addr(uint8_t* workspace);
uint8_t* __get_kfc_workspace_addr();
// NOLINTEND(bugprone-reserved-identifier)

namespace aivsim::builtins {

template <int64_t (*Read)()>
struct Variable {
  operator int64_t() const { return Read(); }
};

/// MASK0 and MASK1 as they were last written. No instruction reads them for the scalar unit.
std::array<uint64_t, 2> mask_words();
/// Writes MASK0 or MASK1 alone.
void set_mask_word(unsigned which, uint64_t bits);
/// The mask SPR as counter mode has it.
void set_mask_length(uint32_t count);

}  // namespace aivsim::builtins

inline constexpr aivsim::builtins::Variable<get_block_idx> block_idx;
inline constexpr aivsim::builtins::Variable<get_block_num> block_num;

AIVSIM_ISSUES("pto.get_ctrl")
int64_t get_ctrl();
AIVSIM_ISSUES("pto.set_ctrl")
void set_ctrl(uint64_t bits);
AIVSIM_ISSUES("aiv.set_mask_bits")
void set_vector_mask(uint64_t high, uint64_t low);
AIVSIM_ISSUES("pto.set_ctrl")
void set_mask_count();
AIVSIM_ISSUES("pto.set_ctrl")
void set_mask_norm();
AIVSIM_ISSUES("pto.trap")
void trap();

constexpr int64_t sbitset0(uint64_t value, int64_t bit) {
  return static_cast<int64_t>(value & ~(uint64_t{1} << (bit & 63)));
}
constexpr int64_t sbitset1(uint64_t value, int64_t bit) {
  return static_cast<int64_t>(value | uint64_t{1} << (bit & 63));
}
constexpr int64_t bcnt1(uint64_t value) { return std::popcount(value); }
constexpr int64_t bcnt0(uint64_t value) { return std::popcount(~value); }
constexpr int64_t clz(uint64_t value) { return std::countl_zero(value); }
/// The lowest such bit, or -1.
constexpr int64_t sff1(uint64_t value) { return value == 0 ? -1 : std::countr_zero(value); }
constexpr int64_t sff0(uint64_t value) { return sff1(~value); }
/// How many bits after the sign equal it, or -1 if all do.
constexpr int64_t sflbits(int64_t value) { return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value); }

constexpr int64_t get_repeat_ceiling(int64_t count, int64_t per_repeat) {
  return (count + per_repeat - 1) / per_repeat;
}

// Where a program also uses std::min, that one is the better match.
template <class T, class U>
requires std::is_convertible_v<T, double> && std::is_convertible_v<U, double>
constexpr auto min(const T& a, const U& b) { return a < b ? a : b; }
template <class T, class U>
requires std::is_convertible_v<T, double> && std::is_convertible_v<U, double>
constexpr auto max(const T& a, const U& b) { return a > b ? a : b; }

// The last letter is the rounding, as in ROUND.
AIVSIM_ISSUES("arith.truncf")
half conv_f322f16o(float value);
int32_t conv_f322s32r(float value);
int32_t conv_f322s32a(float value);
int32_t conv_f322s32f(float value);
int32_t conv_f322s32c(float value);
int32_t conv_f322s32z(float value);

enum cache_line_t : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

AIVSIM_ISSUES("pto.dcci")
void dcci(aivsim::builtins::GmPointer address, uint64_t extent, uint64_t target = CACHELINE_OUT);
AIVSIM_ISSUES("pto.cmo.cacheinvalid")
void dci();
AIVSIM_ISSUES("pto.dsb")
void dsb(mem_dsb_t memory);

// Hints and profiler marks, which change nothing here.
inline void dc_preload(const volatile void* /*base*/, int64_t /*offset*/) {}
inline void preload(const void* /*code*/, int64_t /*length*/ = 0) {}
inline int64_t get_pc() { return 0; }
inline int64_t get_icache_prl_st() { return 0; }
inline uint64_t set_ub_addr_upper_bound(uint64_t address, uint64_t /*bytes*/) { return address; }
template <auto... Marks>
void mark_stamp(auto... /*marks*/) {}
inline void metrics_prof_start() {}
inline void metrics_prof_stop() {}

// Past the data cache. The offset counts bytes.
template <class T>
std::remove_cv_t<T> ld_dev(T* base, int64_t offset) {
  using namespace aivsim::builtins;
  std::remove_cv_t<T> value{};
  issue("pto.ld_dev", gm(base, offset), int64_t{0}, scalar_out(value));
  return value;
}
template <class Value, class T>
void st_dev(Value value, T* base, int64_t offset) {
  using namespace aivsim::builtins;
  issue("pto.st_dev", static_cast<std::remove_cv_t<T>>(value), gm(base, offset), int64_t{0});
}

// Each gives the value that was there. A thread may also update UB, and a pair of half or bfloat16_t.
#define AIVSIM_ATOMIC(name, operation, update)                                                           \
  template <class T, class Value>                                                                        \
  T name(T* address, Value value) {                                                                      \
    using namespace aivsim::builtins;                                                                    \
    if constexpr (!kIsPair<T>) {                                                                         \
      if (T old{}; !in_thread()) {                                                                       \
        issue("aiv.atomic", attr("op", operation), gm(address), static_cast<T>(value), scalar_out(old)); \
        return old;                                                                                      \
      }                                                                                                  \
    }                                                                                                    \
    return update_in_thread(aivsim::AtomicUpdate::update, address, static_cast<T>(value));               \
  }
AIVSIM_ATOMIC(atomicAdd, "add", kAdd)
AIVSIM_ATOMIC(atomicSub, "sub", kSub)
AIVSIM_ATOMIC(atomicMax, "max", kMax)
AIVSIM_ATOMIC(atomicMin, "min", kMin)
AIVSIM_ATOMIC(atomicExch, "exch", kExchange)
AIVSIM_ATOMIC(atomicAnd, "and", kAnd)
AIVSIM_ATOMIC(atomicOr, "or", kOr)
AIVSIM_ATOMIC(atomicXOr, "xor", kXor)
AIVSIM_ATOMIC(atomicInc, "inc", kIncrement)
AIVSIM_ATOMIC(atomicDec, "dec", kDecrement)
#undef AIVSIM_ATOMIC

template <class T, class Expected, class Value>
T atomicCAS(T* address, Expected expected, Value value) {
  using namespace aivsim::builtins;
  if constexpr (!kIsPair<T>) {
    if (T old{}; !in_thread()) {
      issue("aiv.atomic", attr("op", "cas"), gm(address), static_cast<T>(value), static_cast<T>(expected),
            scalar_out(old));
      return old;
    }
  }
  return update_in_thread(aivsim::AtomicUpdate::kCompareAndSwap, address, static_cast<T>(value),
                          static_cast<T>(expected));
}

enum atomic_type_t { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t { ATOMIC_SUM };

/// The type is in bits 2:0 and the operation in bits 5:4.
AIVSIM_ISSUES("pto.set_store_atomic_cfg")
void set_st_atomic_cfg(uint64_t config);
inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t operation) {
  set_st_atomic_cfg(static_cast<uint64_t>(type) | static_cast<uint64_t>(operation) << 4U);
}
int64_t get_st_atomic_cfg();

template <class T>
void st_atomic(std::type_identity_t<T> value, T* address) {
  atomicAdd(address, value);
}
