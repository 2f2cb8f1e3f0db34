// Decides where a function's work hooks go, and what each counts.
#include <algorithm>
#include <functional>

#include "tools/driver/basic_blocks.h"

namespace aivsim::driver {
namespace {

/// Both counts and the kind share one 32-bit immediate.
constexpr uint32_t kMostPerHook = 0x3fff;

class WorkCounter {
 public:
  explicit WorkCounter(std::vector<Step>& steps)
      : steps_(steps), blocks_(basic_blocks_of(steps)), has_hook_(blocks_.size()) {}

  void run() && {
    for (size_t number = 0; number < blocks_.size(); ++number) count(number);
    for (size_t number = 0; number < blocks_.size(); ++number) guard_cycle(number);
  }

 private:
  static Work work_of(const Step& step, const BasicBlock& block) {
    if (!step.is_counted) return Work::kFree;
    // A jump to an unknown place may close a loop too.
    if (step.instruction.is(" jmp ") && (!block.loop_headers.empty() || block.successors.empty()))
      return Work::kOther;
    return step.instruction.work();
  }

  /// A line keeps its hook across the instructions of other lines, but not across their calls: those issue
  /// instructions, which later work must not precede.
  void count(size_t number) {
    const BasicBlock& block = blocks_[number];
    std::vector<Step*> hooks;
    for (size_t i = block.begin; i < block.end; ++i) {
      Step& step = steps_[i];
      const auto shares_line = [&](const Step* hook) {
        return hook->frame == step.frame && hook->place.file == step.place.file &&
               hook->place.line == step.place.line && hook->linear + hook->other < kMostPerHook;
      };
      if (step.instruction.is(" call ")) std::erase_if(hooks, std::not_fn(shares_line));
      const Work work = work_of(step, block);
      if (work == Work::kFree) continue;
      const uint32_t kind =
          work < Work::kFloat ? 0 : static_cast<uint32_t>(work) - static_cast<uint32_t>(Work::kOther);
      const auto found = std::find_if(hooks.begin(), hooks.end(), [&](const Step* hook) {
        return hook->kind == kind && shares_line(hook);
      });
      Step* hook = found == hooks.end() ? hooks.emplace_back(&step) : *found;
      hook->kind = kind;
      ++(work == Work::kLinear ? hook->linear : hook->other);
      has_hook_[number] = true;
    }
  }

  /// The jump that closes a loop of the user's may have been given a line of aivsim's. Such a loop either has
  /// some instruction of the user's, or no way out.
  void guard_cycle(size_t number) {
    const BasicBlock& block = blocks_[number];
    const auto begin = steps_.begin() + block.begin;
    const auto end = steps_.begin() + block.end;
    const auto counted = std::find_if(begin, end, [](const Step& step) { return step.is_counted; });
    if (has_hook_[number] || (counted == end && block.loop_headers.empty())) return;
    bool has_way_out = false;
    std::vector<bool> seen(blocks_.size());
    for (std::vector<size_t> pending = block.successors; !pending.empty();) {
      const size_t next = pending.back();
      pending.pop_back();
      const BasicBlock& reached = blocks_[next];
      has_way_out = has_way_out || has_hook_[next] || reached.successors.empty();
      if (has_hook_[next] || seen[next]) continue;
      seen[next] = true;
      pending.insert(pending.end(), reached.successors.begin(), reached.successors.end());
    }
    if (!seen[number] || (counted == end && has_way_out)) return;
    (counted == end ? end[-1] : *counted).other = 1;
    has_hook_[number] = true;
  }

  std::vector<Step>& steps_;
  std::vector<BasicBlock> blocks_;
  std::vector<bool> has_hook_;
};

}  // namespace

void count_work(std::vector<Step>& steps) { WorkCounter(steps).run(); }

}  // namespace aivsim::driver
