// Gives registers to live ranges in order of their start. When none is free, the ranges that are least used
// for their length go to the stack, and each of their accesses borrows a register for one instruction.
#include <algorithm>
#include <deque>
#include <limits>
#include <set>

#include "isa/lower/live_ranges.h"

namespace aivsim {
namespace {

constexpr uint32_t kOnStack = UINT32_MAX;
/// All of the usual UB. The search for a free slot is linear, so there must be an end to them.
constexpr size_t kMaxSlots = 1024;
constexpr double kUnspillable = std::numeric_limits<double>::infinity();

/// Who has one register or stack slot, and when.
class Occupancy {
 public:
  std::set<size_t> owners(const Segments& segments) const {
    std::set<size_t> found;
    for (const auto& [first, last] : segments) {
      for (auto after = taken_.upper_bound(last);
           after != taken_.begin() && std::prev(after)->second.last >= first; --after) {
        found.insert(std::prev(after)->second.owner);
      }
    }
    return found;
  }
  bool is_free(const Segments& segments) const {
    return std::none_of(segments.begin(), segments.end(), [&](const auto& segment) {
      const auto after = taken_.upper_bound(segment.second);
      return after != taken_.begin() && std::prev(after)->second.last >= segment.first;
    });
  }
  void add(const Segments& segments, size_t owner) {
    for (const auto& [first, last] : segments) taken_[first] = {last, owner};
  }
  void remove(const Segments& segments) {
    for (const auto& segment : segments) taken_.erase(segment.first);
  }

 private:
  struct Tenancy {
    size_t last;
    size_t owner;
  };
  std::map<size_t, Tenancy> taken_;
};

class Allocator {
 public:
  Allocator(const std::vector<Line>& lines, const Target& target, VectorFunction& function)
      : live_(lines),
        target_(target),
        function_(function),
        registers_{std::vector<Occupancy>(target.vector_registers),
                   std::vector<Occupancy>(target.mask_registers)} {
    for (size_t id = 0; id < live_.ranges.size(); ++id) {
      const LiveRange& range = live_.ranges[id];
      double length = 1;
      for (const auto& [first, last] : range.segments) length += static_cast<double>(last - first);
      states_.push_back({range.frequency / length});
      if (!range.segments.empty()) waiting_.push_back(id);
    }
    std::sort(waiting_.begin(), waiting_.end(), [&](size_t a, size_t b) {
      return std::pair(live_.ranges[a].segments.begin()->first, a) <
             std::pair(live_.ranges[b].segments.begin()->first, b);
    });
    while (!waiting_.empty()) {
      const size_t id = waiting_.front();
      waiting_.pop_front();
      place(id);
    }
  }

  std::vector<Line> rewrite(std::vector<Line> lines) {
    std::vector<Line> out;
    for (size_t i = 0; i < lines.size(); ++i) {
      Inst& inst = lines[i].inst;
      const bool register_copy = lines[i].is_copy && is_allocated(inst.in[0]);
      if (register_copy && live_.range_of(inst.in[0]) == live_.range_of(inst.out[0])) continue;
      std::vector<Line> spills;
      std::set<size_t> reloaded;
      for (RegId& reg : inst.in) assign(reg, read_position(i), inst.form.loc, out, reloaded);
      for (RegId& reg : inst.out) assign(reg, write_position(i), inst.form.loc, spills, reloaded);
      if (!register_copy || inst.in[0] != inst.out[0]) out.push_back(std::move(lines[i]));
      out.insert(out.end(), spills.begin(), spills.end());
    }
    function_.stack_bytes =
        static_cast<uint32_t>(slots_[0].size() * sizeof(VReg) + slots_[1].size() * sizeof(Mask));
    return out;
  }

 private:
  struct State {
    double weight = 0;
    uint32_t reg = kOnStack;
    uint32_t slot = 0;
  };

  size_t file_index(size_t id) const { return live_.ranges[id].file == RegFile::kVector ? 0 : 1; }

  void place(size_t id) {
    std::vector<Occupancy>& file = registers_[file_index(id)];
    double least = states_[id].weight;
    uint32_t best = kOnStack;
    for (uint32_t reg = 0; reg < file.size() && (best == kOnStack || least >= 0); ++reg) {
      const std::set<size_t> owners = file[reg].owners(live_.ranges[id].segments);
      double cost = owners.empty() ? -1 : 0;
      for (const size_t owner : owners) cost += states_[owner].weight;
      if (cost >= least) continue;
      least = cost;
      best = reg;
    }
    if (best == kOnStack) return spill(id);
    for (const size_t owner : file[best].owners(live_.ranges[id].segments)) {
      file[best].remove(live_.ranges[owner].segments);
      spill(owner);
    }
    file[best].add(live_.ranges[id].segments, id);
    states_[id].reg = best;
  }

  void spill(size_t id) {
    if (states_[id].weight == kUnspillable)
      throw InputError(function_.loc,
                       "the chip has too few registers for one instruction of this vector function");
    std::vector<Occupancy>& slots = slots_[file_index(id)];
    const LiveRange range = live_.ranges[id];
    const auto free = std::find_if(slots.begin(), slots.end(),
                                   [&](const Occupancy& slot) { return slot.is_free(range.segments); });
    if (const size_t most = std::max<size_t>(kMaxSlots, target_.stack_bytes / sizeof(VReg));
        free == slots.end() && slots.size() == most) {
      throw InputError(function_.loc,
                       "this vector function spills more than {} values at once, which no stack in UB holds",
                       most);
    }
    states_[id].reg = kOnStack;
    states_[id].slot = static_cast<uint32_t>(free - slots.begin());
    (free == slots.end() ? slots.emplace_back() : *free).add(range.segments, id);
    for (const size_t position : range.accesses) {
      if (!borrowed_.emplace(std::pair(id, position), live_.ranges.size()).second) continue;
      waiting_.push_front(live_.ranges.size());
      live_.ranges.push_back({range.file, {{position & ~size_t{1}, position | 1U}}, {}, 0});
      states_.push_back({kUnspillable});
    }
  }

  void assign(RegId& reg, size_t position, const SourceLoc& loc, std::vector<Line>& stack_code,
              std::set<size_t>& reloaded) {
    if (!is_allocated(reg)) return;
    const size_t id = live_.range_of(reg);
    const State& state = states_[id];
    const bool vector = reg.file == RegFile::kVector;
    reg.index = state.reg != kOnStack ? state.reg : states_[borrowed_.at({id, position})].reg;
    uint32_t& used = vector ? function_.vector_registers : function_.mask_registers;
    used = std::max(used, reg.index + 1);
    const bool is_spill = position == write_position(position / 4);
    if (state.reg != kOnStack || (!is_spill && !reloaded.insert(id).second)) return;
    if (target_.stack_bytes == 0)
      throw InputError(loc,
                       "this vector function must spill registers, but the config leaves it no stack in UB");
    const uint64_t offset =
        vector ? state.slot * sizeof(VReg) : slots_[0].size() * sizeof(VReg) + state.slot * sizeof(Mask);
    const uint32_t slot = state.slot + (vector ? target_.vector_registers : target_.mask_registers);
    stack_code.push_back({make_stack_barrier(is_spill, loc)});
    // A stack that overflows is the checker's to report; its addresses wrap so that the run can go on.
    stack_code.push_back(
        {make_stack_access(is_spill, reg, slot, target_.stack_address + offset % target_.stack_bytes, loc)});
    ++(is_spill ? function_.spills : function_.reloads);
  }

  LiveRanges live_;
  const Target& target_;
  VectorFunction& function_;
  std::array<std::vector<Occupancy>, 2> registers_;
  std::array<std::vector<Occupancy>, 2> slots_;
  std::vector<State> states_;
  std::deque<size_t> waiting_;
  /// For each access to a spilled range, the short range that stands in for it.
  std::map<std::pair<size_t, size_t>, size_t> borrowed_;
};

}  // namespace

void allocate_registers(std::vector<Line>& lines, const Target& target, VectorFunction& function) {
  Allocator allocator(lines, target, function);
  lines = allocator.rewrite(std::move(lines));
}

}  // namespace aivsim
