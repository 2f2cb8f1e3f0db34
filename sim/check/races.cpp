#include "sim/check/races.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/ops/threads.h"
#include "sim/stream/cures.h"
#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

const SourceLoc& loc_of(const Inst* inst) { return inst->form.loc; }
bool between_blocks(const Race& race) { return race.earlier_block != race.later_block; }

/// Where the scalar unit hands the instruction out: for threads, that is the call of their function.
SourceLoc issued_at(const Inst* inst) {
  const SourceLoc& own = loc_of(inst);
  if (inst->step != Step::kBeginThreads || own.stack == nullptr) return own;
  const std::vector<CallFrame>& frames = own.stack->frames;
  const auto is_users = [](const CallFrame& frame) { return !frame.in_library; };
  const auto call = std::find_if(frames.begin() + 1, frames.end(), is_users);
  return call == frames.end() ? own : SourceLoc{call->file, call->line};
}

/// The spelling in a mem_bar's kind.
std::string mem_bar_side(const Accessor& accessor) {
  return std::string(accessor.inst->form.info->role == Role::kScalarMemory ? "" : "V") +
         (accessor.write ? "ST" : "LD");
}

Cures cures_for(const Race& race) { return Cures(loc_of(race.later.inst), loc_of(race.earlier.inst)); }

/// The library function whose own vector function holds both accesses, so that the user can put nothing
/// between them. Otherwise empty.
std::string_view call_around(const Race& race) {
  const SourceLoc& call = loc_of(race.later.command);
  const std::string_view called = called_function(call);
  const auto is_inside = [&](const Accessor& accessor) {
    const SourceLoc& loc = loc_of(accessor.inst);
    return loc.line == call.line && loc.file == call.file && called_function(loc) == called;
  };
  return is_inside(race.earlier) && is_inside(race.later) ? called : "";
}

/// Whether both accesses are inside one call of a library that is not aivsim's. Such code may count on the
/// vendor's compiler for its barriers.
bool is_within_other_library(const Race& race) {
  if (race.earlier.command != race.later.command || race.later.pipe != Pipe::kVector ||
      call_around(race).empty())
    return false;
  const std::vector<CallFrame>& frames = loc_of(race.later.command).stack->frames;
  return std::none_of(frames.begin(), frames.end(), [](const CallFrame& frame) {
    return frame.in_library &&
           (frame.file == kTextFrame || frame.file.find("/include/ascendc/") != std::string_view::npos);
  });
}

Hazard hazard_of(const Race& race) {
  const WriteBack worst = std::max(race.earlier.write_back, race.later.write_back);
  if (worst == WriteBack::kNone) return race.stale ? Hazard::kStale : Hazard::kUnordered;
  return worst == WriteBack::kWholeLine ? Hazard::kSharedLine : Hazard::kUnflushed;
}

/// The store whose line is written back comes first.
Race with_store_first(Race race) {
  if (race.later.write_back <= race.earlier.write_back) return race;
  std::swap(race.earlier, race.later);
  std::swap(race.earlier_block, race.later_block);
  return race;
}

bool is_warning(const Race& race) {
  return race.overrun || hazard_of(race) != Hazard::kUnordered ||
         (!between_blocks(race) && is_within_other_library(race));
}

/// Words the places of one diagnostic, which has already named the file that it is in.
class Wording {
 public:
  Wording(const SourceLoc& here, const Code& code, const Buffers& memory, const UsedFlags& used)
      : here_(here), code_(code), memory_(memory), used_(used) {}

  std::string problem(const Race& race) const {
    const auto who = [&](const Accessor& accessor, uint64_t block) {
      return fmt::format(
          "{} ({})", as_called(*accessor.inst),
          between_blocks(race) ? fmt::format("block {}", block) : std::string(name_of(accessor.pipe)));
    };
    const auto verb = [](const Accessor& accessor) {
      const OpInfo& info = *accessor.inst->form.info;
      const bool updates = info.role == Role::kThread ? is_atomic(info.thread_work) : accessor.atomic;
      return updates ? "atomically updates" : accessor.write ? "writes" : "reads";
    };
    const std::string bytes = memory_.describe(race.later.space, race.bytes.begin, race.bytes.end);
    const std::string start =
        fmt::format("{} {} {}", who(race.later, race.later_block), verb(race.later), bytes);
    const std::string other = fmt::format("{} {} on {}", who(race.earlier, race.earlier_block),
                                          verb(race.earlier), line(race.earlier.inst));
    switch (hazard_of(race)) {
      case Hazard::kUnordered: return fmt::format("{}, which {}, and nothing orders the two", start, other);
      case Hazard::kUnflushed:
        return fmt::format("{}, which {}, but that store may still be in its core's data cache", start,
                           other);
      case Hazard::kStale:
        return fmt::format("{} in the data cache, whose line is stale since {}", start, other);
      default:
        return fmt::format("{}, in a line of the data cache that {}, and a core writes its line back whole",
                           start, other);
    }
  }

  std::string cure(const Race& race) const {
    if (hazard_of(race) != Hazard::kUnordered) return cure_by_flush(race);
    if (between_blocks(race)) return cure_between_blocks(race);
    const Accessor& later = race.later;
    if (race.earlier.pipe != later.pipe) return cure_by_queue(race) + cure_between_pipes(race);
    const Cures cures = cures_for(race);
    if (later.pipe != Pipe::kVector) return put_before(cures.pipe_barrier(later.pipe), later.inst);
    if (const std::string_view called = call_around(race); !called.empty())
      return fmt::format(
          "both are inside one call of {}, so give it operands that do not overlap{}", printable(called),
          is_within_other_library(race)
              ? "; if they do not, the library counts on the device's compiler to add a barrier"
              : "");
    return put_before(cures.memory_barrier(mem_bar_side(race.earlier), mem_bar_side(later)), later.inst);
  }

 private:
  std::string line(const Inst* inst) const { return line_as_seen_from(here_, issued_at(inst)); }

  std::string put_before(const std::string& statement, const Inst* inst) const {
    return fmt::format("put `{}` before {}", statement, line(inst));
  }

  std::string cure_by_flush(const Race& race) const {
    const Inst* const cached = race.stale ? race.later.inst : race.earlier.inst;
    std::string flush = fmt::format("flush the line with `{}` {} {}", Cures(loc_of(cached)).flush(),
                                    race.stale ? "before" : "after", line(cached));
    if (hazard_of(race) != Hazard::kSharedLine) return flush;
    return between_blocks(race)
               ? fmt::format("give each block its own {} bytes, or write by a copy", kCacheLineBytes)
               : flush;
  }

  std::string cure_between_blocks(const Race& race) const {
    const bool copies_out = race.earlier.pipe == Pipe::kMte3 && race.later.pipe == Pipe::kMte3;
    std::string apart =
        fmt::format("give each block its own bytes{}", copies_out ? " or make the copies atomic" : "");
    if (race.earlier.command == race.later.command) {
      const bool of_threads = race.later.inst->form.info->role == Role::kThread;
      return of_threads ? apart + ", or use atomic updates; a barrier orders only the threads of one block"
                        : apart;
    }
    return fmt::format("{}, or {}, where every block passes it (in a loop, ahead of {} too)", apart,
                       put_before(cures_for(race).barrier_across_cores(), race.later.command),
                       line(race.earlier.command));
  }

  /// Leads up to the cure by a flag. Empty unless the bytes are a queue's.
  std::string cure_by_queue(const Race& race) const {
    const auto holds_them = [&](const QueueBuffer& buffer) {
      return race.bytes.begin >= buffer.address && race.bytes.begin - buffer.address < buffer.bytes;
    };
    const auto calls = Cures::queue_calls(race.earlier.pipe, race.later.pipe);
    if (!calls || race.later.space != Space::kUb ||
        std::none_of(code_.queue_buffers.begin(), code_.queue_buffers.end(), holds_them))
      return {};
    return fmt::format("the bytes are a queue's tensor, so call `{}` after {} and `{}` before {}, or else ",
                       calls->first, line(race.earlier.command), calls->second, line(race.later.command));
  }

  std::string cure_between_pipes(const Race& race) const {
    const Cures cures = cures_for(race);
    Sync flag{SyncKind::kSet, race.earlier.pipe, race.later.pipe};
    while (flag.id < kFlagIds && used_[subject_index(flag)]) ++flag.id;
    const std::string place = line(race.later.command);
    if (flag.id == kFlagIds) return put_before(cures.barrier_of_all_pipes(), race.later.command);
    if (race.deferred && race.earlier.command->id > race.later.command->id) {
      return fmt::format("put `{}` before {} and `{}` after the operation on {}", cures.wait_flag(flag),
                         place, cures.set_flag(flag), line(race.earlier.command));
    }
    return fmt::format("put `{}` and `{}` before {}", cures.set_flag(flag), cures.wait_flag(flag), place);
  }

  SourceLoc here_;
  const Code& code_;
  const Buffers& memory_;
  const UsedFlags& used_;
};

}  // namespace

void Races::add(const Race& found) {
  const Race race = with_store_first(found);
  ++added_;
  if (is_full()) return;
  const Line a{loc_of(race.earlier.inst).line, loc_of(race.earlier.inst).file};
  const Line b{loc_of(race.later.inst).line, loc_of(race.later.inst).file};
  Entry& entry = by_lines_[std::minmax(a, b)];
  entry.counts[hazard_of(race)] += race.count;
  const auto [example, added] = entry.examples.try_emplace(
      {hazard_of(race), is_warning(race), between_blocks(race), race.earlier.key(), race.later.key()}, race);
  if (added && !is_warning(race)) ++errors_;
  if (!added && race.later_block < example->second.later_block) example->second = race;
}

std::vector<Diagnostic> Races::describe(const Code& code, const Buffers& memory,
                                        const UsedFlags& used) const {
  std::vector<Diagnostic> all;
  for (const auto& [lines, entry] : by_lines_) {
    const Race& first = entry.examples.begin()->second;
    const Wording wording(loc_of(first.later.inst), code, memory, used);
    std::vector<std::string> cures;
    for (const auto& example : entry.examples) {
      if (hazard_of(example.second) != hazard_of(first)) break;
      std::string cure = wording.cure(example.second);
      if (std::find(cures.begin(), cures.end(), cure) == cures.end()) cures.push_back(std::move(cure));
    }
    all.push_back({is_warning(first) ? Severity::kWarning : Severity::kError,
                   kinds::kRace,
                   wording.problem(first) + "; " + join(cures, "; also "),
                   {loc_of(first.later.inst), loc_of(first.earlier.inst)},
                   entry.counts.begin()->second});
  }
  if (is_full())
    all.push_back(
        {Severity::kNote, kinds::kRace, fmt::format("the search ended at {} races", kMostErrors), {}});
  return all;
}

}  // namespace aivsim
