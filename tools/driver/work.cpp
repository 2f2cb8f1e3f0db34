// Decides where a function's work hooks go, and what each counts.
#include <algorithm>
#include <functional>

#include "tools/driver/hooks.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// Both counts and the kind share one 32-bit immediate.
constexpr uint32_t kMostPerHook = 0x3fff;

struct BasicBlock {
  size_t begin = 0;
  size_t end = 0;
  std::vector<size_t> successors{};
  bool has_hook = false;
  /// Whether it leads back to a block that led to it. A jump backwards may only rejoin a branch.
  bool closes_loop = false;
};

/// The commonest calls that do not come back. To miss one may add a hook that no loop needs.
bool never_returns(const Instruction& instruction) {
  if (instruction.is(" ret ud2 ")) return true;
  if (!instruction.is(" call ") || instruction.operands.empty()) return false;
  const std::string_view name = instruction.operands[0].substr(0, instruction.operands[0].find('@'));
  return is_in(name, " _Unwind_Resume __cxa_throw __cxa_rethrow __assert_fail abort exit _ZSt9terminatev ") ||
         name.starts_with("_ZN6aivsim6native5faultE") ||
         (name.starts_with("_ZSt") && name.find("__throw_") != std::string_view::npos);
}

class WorkCounter {
 public:
  explicit WorkCounter(std::vector<Step>& steps) : steps_(steps) {
    bool has_ended = true;
    for (size_t i = 0; i < steps.size(); ++i) {
      const bool is_label = !steps[i].label.empty();
      if (has_ended || is_label) blocks_.push_back({i});
      if (is_label) labels_[steps[i].label] = blocks_.size() - 1;
      blocks_.back().end = i + 1;
      has_ended = steps[i].instruction.is_jump() || never_returns(steps[i].instruction);
    }
    for (size_t number = 0; number < blocks_.size(); ++number) {
      const Instruction& last = steps[blocks_[number].end - 1].instruction;
      if (const std::optional<size_t> target = target_of(last)) blocks_[number].successors.push_back(*target);
      if (!last.is(" jmp ") && !never_returns(last) && number + 1 < blocks_.size())
        blocks_[number].successors.push_back(number + 1);
    }
  }

  void run() && {
    find_loops();
    for (size_t number = 0; number < blocks_.size(); ++number) count(number);
    for (size_t number = 0; number < blocks_.size(); ++number) guard_cycle(number);
  }

 private:
  std::optional<size_t> target_of(const Instruction& instruction) const {
    if (!instruction.is_jump() || instruction.operands.empty()) return std::nullopt;
    const auto found = labels_.find(instruction.operands[0]);
    return found == labels_.end() ? std::nullopt : std::optional(found->second);
  }

  void find_loops() {
    enum State : uint8_t { kNew, kOnPath, kDone };
    std::vector<State> states(blocks_.size(), kNew);
    // Each block on it has the number of its successors that were followed.
    std::vector<std::pair<size_t, size_t>> path;
    for (size_t first = 0; first < blocks_.size(); ++first) {
      if (states[first] == kNew) path.emplace_back(first, 0);
      while (!path.empty()) {
        const size_t number = path.back().first;
        BasicBlock& block = blocks_[number];
        states[number] = kOnPath;
        if (path.back().second == block.successors.size()) {
          states[number] = kDone;
          path.pop_back();
          continue;
        }
        const size_t next = block.successors[path.back().second++];
        if (states[next] == kOnPath) block.closes_loop = true;
        if (states[next] == kNew) path.emplace_back(next, 0);
      }
    }
  }

  static Work work_of(const Step& step, const BasicBlock& block) {
    if (!step.is_counted) return Work::kFree;
    // A jump to an unknown place may close a loop too.
    if (step.instruction.is(" jmp ") && (block.closes_loop || block.successors.empty())) return Work::kOther;
    return step.instruction.work();
  }

  /// A line keeps its hook across the instructions of other lines, but not across their calls: those issue
  /// instructions, which later work must not precede.
  void count(size_t number) {
    BasicBlock& block = blocks_[number];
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
      const uint32_t kind = work == Work::kFloat ? 1 : work == Work::kDivide ? 2 : 0;
      const auto found = std::find_if(hooks.begin(), hooks.end(), [&](const Step* hook) {
        return hook->kind == kind && shares_line(hook);
      });
      Step* hook = found == hooks.end() ? hooks.emplace_back(&step) : *found;
      hook->kind = kind;
      ++(work == Work::kLinear ? hook->linear : hook->other);
      block.has_hook = true;
    }
  }

  /// The jump that closes a loop of the user's may have been given a line of aivsim's. Such a loop either has
  /// some instruction of the user's, or no way out.
  void guard_cycle(size_t number) {
    BasicBlock& block = blocks_[number];
    const auto begin = steps_.begin() + block.begin;
    const auto end = steps_.begin() + block.end;
    const auto counted = std::find_if(begin, end, [](const Step& step) { return step.is_counted; });
    if (block.has_hook || (counted == end && !block.closes_loop)) return;
    bool has_way_out = false;
    std::vector<bool> seen(blocks_.size());
    for (std::vector<size_t> pending = block.successors; !pending.empty();) {
      const size_t next = pending.back();
      pending.pop_back();
      const BasicBlock& reached = blocks_[next];
      has_way_out = has_way_out || reached.has_hook || reached.successors.empty();
      if (reached.has_hook || seen[next]) continue;
      seen[next] = true;
      pending.insert(pending.end(), reached.successors.begin(), reached.successors.end());
    }
    if (!seen[number] || (counted == end && has_way_out)) return;
    (counted == end ? end[-1] : *counted).other = 1;
    block.has_hook = true;
  }

  std::vector<Step>& steps_;
  std::vector<BasicBlock> blocks_;
  std::map<std::string_view, size_t> labels_;
};

}  // namespace

void count_work(std::vector<Step>& steps) { WorkCounter(steps).run(); }

}  // namespace aivsim::driver
