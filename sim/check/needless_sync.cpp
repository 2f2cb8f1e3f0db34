#include "sim/check/needless_sync.h"

#include "sim/stream/cures.h"

namespace aivsim {
namespace {

bool is_mem_bar(const Inst& inst) { return inst.form.info->role == Role::kMemBar && !inst.from_allocator; }

bool holds_a_pipe(SyncKind kind) {
  return kind == SyncKind::kWait || kind == SyncKind::kBarrier || kind == SyncKind::kBarrierAll ||
         kind == SyncKind::kAllCores;
}

}  // namespace

NeedlessSync::NeedlessSync(const Code& code)
    : code_(code), plans_(code), as_written_(plans_, nullptr, &pairs_) {
  for (const Inst& inst : code.insts) {
    if (inst.step == Step::kSync || is_mem_bar(inst)) trials_.emplace_back(plans_, &inst);
  }
}

void NeedlessSync::consume(const Piece& piece) {
  // What a sync instruction does is known only once it has run.
  std::set<const Inst*> others;
  for (const Event& event : piece.events) {
    const Inst& inst = *event.inst;
    const bool sync = event.kind == EventKind::kSync;
    if (sync && !holds_a_pipe(event.on.kind)) {
      others.insert(&inst);
    } else if ((sync || is_mem_bar(inst)) && !ran_.contains(inst.id)) {
      ran_[inst.id] = sync ? as_called(inst.form.loc, subject_of(event.on)) : as_called(inst);
    }
  }
  trials_.remove_if([&](const RaceFinder& trial) { return others.contains(trial.ignored()); });
  as_written_.consume(piece);
  for (RaceFinder& trial : trials_) trial.consume(piece);
  drop_needed();
}

void NeedlessSync::drop_needed() {
  trials_.remove_if([&](const RaceFinder& trial) { return trial.count() > as_written_.count(); });
}

std::set<uint32_t> NeedlessSync::partners_of(uint32_t id) const {
  std::set<uint32_t> found{id};
  for (std::vector<uint32_t> open{id}; !open.empty();) {
    const auto paired = pairs_.find(open.back());
    open.pop_back();
    if (paired == pairs_.end()) continue;
    for (const uint32_t partner : paired->second) {
      if (found.insert(partner).second) open.push_back(partner);
    }
  }
  return found;
}

std::vector<Diagnostic> NeedlessSync::finish() {
  as_written_.finish();
  for (RaceFinder& trial : trials_) trial.finish();
  drop_needed();
  // An inlined function has one line in several places, and the line is needed if any of them is.
  const auto line_of = [&](uint32_t id) {
    return std::pair(code_.insts[id].form.loc.file, code_.insts[id].form.loc.line);
  };
  std::set<uint32_t> needless;
  for (const RaceFinder& trial : trials_) needless.insert(trial.ignored()->id);
  std::set<decltype(line_of(0))> needed_lines;
  for (const auto& ran : ran_) {
    if (!needless.contains(ran.first)) needed_lines.insert(line_of(ran.first));
  }
  const auto is_needed = [&](uint32_t id) { return ran_.contains(id) && needed_lines.contains(line_of(id)); };

  std::vector<Diagnostic> notes;
  std::set<uint32_t> noted;
  for (const auto& [id, subject] : ran_) {
    // The waits that drain a loop's flags order nothing, but they can only go with the rest.
    const std::set<uint32_t> partners = partners_of(id);
    if (noted.contains(id) || std::any_of(partners.begin(), partners.end(), is_needed)) continue;
    noted.insert(partners.begin(), partners.end());
    Diagnostic& note = notes.emplace_back(Diagnostic{
        Severity::kNote,
        kinds::kNeedlessSync,
        subject + " orders nothing in this run that is not ordered without it; remove one such finding at a "
                  "time, as two may stand in for each other",
        {}});
    for (const uint32_t partner : partners) note.locations.push_back(code_.insts[partner].form.loc);
  }
  return notes;
}

}  // namespace aivsim
