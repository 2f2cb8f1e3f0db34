#include "isa/lower/schedule.h"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>
#include <set>

namespace aivsim {
namespace {

/// A vector or mask register.
using Name = std::pair<RegFile, uint32_t>;

std::optional<Name> name_of(RegId reg) {
  if (reg.file != RegFile::kVector && reg.file != RegFile::kMask) return std::nullopt;
  return Name{reg.file, reg.index};
}

/// The instructions of a basic block, and what orders them.
class Block {
 public:
  explicit Block(std::span<Inst> insts) : insts_(insts), nodes_(insts.size()) {
    link_values();
    link_state();
  }

  /// Each instruction's copies come before the next instruction, as many at a time as the registers allow.
  void interleave(const std::set<Name>& spare) {
    std::map<uint32_t, std::pair<size_t, size_t>> seen;
    size_t most_copies = 1;
    for (size_t i = 0; i < insts_.size(); ++i) {
      nodes_[i].first_copy = i;
      if (insts_[i].copy_of == kNoChain) continue;
      auto& [first, copies] = seen.try_emplace(insts_[i].copy_of, i, 0).first->second;
      nodes_[i].first_copy = first;
      nodes_[i].copy = copies++;
      most_copies = std::max(most_copies, copies);
    }
    for (size_t group = most_copies; group > 1; group = (group + 1) / 2) {
      if (const auto renamed = renamed_in(order_for(group), spare)) {
        std::copy(renamed->begin(), renamed->end(), insts_.begin());
        return;
      }
    }
  }

 private:
  static constexpr size_t kFromOutside = SIZE_MAX;

  struct Value {
    Name name;
    size_t producer = kFromOutside;
    std::vector<size_t> readers{};
    /// It is overwritten within the block, so any register will do.
    bool is_local = false;
  };
  struct Node {
    std::vector<size_t> successors;
    size_t predecessors = 0;
    /// In `values_`, for the vector and mask registers among Inst::in and Inst::out.
    std::vector<size_t> reads;
    std::vector<size_t> writes;
    size_t first_copy = 0;
    size_t copy = 0;
  };

  void link(size_t before, size_t after) {
    if (before == after || before == kFromOutside) return;
    nodes_[before].successors.push_back(after);
    ++nodes_[after].predecessors;
  }

  void link_values() {
    std::map<Name, size_t> current;
    std::map<Name, size_t> incoming;
    for (size_t i = 0; i < insts_.size(); ++i) {
      for (const RegId reg : insts_[i].in) {
        const std::optional<Name> name = name_of(reg);
        if (!name) continue;
        if (current.try_emplace(*name, values_.size()).second) {
          incoming[*name] = values_.size();
          values_.push_back({*name});
        }
        Value& value = values_[nodes_[i].reads.emplace_back(current[*name])];
        value.readers.push_back(i);
        link(value.producer, i);
      }
      for (const RegId reg : insts_[i].out) {
        const std::optional<Name> name = name_of(reg);
        if (!name) continue;
        if (current.contains(*name))
          values_[current[*name]].is_local = values_[current[*name]].producer != kFromOutside;
        current[*name] = nodes_[i].writes.emplace_back(values_.size());
        values_.push_back({*name, i});
      }
    }
    // What leaves the block in a register must wait for the readers of what came in it.
    for (const auto& [name, first] : incoming) {
      if (current[name] == first) continue;
      for (const size_t reader : values_[first].readers) link(reader, values_[current[name]].producer);
    }
  }

  /// An unaligned stream keeps its order, and so does all that changes the core's state.
  void link_state() {
    std::map<uint32_t, size_t> latest;
    for (size_t i = 0; i < insts_.size(); ++i) {
      const Inst& inst = insts_[i];
      if (inst.stream_chain == kNoChain && inst.form.info->writes == 0) continue;
      link(std::exchange(latest.try_emplace(inst.stream_chain, kFromOutside).first->second, i), i);
    }
  }

  std::vector<size_t> order_for(size_t group) const {
    using Rank = std::tuple<size_t, size_t, size_t>;
    std::priority_queue<Rank, std::vector<Rank>, std::greater<>> ready;
    const auto make_ready = [&](size_t i) { ready.emplace(nodes_[i].copy / group, nodes_[i].first_copy, i); };
    std::vector<size_t> waits_for;
    for (const Node& node : nodes_) {
      if (node.predecessors == 0) make_ready(waits_for.size());
      waits_for.push_back(node.predecessors);
    }
    std::vector<size_t> order;
    while (!ready.empty()) {
      order.push_back(std::get<2>(ready.top()));
      ready.pop();
      for (const size_t next : nodes_[order.back()].successors) {
        if (--waits_for[next] == 0) make_ready(next);
      }
    }
    return order;
  }

  /// Nothing if the `spare` registers are too few.
  std::optional<std::vector<Inst>> renamed_in(const std::vector<size_t>& order, std::set<Name> spare) const {
    std::vector<Name> names;
    std::vector<size_t> unread;
    for (const Value& value : values_) {
      names.push_back(value.name);
      unread.push_back(value.readers.size());
    }
    const auto rename = [&](std::vector<RegId>& registers, const std::vector<size_t>& values) {
      auto value = values.begin();
      for (RegId& reg : registers) {
        if (name_of(reg)) reg.index = names[*value++].second;
      }
    };
    std::vector<Inst> renamed;
    for (const size_t i : order) {
      Inst& inst = renamed.emplace_back(insts_[i]);
      rename(inst.in, nodes_[i].reads);
      for (const size_t value : nodes_[i].reads) {
        if (--unread[value] == 0 && values_[value].is_local) spare.insert(names[value]);
      }
      for (const size_t value : nodes_[i].writes) {
        if (!values_[value].is_local) continue;
        const auto free = spare.lower_bound({names[value].first, 0});
        if (free == spare.end() || free->first != names[value].first) return std::nullopt;
        names[value] = *free;
        if (unread[value] != 0) spare.erase(free);
      }
      rename(inst.out, nodes_[i].writes);
    }
    return renamed;
  }

  std::span<Inst> insts_;
  std::vector<Node> nodes_;
  std::vector<Value> values_;
};

bool touches(const Inst& inst, RegFile file) {
  const auto is_in_file = [&](RegId reg) { return reg.file == file; };
  return std::any_of(inst.in.begin(), inst.in.end(), is_in_file) ||
         std::any_of(inst.out.begin(), inst.out.end(), is_in_file);
}

/// A load takes longer than a mask, so it goes first. One that touches no mask cannot depend on it.
void hoist_loads(std::span<Inst> block) {
  const auto is_free_load = [](const Inst& inst) {
    return inst.form.info->role == Role::kLoad && !touches(inst, RegFile::kMask);
  };
  const auto may_move = [&](const Inst& inst) {
    return inst.folded || is_free_load(inst) ||
           (inst.form.info->role == Role::kCompute && !touches(inst, RegFile::kVector));
  };
  for (auto first = block.begin(); first != block.end();) {
    const auto last = std::find_if_not(first, block.end(), may_move);
    const auto loads_end =
        std::find_if(std::reverse_iterator(last), std::reverse_iterator(first), is_free_load).base();
    // Folded arithmetic stays with the loads whose addresses it makes.
    std::stable_partition(first, loads_end,
                          [&](const Inst& inst) { return inst.folded || is_free_load(inst); });
    first = std::find_if(last, block.end(), may_move);
  }
}

std::set<Name> unused_by(std::span<const Inst> function, const Target& target) {
  std::set<Name> spare;
  for (uint32_t i = 0; i < target.vector_registers; ++i) spare.emplace(RegFile::kVector, i);
  for (uint32_t i = 0; i < target.mask_registers; ++i) spare.emplace(RegFile::kMask, i);
  for (const Inst& inst : function) {
    for (const RegId reg : inst.out) spare.erase({reg.file, reg.index});
  }
  return spare;
}

}  // namespace

bool is_schedulable(const Inst& inst) {
  const Role role = inst.form.info->role;
  return inst.step == Step::kRun && !inst.folded && !inst.from_allocator &&
         (role == Role::kCompute || role == Role::kLoad || role == Role::kStore);
}

std::vector<Inst> scheduled(std::span<const Inst> function, const Target& target) {
  std::vector<Inst> insts(function.begin(), function.end());
  if (!target.schedules) return insts;
  std::set<uint32_t> entries;
  for (const Inst& inst : function) entries.insert(inst.target);
  const auto is_in_block = [](const Inst& inst) {
    return is_schedulable(inst) || (inst.step == Step::kRun && inst.folded);
  };
  const auto ends_block = [&](const Inst& inst) { return !is_in_block(inst) || entries.contains(inst.id); };
  std::optional<std::set<Name>> spare;
  for (auto first = insts.begin(); (first = std::find_if(first, insts.end(), is_in_block)) != insts.end();) {
    const std::span block(first, std::find_if(first + 1, insts.end(), ends_block));
    if (std::any_of(block.begin(), block.end(), [](const Inst& inst) { return inst.copy_of != kNoChain; }))
      Block(block).interleave(spare ? *spare : spare.emplace(unused_by(function, target)));
    hoist_loads(block);
    first += std::ssize(block);
  }
  return insts;
}

}  // namespace aivsim
