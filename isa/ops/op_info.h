// The description of one instruction. Reader, verifier, printer, executor and reference page follow from it.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/base/diagnostic.h"
#include "isa/ops/syntax.h"
#include "isa/types/registers.h"
#include "isa/types/type.h"

namespace aivsim {

enum class Pipe : uint8_t { kScalar, kVector, kMte2, kMte3 };
inline constexpr size_t kPipeCount = 4;
inline constexpr std::array<Pipe, kPipeCount> kPipes{Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3};
constexpr size_t index_of(Pipe pipe) { return static_cast<size_t>(pipe); }
/// `PIPE_S`, `PIPE_V`, `PIPE_MTE2` or `PIPE_MTE3`.
std::string_view name_of(Pipe pipe);

/// Where an instruction runs, and what lowering may do with it.
enum class Role : uint8_t {
  kScalar,        ///< A function of its scalar operands.
  kScalarMemory,  ///< A scalar load or store.
  kControl,       ///< Uses the scalar unit's special registers or caches.
  kSync,          ///< A flag, buffer or barrier between pipes.
  kTransfer,      ///< Memory to memory, queued on OpInfo::pipe.
  kAlias,         ///< Another name for its operand; no machine instruction.
  kCompute,       ///< Vector and mask registers to registers.
  kLoad,
  kStore,
  kMemBar,
  kStructure,
  kThread,  ///< Of SIMT code. OpInfo::thread_work says more.
};

enum class Structure : uint8_t {
  kNone,
  kConstant,
  kFor,
  kIf,
  kWhile,
  kYield,
  kCondition,
  kVecScope,
  kSection,
  kCall,
  kReturn,
  kLoopOffset,
};

/// How the definedness of the results follows from that of the operands.
enum class Flow : uint8_t {
  kDefined,    ///< Always defined.
  kLanewise,   ///< A lane depends on the same lane of each operand, or on the one that `part` picks.
  kMove,       ///< Bytes are only moved, so running the instruction on the shadow state moves their shadows.
  kReduce,     ///< Every active lane reaches the whole result.
  kMaskLogic,  ///< A bit depends on the same bit of each operand.
  kBySpans,    ///< What is written to UB is defined; what is read from it should be.
};

/// Where the lanes of an instruction's vector operands go, if they neither keep their place nor go anywhere.
enum class Shuffle : uint8_t {
  kNone,
  kInterleave,
  kDeinterleave,
  kPack,
  kUnpack,
  kBlockOffsets,
  kEndLane,   ///< The lowest or the highest goes everywhere.
  kByIndices  ///< Its second operand picks them.
};

/// What an instruction has to do with the scalar unit's data cache.
enum class Caching : uint8_t {
  kNone,
  kCached,  ///< It reaches GM through the cache.
  kFlush,   ///< It writes back and drops the line of its span, or all lines if it has none.
  kDrain    ///< It waits for the unit's earlier loads and stores.
};

/// What an instruction reads or writes besides its operands, its results and memory.
using StateSet = uint8_t;
namespace state {
inline constexpr StateSet kArithmeticMode = 1U << 0U;  ///< The bits of CTRL that govern saturation and casts.
inline constexpr StateSet kAtomicMode = 1U << 1U;      ///< Those that make copies to GM atomic.
inline constexpr StateSet kCtrl = kArithmeticMode | kAtomicMode;
inline constexpr StateSet kMaskSpr = 1U << 2U;
inline constexpr StateSet kCopySetup = 1U << 3U;  ///< The loops and the pad value of the older copies.
inline constexpr StateSet kAr = 1U << 4U;
inline constexpr StateSet kSqueezedBytes = 1U << 5U;
inline constexpr StateSet kMergeCounts = 1U << 6U;
inline constexpr StateSet kUnmodelled = 1U << 7U;  ///< A special register that nothing here reads.
}  // namespace state

/// What lowering knows of the value that an instruction gives.
enum class Algebra : uint8_t {
  kOpaque,
  kRename,      ///< Its operand under another type, at no cost.
  kLinear,      ///< A sum, a difference or a change of width.
  kAdvance,     ///< A pointer plus an offset.
  kProduct,     ///< Linear in either operand.
  kShift,       ///< Linear in its first operand.
  kSelect,      ///< Its second or its third operand, by its first.
  kBroadcast,   ///< Its scalar operand in every lane.
  kEmptyStream  ///< The same each time, though each stream needs its own.
};

enum class Accuracy : uint8_t { kExact, kOneUlp, kComposed, kInferred };

inline constexpr int64_t kAbsent = -1;
inline constexpr int64_t kRequired = -2;

struct AttrSpec {
  std::string_view name;
  /// Separated by spaces; `A|B` are two spellings of one token. An attribute's value is its token's position.
  std::string_view tokens;
  int64_t fallback = kRequired;
};

struct OpInfo;
class Context;

/// One use of an instruction, without its operands.
struct Form {
  const OpInfo* info = nullptr;
  std::array<int64_t, 3> attrs{kAbsent, kAbsent, kAbsent};
  /// For each operand, its position in Syntax::operands.
  std::vector<uint8_t> slots;
  // verify() sets the next six.
  DType type = DType::kU8;
  DType type2 = DType::kU8;
  uint8_t width = 1;           ///< Bytes in a lane of `type`.
  uint8_t scale = 1;           ///< Bytes in one unit of an offset from the first pointer operand.
  Space space = Space::kUb;    ///< Of the first pointer operand.
  bool vector_source = false;  ///< Whether the first operand is a vector.
  SourceLoc loc;

  /// The value of the attribute with this name, or kAbsent.
  int64_t attr(std::string_view name) const;
};

struct Signature {
  std::span<const Type> operands;
  std::span<const Type> results;
};

using ExecFn = void (*)(Context&);

/// The code that runs a Form.
struct Binding {
  ExecFn exec = nullptr;
};

/// What a scalar instruction computes, as far as its time depends on that.
enum class ScalarWork : uint8_t { kInteger, kFloat, kDivide };

/// What an instruction of a warp does. isa/ops/threads.h has a row for each.
enum class ThreadWork : uint8_t {
  kInteger,
  kFloat,
  kDivide,
  kSpecial,  ///< An exponential, a logarithm or a root.
  kLoad,
  kUncachedLoad,
  kStore,
  kAtomic,
  kReduction,  ///< An atomic update whose old value is not used.
  kExchange,   ///< A shuffle, vote or reduction among the lanes.
  kFence,
  kBarrier,
  kYield,  ///< No instruction: all warps are waiting for another block.
  kBegin,
  kEnd,
};

struct OpInfo {
  std::string name{};
  Syntax syntax{};
  Role role = Role::kCompute;
  DTypeSet types = 0;  ///< What the primary type may be; 0 for any.
  std::vector<AttrSpec> attrs{};
  /// The row under `timing.` in a config. Empty if the instruction costs nothing in the vector pipeline.
  std::string_view timing{};
  Flow flow = Flow::kDefined;
  std::string_view summary{};
  ExecFn exec = nullptr;
  /// In place of `exec`, for instructions with code per type or mode.
  Binding (*bind)(const Form&) = nullptr;
  /// What is wrong with a use that fits `syntax` and `types`; empty if nothing is.
  std::string (*check)(const Form&, const Signature&) = nullptr;
  /// In place of `timing`, where the row depends on the mode.
  std::string_view (*timing_of)(const Form&) = nullptr;
  Accuracy accuracy = Accuracy::kExact;
  /// Stays where it is written, because it may fault or it touches hidden state.
  bool pinned = false;
  StateSet reads = 0;
  StateSet writes = 0;
  Algebra algebra = Algebra::kOpaque;
  /// A gather or scatter: a vector holds its addresses.
  bool indexed = false;
  /// Of a lanewise instruction: a bit of the result depends on at most one bit of each vector.
  bool bitwise = false;
  Shuffle shuffle = Shuffle::kNone;
  Caching caching = Caching::kNone;
  ScalarWork work = ScalarWork::kInteger;
  /// It is no machine instruction, but adds to Code::ub_buffers.
  bool declares_buffer = false;
  Pipe pipe = Pipe::kScalar;
  Structure structure = Structure::kNone;
  std::string_view group{};
  ThreadWork thread_work = ThreadWork::kInteger;

  /// Whether it exists only inside a vector function.
  bool is_vector() const { return role >= Role::kAlias && role <= Role::kMemBar; }
};

/// The first spelling of each token.
std::vector<std::string> tokens_of(const AttrSpec& spec);
/// The value that `token` stands for, or kAbsent.
int64_t find_token(const AttrSpec& spec, std::string_view token);

Binding bind(const Form& form);
std::string_view timing_row(const Form& form);

}  // namespace aivsim
