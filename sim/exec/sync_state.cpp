#include "sim/exec/sync_state.h"

#include <utility>

#include "isa/base/strings.h"
#include "sim/stream/cures.h"
#include "sim/stream/stacks.h"

namespace aivsim {

void SyncState::check_order(const Inst& inst, const Sync& sync, std::vector<Diagnostic>& findings) {
  Balance& balance = balances_[subject_index(sync)];
  uint32_t& holds = balance.holds[index_of(sync.pipe)];
  const SourceLoc& loc = inst.form.loc;
  const auto warn = [&](const std::string& problem) {
    findings.push_back(
        {Severity::kWarning, kinds::kDeadlock, as_called(loc, subject_of(sync)) + " is " + problem, {loc}});
  };
  if (sync.kind == SyncKind::kWait) --balance.sets;
  if (sync.kind == SyncKind::kSet) {
    const Inst* const last = std::exchange(balance.last_set, &inst);
    if (++balance.sets < 2) return;
    warn(fmt::format(
        "set again with no wait since {}; a flag is one bit, so the device may lose a set or hang; give each "
        "its own id",
        line_as_seen_from(loc, last->form.loc)));
  }
  if (sync.kind == SyncKind::kAcquire || sync.kind == SyncKind::kTryAcquire) ++holds;
  if (sync.kind != SyncKind::kRelease) return;
  if (holds != 0) {
    --holds;
    return;
  }
  const Cures cures(loc);
  warn(
      fmt::format("released by {}, which does not hold it, and the hardware leaves that undefined; put {} on "
                  "that pipe first",
                  name_of(sync.pipe), cures.one(cures.words().acquire)));
}

SyncRequest SyncState::request(const Inst& inst, const Sync& sync) {
  SyncRequest request{&inst, sync};
  if (sync.kind == SyncKind::kAcquire || sync.kind == SyncKind::kTryAcquire) {
    Counts& counts = counts_[subject_index(sync)];
    request.earlier_holders = counts.taken++;
    counts.opened = request;
  }
  return request;
}

bool SyncState::may_pass(const SyncRequest& request) const {
  const Counts& counts = counts_[subject_index(request.sync)];
  if (request.sync.kind == SyncKind::kWait) return counts.given > counts.taken;
  return request.sync.kind != SyncKind::kAcquire || counts.given >= request.earlier_holders;
}

void SyncState::pass(const SyncRequest& request) {
  Counts& counts = counts_[subject_index(request.sync)];
  const SyncKind kind = request.sync.kind;
  if (kind == SyncKind::kWait) ++counts.taken;
  if (kind == SyncKind::kSet || kind == SyncKind::kRelease) ++counts.given;
  if (kind == SyncKind::kSet) counts.opened = request;
}

std::string SyncState::explain(const SyncRequest& request) const {
  const Sync& sync = request.sync;
  const Counts& counts = counts_[subject_index(sync)];
  const SourceLoc& loc = request.inst->form.loc;
  const std::string_view called = called_function(loc);
  const std::string who = fmt::format("{} waits {}on line {} for ", name_of(sync.pipe),
                                      called.empty() ? "" : "in " + printable(called) + " ", loc.line);
  if (sync.kind == SyncKind::kWait)
    return who + fmt::format("{} (sets: {}, waits: {})", subject_of(sync), counts.given, counts.taken + 1);
  if (sync.kind != SyncKind::kAcquire) return who + "the other pipes to finish";
  return who + fmt::format("{} (earlier acquires: {}, releases: {})", subject_of(sync),
                           request.earlier_holders, counts.given);
}

std::vector<Diagnostic> SyncState::leftovers() const {
  std::vector<Diagnostic> found;
  for (const Counts& counts : counts_) {
    if (counts.given == counts.taken || counts.opened.inst == nullptr) continue;
    const SourceLoc& loc = counts.opened.inst->form.loc;
    const Cures cures(loc);
    const auto warn = [&](const std::string& state, const char* call) {
      found.push_back({Severity::kWarning,
                       kinds::kDeadlock,
                       fmt::format("{} is {}; add {}", as_called(loc, subject_of(counts.opened.sync)), state,
                                   cures.one(call)),
                       {loc}});
    };
    if (counts.opened.sync.kind == SyncKind::kSet) {
      warn(fmt::format("still set at exit (sets: {}, waits: {}), so the next kernel's wait would pass too "
                       "early",
                       counts.given, counts.taken),
           cures.words().wait);
    } else if (counts.given < counts.taken) {
      warn(fmt::format("still held at exit (acquires: {}, releases: {}), so the next kernel would hang on it",
                       counts.taken, counts.given),
           cures.words().release);
    }
  }
  return found;
}

}  // namespace aivsim
