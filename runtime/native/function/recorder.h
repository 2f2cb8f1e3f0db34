// Writes the tape of the call that a core is in.
//
// It also decides which scalar code in a loop takes time. The hardware counts trips and generates addresses
// by itself, so each trip is allowed the host instructions that those usually take, and only the rest count.
#pragma once

#include "runtime/native/function/tape.h"
#include "runtime/native/node_finder.h"

namespace aivsim::native {

class Recorder {
 public:
  Recorder(Tape& tape, NodeFinder& finder) : tape_(tape), finder_(finder) {}

  /// Starts a tape, which goes on with the loops that are open.
  void begin_tape();

  void add(const Node& node, size_t spans, uint32_t active_bytes) {
    Token& token = new_token();
    token.value = node.id;
    token.count = static_cast<uint16_t>(spans);
    token.active = static_cast<uint8_t>(active_bytes / LaneUse::kGrain);
    trip_.allowed.linear += 1 + kLinearPerOperand * static_cast<uint32_t>(node.scalars.size());
  }
  void add_reset() { new_token().kind = Token::kReset; }
  /// False if it is the scalar unit's, as all work outside loops is.
  bool add_work(uintptr_t return_address, uint32_t linear, uint32_t other) {
    // Only a goto or a recursion makes a trip with more than a token can count.
    if (loops_in_trip_ == 0 || trip_.done.linear + trip_.done.other + linear + other > UINT16_MAX)
      return false;
    trip_.done.linear += linear;
    trip_.done.other += other;
    Hook& hook = hooks_.emplace_back();
    hook.return_address = return_address;
    hook.work = {linear, other};
    return true;
  }

  void begin_loop(const Node& loop);
  /// False if the tape is cut instead. Then it must be called again, on the next tape.
  bool begin_trip() {
    OpenLoop& loop = loops_.back();
    if (loop.trips == 0) {
      loop.outer = trip_;
      ++loops_in_trip_;
    } else {
      end_trip();
      if (tape_.tokens.size() + work_ >= kLongTape && cut(loop)) return false;
    }
    ++loop.trips;
    ++loop.all_trips;
    trip_ = {.first_hook = hooks_.size()};
    new_token().kind = Token::kTrip;
    return true;
  }
  void end_loop();
  /// As for hardware_loop_trip().
  std::optional<uint32_t> counted_trip(size_t level) const;

 private:
  static constexpr uint32_t kLinearPerOperand = 3;
  /// To step a counter, compare it and branch.
  static constexpr uint32_t kLinearPerLoop = 4;
  static constexpr uint32_t kOtherPerLoop = 1;
  /// In tokens and scalar instructions: from here on, a tape is cut at the next good place.
  static constexpr size_t kLongTape = 1 << 18;

  struct Work {
    uint32_t linear = 0;
    uint32_t other = 0;
  };
  struct Hook {
    uintptr_t return_address = 0;
    Work work;
  };
  struct Trip {
    Work done{};
    Work allowed{};
    size_t first_hook = 0;
  };
  struct OpenLoop {
    const Node* node;
    size_t token = 0;
    uint32_t trips = 0;  ///< On this tape.
    uint32_t all_trips = 0;
    Trip outer{};
  };

  Token& new_token() {
    if (tape_.tokens.size() == tape_.tokens.capacity()) [[unlikely]]
      grow();
    return tape_.tokens.emplace_back();
  }
  void end_trip() {
    if (trip_.done.linear > trip_.allowed.linear || trip_.done.other > trip_.allowed.other + kOtherPerLoop ||
        trip_.allowed.linear == 0)
      add_excess_work();
    hooks_.erase(hooks_.begin() + static_cast<ptrdiff_t>(trip_.first_hook), hooks_.end());
  }
  void grow();
  void add_header(OpenLoop& loop);
  void add_excess_work();
  bool cut(const OpenLoop& loop);

  Tape& tape_;
  NodeFinder& finder_;
  std::vector<OpenLoop> loops_;
  size_t loops_in_trip_ = 0;
  Trip trip_;
  std::vector<Hook> hooks_;
  size_t work_ = 0;  ///< On this tape.
};

}  // namespace aivsim::native
