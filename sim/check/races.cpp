#include "sim/check/races.h"

#include "isa/base/strings.h"

namespace aivsim {
namespace {

const SourceLoc& loc_of(const Inst* inst) { return inst->form.loc; }
bool between_blocks(const Race& race) { return race.earlier_block != race.later_block; }

/// The spelling in a mem_bar's kind.
std::string mem_bar_side(const Accessor& accessor) {
  return std::string(accessor.inst->form.info->role == Role::kScalarMemory ? "" : "V") +
         (accessor.write ? "ST" : "LD");
}

/// Words the places of one diagnostic, which has already named the file that it is in.
class Wording {
 public:
  Wording(const SourceLoc& here, const Buffers& memory, const UsedFlags& used)
      : here_(here), memory_(memory), used_(used) {}

  std::string problem(const Race& race) const {
    const auto who = [&](const Accessor& accessor, uint64_t block) {
      return fmt::format(
          "{} ({})", accessor.inst->form.info->name,
          between_blocks(race) ? fmt::format("block {}", block) : std::string(name_of(accessor.pipe)));
    };
    const auto verb = [](const Accessor& accessor) {
      return accessor.atomic ? "atomically updates" : accessor.write ? "writes" : "reads";
    };
    const std::string bytes = race.later.space == Space::kGm
                                  ? memory_.describe(race.bytes.begin, race.bytes.end)
                                  : fmt::format("UB bytes [{:#x}, {:#x})", race.bytes.begin, race.bytes.end);
    return fmt::format("{} {} {}, which {} {} on {}, and nothing orders the two",
                       who(race.later, race.later_block), verb(race.later), bytes,
                       who(race.earlier, race.earlier_block), verb(race.earlier), line(race.earlier.inst));
  }

  std::string cure(const Race& race) const {
    if (between_blocks(race)) return cure_between_blocks(race);
    const Accessor& later = race.later;
    if (race.earlier.pipe != later.pipe) return cure_between_pipes(race);
    if (later.pipe == Pipe::kVector) {
      return fmt::format("put `pto.mem_bar \"{}_{}\"` before {}", mem_bar_side(race.earlier),
                         mem_bar_side(later), line(later.inst));
    }
    return fmt::format("put `pto.barrier #pto.pipe<{}>` before {}", name_of(later.pipe), line(later.inst));
  }

 private:
  std::string line(const Inst* inst) const {
    const SourceLoc& loc = loc_of(inst);
    return loc.file == here_.file ? fmt::format("line {}", loc.line)
                                  : fmt::format("line {} of {}", loc.line, loc.file);
  }

  std::string cure_between_blocks(const Race& race) const {
    const bool copies_out = race.earlier.pipe == Pipe::kMte3 && race.later.pipe == Pipe::kMte3;
    std::string apart =
        fmt::format("give each block its own bytes{}", copies_out ? " or make the copies atomic" : "");
    if (race.earlier.command == race.later.command) return apart;
    return fmt::format(
        "{}, or put `aiv.sync_all` before {}, where every block passes it (in a loop, ahead of {} too)",
        apart, line(race.later.command), line(race.earlier.command));
  }

  std::string cure_between_pipes(const Race& race) const {
    Sync flag{SyncKind::kSet, race.earlier.pipe, race.later.pipe};
    while (flag.id < kFlagIds && used_[subject_index(flag)]) ++flag.id;
    const std::string place = line(race.later.command);
    if (flag.id == kFlagIds) return fmt::format("put `pto.barrier #pto.pipe<PIPE_ALL>` before {}", place);
    const std::string operands =
        fmt::format(R"(["{}", "{}", "EVENT_ID{}"])", name_of(flag.pipe), name_of(flag.peer), flag.id);
    if (race.deferred && race.earlier.command->id > race.later.command->id) {
      return fmt::format("put `pto.wait_flag{0}` before {1} and `pto.set_flag{0}` after the operation on {2}",
                         operands, place, line(race.earlier.command));
    }
    return fmt::format("put `pto.set_flag{0}` and `pto.wait_flag{0}` before {1}", operands, place);
  }

  SourceLoc here_;
  const Buffers& memory_;
  const UsedFlags& used_;
};

}  // namespace

void Races::add(const Race& race) {
  ++added_;
  if (is_full()) return;
  const Line a{loc_of(race.earlier.inst).line, loc_of(race.earlier.inst).file};
  const Line b{loc_of(race.later.inst).line, loc_of(race.later.inst).file};
  Entry& entry = by_lines_[std::minmax(a, b)];
  entry.count += race.count;
  const auto [example, added] = entry.examples.try_emplace(
      {race.overrun, between_blocks(race), race.earlier.key(), race.later.key()}, race);
  if (added && !race.overrun) ++errors_;
  if (!added && race.later_block < example->second.later_block) example->second = race;
}

std::vector<Diagnostic> Races::describe(const Buffers& memory, const UsedFlags& used) const {
  std::vector<Diagnostic> all;
  for (const auto& [lines, entry] : by_lines_) {
    const Race& first = entry.examples.begin()->second;
    const Wording wording(loc_of(first.later.inst), memory, used);
    std::vector<std::string> cures;
    for (const auto& example : entry.examples) {
      std::string cure = wording.cure(example.second);
      if (std::find(cures.begin(), cures.end(), cure) == cures.end()) cures.push_back(std::move(cure));
    }
    all.push_back({first.overrun ? Severity::kWarning : Severity::kError,
                   kinds::kRace,
                   wording.problem(first) + "; " + join(cures, "; also "),
                   {loc_of(first.later.inst), loc_of(first.earlier.inst)},
                   entry.count});
  }
  if (is_full())
    all.push_back(
        {Severity::kNote, kinds::kRace, fmt::format("the search ended at {} races", kMostErrors), {}});
  return all;
}

}  // namespace aivsim
