// A machine instruction: what lowering makes and the executor runs.
#pragma once

#include <vector>

#include "isa/ops/op_info.h"

namespace aivsim {

enum class RegFile : uint8_t { kScalar, kVector, kMask, kAlign };

constexpr RegFile file_of(TypeKind kind) {
  if (kind == TypeKind::kVector) return RegFile::kVector;
  if (kind == TypeKind::kMask) return RegFile::kMask;
  return kind == TypeKind::kAlign ? RegFile::kAlign : RegFile::kScalar;
}

struct RegId {
  uint32_t index = 0;
  RegFile file = RegFile::kScalar;

  bool operator==(const RegId&) const = default;
};

enum class Step : uint8_t {
  kRun,            ///< Runs Inst::binding.
  kQueue,          ///< Hands Inst::binding to a pipe.
  kSync,           ///< Inst::binding says which flag, buffer or barrier is meant.
  kBeginFunction,  ///< Hands everything before `target` to the vector pipe; `in` is what it captures.
  kEndFunction,
  kLoopEnter,  ///< in: first, limit, step; out: counter. Goes to `target` if there is no trip.
  kLoopNext,   ///< in: counter, limit, step. Advances the counter and goes to `target` for another trip.
  kBranchUnless,
  kJump,
  kBeginThreads,  ///< Hands a SIMT function to the vector pipe. Its instructions may lie anywhere.
};

inline constexpr uint32_t kNoChain = UINT32_MAX;

/// The scalar instructions that come with a loop of a vector function. They take time, but no result depends
/// on them, so they make no events.
struct LoopScalars {
  /// Before it: one for each pointer or count that it advances from a value of its own.
  uint32_t moves = 0;
  /// As each trip begins: the pointers that inner loops start from.
  uint32_t pointers = 0;
  /// Before it: the setting up of address registers.
  bool is_indexed = false;

  bool operator==(const LoopScalars&) const = default;
};

struct Inst {
  Step step = Step::kRun;
  /// No instruction on the device: the compiler folds it into an access or computes it beforehand.
  bool folded = false;
  bool post_update = false;
  bool hardware_loop = false;
  /// A spill, a reload, or the barrier before one.
  bool from_allocator = false;
  /// It lies in a loop that no counter ends, and so may be waiting for another block.
  bool in_while = false;
  /// An integer division that the compiler makes into a shift or a product.
  bool has_constant_divisor = false;
  /// A thread's load that needs the value of an earlier one, for its address or for a branch on the way.
  bool follows_load = false;
  uint32_t id = 0;  ///< Its position in the code.
  uint32_t target = 0;
  /// Shared by the accesses that go through one advancing pointer, and by those of one unaligned stream.
  uint32_t pointer_chain = kNoChain;
  uint32_t stream_chain = kNoChain;
  /// The source-level register that a load writes or a store reads.
  uint32_t value = kNoChain;
  /// The front end's own number for the operation that this came from, if it gave one.
  uint32_t origin = UINT32_MAX;
  Binding binding;
  std::vector<RegId> in;
  std::vector<RegId> out;
  Form form;
  /// Shared by the copies of one instruction in an unrolled loop.
  uint32_t copy_of = kNoChain;
  LoopScalars scalars{};  ///< Of a Step::kLoopEnter.
};

}  // namespace aivsim
