// The stream of dynamic instructions. Front ends make it; timing and checking consume it.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "isa/ops/context.h"

namespace aivsim {

enum class EventKind : uint8_t {
  kInstruction,  ///< On the scalar unit, or inside a vector function.
  kTransfer,     ///< A whole DMA, sort or copy within UB.
  kSync,
  kBeginFunction,
  kEndFunction,
  kLoopEnter,
  kLoopRepeat,
  kLoopExit,
  kBranch,
  /// A call of a SIMT function. Its span is no access, but the UB that is free for the data cache.
  kBeginThreads,
  kWarp,           ///< An instruction for all the lanes that a warp has left.
  kDivergentWarp,  ///< One for some of them, while the others wait.
  kEndThreads,
  /// The scalar unit hands `pipe` its next command, which follows at once in the stream.
  kEnqueue,
  /// The same, but the pipe waits for something that comes later in the program, and so does the command.
  kEnqueueBlocked,
};

constexpr bool is_of_warp(EventKind kind) {
  return kind == EventKind::kWarp || kind == EventKind::kDivergentWarp;
}

struct Event {
  const Inst* inst = nullptr;
  uint32_t spans : 24 = 0;  ///< How many of the piece's spans, in order, are its own.
  EventKind kind : 8 = EventKind::kInstruction;
  /// Only `pipe` has meaning for the kinds other than kSync. But `id` is the number of a warp, and for
  /// kBeginThreads how many there are.
  Sync on{};
};

/// A load whose upper lanes the kernel masks off, so that only the first bytes of its span can race.
struct Tail {
  size_t span = 0;  ///< In the piece.
  uint32_t used_bytes = 0;
};

/// A compiled kernel declares a buffer of UB as it runs.
struct Declaration {
  uint32_t event = 0;   ///< The next in the piece.
  uint32_t buffer = 0;  ///< In Code::ub_buffers.
};

/// What reports say of a stretch of the stream.
struct StreamCounts {
  uint64_t instructions = 0;
  uint64_t vector_instructions = 0;
  uint64_t ub_accesses = 0;
  /// Of what it wrote below the static arrays and the reserved bytes.
  uint64_t ub_end = 0;
};

struct CallBody;

/// A call of a vector function that lies wholly in one piece.
struct FunctionCall {
  using Digest = std::array<uint64_t, 2>;

  size_t first_event = 0;
  /// With those that begin and end it.
  size_t events = 0;
  size_t spans = 0;
  /// Of its events, spans and tails.
  Digest digest{};
  /// If not null, the piece has only the first and the last of its events.
  const CallBody* body = nullptr;
};

/// A call that comes again and again, kept once for the whole launch. It touches only UB.
struct CallBody {
  std::vector<Event> events;
  std::vector<Span> spans;
  /// The same without their tails.
  std::vector<Span> used_spans;
  FunctionCall::Digest digest{};
  /// Of all but its first event.
  StreamCounts counts{};
};

struct MaskSpr {
  using Bits = std::array<uint64_t, 2>;  ///< MASK0, MASK1.

  Bits bits = ScalarSpecials().mask_spr;
  bool counter_mode = false;
};

/// The mask that governs a vector instruction, or the SPR as a scalar one that may change it leaves it.
using EventMask = std::variant<std::monostate, Mask, MaskSpr>;

/// What comes after a piece.
enum class Progress : uint8_t { kMore, kAllCores, kFinished, kFaulted };

/// A bounded stretch of one block's stream. Each pipe's events are in its own order, a wait comes after the
/// set that it takes, and the events of a vector function or a SIMT function are never interleaved with
/// others.
struct Piece {
  uint64_t block = 0;
  std::vector<Event> events;
  std::vector<Span> spans;
  std::vector<Tail> tails;
  /// Consumers may use these to save work. A front end adds those that have a body, if the launch allows any,
  /// and leaves the rest to find_calls().
  std::vector<FunctionCall> calls;
  /// If asked for, one for each event: of the values that it produced.
  std::vector<uint32_t> digests;
  /// If asked for, one for each event.
  std::vector<EventMask> masks;
  /// If asked for, one for each span: in GM, its rows with no gaps, as its instruction leaves them.
  std::vector<std::vector<uint8_t>> gm_data;
  /// Faults, and findings that need values.
  std::vector<Diagnostic> findings;
  Progress progress = Progress::kMore;
  /// What comes next may wait for another block or release one, so the other cores should catch up first.
  bool ends_turn = false;
  // Traces do not keep the rest.
  std::vector<Declaration> declarations;
  /// What it takes from the launch's budget of instructions.
  uint64_t steps = 0;
  /// The core should take its next piece at once, while its UB is in the host's cache.
  bool leads_on = false;

  /// Calls `visit(event, its spans)` in order.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    const Span* next = spans.data();
    for (const Event& event : events) {
      visit(event, std::span<const Span>(next, event.spans));
      next += event.spans;
    }
  }

  /// Cuts the events into the calls and what lies between them. Calls `visit(events, first span, call)` for
  /// each part, with null for what is no call. `own` is `spans`, or a copy without tails if `drops_tails`.
  template <class Visitor>
  void for_each_part(const Span* own, bool drops_tails, const Visitor& visit) const {
    size_t event = 0;
    for (const FunctionCall& call : calls) {
      visit(std::span(events).subspan(event, call.first_event - event), own, nullptr);
      for (; event < call.first_event; ++event) own += events[event].spans;
      if (const CallBody* const body = call.body) {
        visit(std::span(body->events), (drops_tails ? body->used_spans : body->spans).data(), &call);
      } else {
        visit(std::span(events).subspan(event, call.events), own, &call);
      }
      event += call.events;
      own += call.spans;
    }
    visit(std::span(events).subspan(event), own, nullptr);
  }
};

/// The blocks of one launch, as the cores draw on them.
class Stream {
 public:
  virtual ~Stream() = default;
  /// Puts the next block on `core`; false if none is left.
  virtual bool start_block(size_t core) = 0;
  /// The next piece of the block on `core`, valid until the next call.
  virtual const Piece& pull(size_t core) = 0;
  /// Tells the block on `core` the cycle at which its next piece will begin.
  virtual void set_cycle(size_t core, uint64_t cycle) = 0;
  /// A hint, which changes no result: `core` has nearly used up what it has pulled.
  virtual void expect_pull(size_t /*core*/) {}
};

/// `ub_limit` is where the static arrays or the reserved bytes begin.
StreamCounts counts_of(std::span<const Event> events, std::span<const Span> spans, uint64_t ub_limit);

/// Such as `flag PIPE_MTE2 -> PIPE_V id 0` or `buffer 3`: what a wait, set, acquire or release is about.
std::string subject_of(const Sync& sync);

/// Numbers the flags and buffers of a core from 0.
inline constexpr size_t kSyncSubjects = kPipeCount * kPipeCount * kFlagIds + kBufferIds;
constexpr size_t subject_index(const Sync& sync) {
  if (sync.kind != SyncKind::kSet && sync.kind != SyncKind::kWait)
    return kSyncSubjects - kBufferIds + sync.id;
  const size_t from = index_of(sync.kind == SyncKind::kSet ? sync.pipe : sync.peer);
  const size_t to = index_of(sync.kind == SyncKind::kSet ? sync.peer : sync.pipe);
  return (from * kPipeCount + to) * kFlagIds + sync.id;
}

}  // namespace aivsim
