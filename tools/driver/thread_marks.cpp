// Tells the threads where each hook and call stands in its function, and what kind of access it makes.
#include <algorithm>
#include <bit>
#include <span>

#include "runtime/native/threads/call_marks.h"
#include "tools/driver/basic_blocks.h"

namespace aivsim::driver {
namespace {

/// For each block, the places of the headers of the loops around it, from the outermost, and then its own.
std::vector<std::vector<size_t>> nests_of(const std::vector<BasicBlock>& blocks) {
  std::vector<std::vector<size_t>> predecessors(blocks.size());
  std::map<size_t, std::vector<size_t>> latches;  // By the place of their header.
  for (size_t number = 0; number < blocks.size(); ++number) {
    for (const size_t next : blocks[number].successors) predecessors[next].push_back(number);
    for (const size_t header : blocks[number].loop_headers) latches[blocks[header].order].push_back(number);
  }
  std::vector<std::vector<size_t>> nests(blocks.size());
  for (auto& [header, pending] : latches) {
    while (!pending.empty()) {
      const size_t number = pending.back();
      pending.pop_back();
      if (blocks[number].order < header || (!nests[number].empty() && nests[number].back() == header))
        continue;
      nests[number].push_back(header);
      if (blocks[number].order != header)
        pending.insert(pending.end(), predecessors[number].begin(), predecessors[number].end());
    }
  }
  for (size_t number = 0; number < blocks.size(); ++number) nests[number].push_back(blocks[number].order);
  return nests;
}

/// In the order of their ranks.
std::vector<Step*> rank(std::vector<Step>& steps, const std::vector<BasicBlock>& blocks) {
  struct Entry {
    std::vector<size_t> nest;
    const BasicBlock* block;
    bool ends_loop;
  };
  std::vector<std::vector<size_t>> nests = nests_of(blocks);
  std::vector<Entry> entries;
  for (size_t number = 0; number < blocks.size(); ++number) {
    std::vector<size_t>& nest = nests[number];
    entries.push_back({nest, &blocks[number], false});
    if (nest.size() < 2 || nest[nest.size() - 2] != nest.back()) continue;
    nest.back() = SIZE_MAX;
    entries.push_back({nest, &blocks[number], true});
  }
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.nest < b.nest; });
  std::vector<Step*> ordered;
  uint32_t next = 0;
  for (const auto& [nest, block, ends_loop] : entries) {
    if (ends_loop && !steps[block->begin].label.empty()) steps[block->begin].marks.trip_rank = ++next;
    for (size_t at = block->begin; !ends_loop && at < block->end; ++at)
      ordered.emplace_back(&steps[at])->marks.rank = ++next;
  }
  return ordered;
}

/// The compiler copies a struct in the widest moves that it can, whatever the alignment of its members.
uint32_t alignment_of(const Step& step, std::span<const Step> block, const Authors& authors) {
  constexpr uint32_t kWidest = 16;
  const Instruction& instruction = step.instruction;
  const uint32_t bytes = instruction.memory_use().value_or(MemoryUse{1}).bytes;
  // Our headers move a short vector whole.
  if (authors.of_line(step.at) == Author::kAivsim || instruction.is(" movaps movdqa "))
    return std::bit_floor(bytes);
  if (bytes >= kWidest) return 1;
  const auto base_of = [](std::string_view operand) {
    return operand.substr(std::min(operand.find('('), operand.size()));
  };
  const std::string_view operand = *instruction.pointer_operand();
  const auto is_another_part = [&](const Step& other) {
    const std::string_view* const own = other.instruction.pointer_operand();
    return own != nullptr && *own != operand && base_of(*own) == base_of(operand) &&
           other.place.line == step.place.line;
  };
  const bool is_move = instruction.mnemonic.starts_with("mov") && instruction.mnemonic != "movss";
  return is_move && std::any_of(block.begin(), block.end(), is_another_part) ? 1 : std::bit_floor(bytes);
}

}  // namespace

void mark_for_threads(std::vector<Step>& steps, const Authors& authors) {
  constexpr size_t kNear = 16;
  const std::vector<BasicBlock> blocks = basic_blocks_of(steps);
  follow_loads(rank(steps, blocks));
  for (const BasicBlock& block : blocks) {
    for (size_t at = block.begin; at < block.end; ++at) {
      Step& step = steps[at];
      if (step.instruction.pointer_operand() == nullptr) continue;
      const size_t first = std::max(block.begin + kNear, at) - kNear;
      step.marks.alignment = alignment_of(
          step, std::span(steps).subspan(first, std::min(block.end, at + kNear) - first), authors);
      step.marks.is_volatile = authors.may_be_volatile(step.place);
    }
  }
}

std::string with_marks(const std::string& lines, const ThreadMarks& marks) {
  namespace bits = native::call_marks;
  const uint32_t word = bits::kHighBit | marks.rank << bits::kRankShift |
                        (marks.is_volatile ? bits::kVolatile : 0U) |
                        (marks.follows_load ? bits::kFollowsLoad : 0U);
  std::string marked;
  for (size_t begin = 0, end = 0; begin < lines.size(); begin = end) {
    end = lines.find('\n', begin) + 1;
    const std::string_view line = std::string_view(lines).substr(begin, end - begin);
    marked += line;
    if (!line.starts_with("\tcall") || line.find("aivsim_float_to") != std::string_view::npos) continue;
    const bool is_access = line.find("*aivsim_access@") != std::string_view::npos;
    marked +=
        "\tnopl\t" + std::to_string(word | (is_access ? std::bit_width(marks.alignment) : 0)) + "(%rax)\n";
  }
  return marked;
}

}  // namespace aivsim::driver
