#include "runtime/native/function/recorder.h"

#include <utility>

namespace aivsim::native {
namespace {

constexpr size_t kDeepestLoop = 64;
/// From here on, a tape is cut at any place where it can be.
constexpr size_t kLongestTape = 1 << 20;
constexpr size_t kMostTokens = 2 * kLongestTape;

uint32_t take(uint32_t& from, uint32_t most) {
  const uint32_t taken = std::min(from, most);
  from -= taken;
  return taken;
}

}  // namespace

void Recorder::grow() {
  if (tape_.tokens.size() >= kMostTokens) {
    throw KernelFault(
        kinds::kInstructionLimit,
        "the vector function has run more than {} instructions without a for, while or do; does a "
        "goto or a recursion never end?",
        kMostTokens - kLongestTape);
  }
  tape_.tokens.reserve(std::bit_ceil(tape_.tokens.size() + 1));
}

void Recorder::begin_tape() {
  tape_.clear();
  tape_.is_resumed = !loops_.empty();
  work_ = 0;
  for (OpenLoop& loop : loops_) {
    if (loop.trips != 0) loop.trips = (loop.trips - 1) % copies_in(*loop.node) + 1;
    add_header(loop);
  }
}

void Recorder::add_header(OpenLoop& loop) {
  loop.token = tape_.tokens.size();
  new_token() = {loop.node->id, UINT16_MAX, 0, Token::kLoop};
  new_token() = {Token::kCutShort, static_cast<uint16_t>(loop.trips), 0, Token::kTrips};
}

void Recorder::begin_loop(const Node& loop) {
  if (loops_.size() == kDeepestLoop)
    throw KernelFault(kinds::kInvalidOperand, "the loops of this vector function nest more than {} deep",
                      kDeepestLoop);
  trip_.allowed.linear += kLinearPerLoop;
  trip_.allowed.other += kOtherPerLoop;
  add_header(loops_.emplace_back(OpenLoop{&loop}));
}

void Recorder::add_excess_work() {
  Work excess = trip_.done;
  if (trip_.allowed.linear != 0) {
    take(excess.linear, trip_.allowed.linear + kLinearPerLoop);
    take(excess.other, trip_.allowed.other + kOtherPerLoop);
  }
  // The loop's own header comes last, so it is the first to be excused.
  for (size_t i = trip_.first_hook; excess.linear + excess.other != 0; ++i) {
    const Hook& hook = hooks_[i];
    const uint32_t count = take(excess.linear, hook.work.linear) + take(excess.other, hook.work.other);
    if (count == 0) continue;
    const Node& node = finder_.work_in_function(hook.return_address);
    new_token() = {node.id, static_cast<uint16_t>(count), 0, Token::kWork};
    work_ += count;
  }
}

bool Recorder::cut(const OpenLoop& loop) {
  // A loop that is cut stays a loop, so those that might be unrolled are spared.
  const bool was_cut = tape_.tokens[loop.token + 1].count != 0;
  const bool is_long = tape_.tokens.size() - loop.token > kShortLoop &&
                       (loop.node->unroll == 1 || loop.trips >= 2 * kMostUnrolled);
  tape_.is_cut = loop.trips % copies_in(*loop.node) == 0 &&
                 (was_cut || is_long || tape_.tokens.size() + work_ >= kLongestTape);
  if (tape_.is_cut) trip_.done = {};
  return tape_.is_cut;
}

std::optional<uint32_t> Recorder::counted_trip(size_t level) const {
  for (size_t i = loops_.size(); i-- > 0;) {
    if (loops_[i].node->counted && level-- == 0) return loops_[i].all_trips - 1;
  }
  return std::nullopt;
}

void Recorder::end_loop() {
  const OpenLoop& loop = loops_.back();
  if (loop.trips != 0) {
    end_trip();
    --loops_in_trip_;
    // The host's compiler prepares an inner loop's addresses in the outer one.
    const uint32_t for_addresses = std::exchange(trip_, loop.outer).allowed.linear;
    trip_.allowed.linear += for_addresses;
  }
  tape_.tokens[loop.token].count =
      static_cast<uint16_t>(std::min<size_t>(tape_.tokens.size() - loop.token, UINT16_MAX));
  tape_.tokens[loop.token + 1].value = loop.trips;
  new_token() = {.kind = Token::kExit};
  loops_.pop_back();
}

}  // namespace aivsim::native
