#include "tools/driver/basic_blocks.h"

#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// The commonest calls that do not come back. To miss one may add a hook that no loop needs.
bool never_returns(const Instruction& instruction) {
  if (instruction.is(" ret ud2 ")) return true;
  if (!instruction.is(" call ") || instruction.operands.empty()) return false;
  const std::string_view name = instruction.operands[0].substr(0, instruction.operands[0].find('@'));
  return is_in(name, " _Unwind_Resume __cxa_throw __cxa_rethrow __assert_fail abort exit _ZSt9terminatev ") ||
         name.starts_with("_ZN6aivsim6native5faultE") ||
         (name.starts_with("_ZSt") && name.find("__throw_") != std::string_view::npos);
}

void search_in_depth(std::vector<BasicBlock>& blocks) {
  enum State : uint8_t { kNew, kOnPath, kDone };
  std::vector<State> states(blocks.size(), kNew);
  // Each block on it has the number of its successors that were followed.
  std::vector<std::pair<size_t, size_t>> path;
  size_t left = blocks.size();
  for (size_t first = 0; first < blocks.size(); ++first) {
    if (states[first] == kNew) path.emplace_back(first, 0);
    while (!path.empty()) {
      const size_t number = path.back().first;
      BasicBlock& block = blocks[number];
      states[number] = kOnPath;
      if (path.back().second == block.successors.size()) {
        states[number] = kDone;
        block.order = --left;
        path.pop_back();
        continue;
      }
      const size_t next = block.successors[path.back().second++];
      if (states[next] == kOnPath) block.loop_headers.push_back(next);
      if (states[next] == kNew) path.emplace_back(next, 0);
    }
  }
}

}  // namespace

std::vector<BasicBlock> basic_blocks_of(const std::vector<Step>& steps) {
  std::vector<BasicBlock> blocks;
  std::map<std::string_view, size_t> labels;
  bool has_ended = true;
  for (size_t i = 0; i < steps.size(); ++i) {
    const bool is_label = !steps[i].label.empty();
    if (has_ended || is_label) blocks.push_back({i});
    if (is_label) labels[steps[i].label] = blocks.size() - 1;
    blocks.back().end = i + 1;
    has_ended = steps[i].instruction.is_jump() || never_returns(steps[i].instruction);
  }
  for (size_t number = 0; number < blocks.size(); ++number) {
    const Instruction& last = steps[blocks[number].end - 1].instruction;
    const auto target =
        last.is_jump() && !last.operands.empty() ? labels.find(last.operands[0]) : labels.end();
    if (target != labels.end()) blocks[number].successors.push_back(target->second);
    if (!last.is(" jmp ") && !never_returns(last) && number + 1 < blocks.size())
      blocks[number].successors.push_back(number + 1);
  }
  search_in_depth(blocks);
  return blocks;
}

}  // namespace aivsim::driver
