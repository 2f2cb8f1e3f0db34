#include "sim/exec/provenance.h"

#include "sim/stream/cures.h"

namespace aivsim {

void Provenance::reset() {
  if (!origins_.empty()) std::fill(ub_.begin(), ub_.end(), 0);
  origins_.clear();
  ids_.clear();
}

Provenance::Id Provenance::add(Cause cause, const SourceLoc& loc, std::string_view buffer) {
  if (origins_.size() == UINT16_MAX) return 0;
  const auto [entry, is_new] = ids_.try_emplace({&loc, cause}, origins_.size() + 1);
  if (is_new) origins_.push_back({cause, loc, std::string(buffer)});
  return entry->second;
}

void Provenance::explain(Id id, Diagnostic& finding) const {
  if (id == 0 || id > origins_.size()) return;
  const Origin& origin = origins_[id - 1];
  const SourceLoc here = finding.locations.front();
  const bool is_here = origin.loc.line == here.line && origin.loc.file == here.file;
  if (is_here && origin.cause == Cause::kUnwrittenUb) return;
  const std::string line = line_as_seen_from(here, origin.loc);
  finding.message += ". The garbage comes from ";
  switch (origin.cause) {
    case Cause::kUnwrittenUb: finding.message += "the UB that " + line + " reads"; break;
    case Cause::kFiller: finding.message += "the copy on " + line + ", which has no pad value"; break;
    case Cause::kUnwrittenGm:
      finding.message += fmt::format("the copy on {}, which reads bytes of {} that nothing has written", line,
                                     origin.buffer);
      break;
    case Cause::kAllocated:
      finding.message += "the buffer that " + line + " allocates, which may hold anything";
  }
  if (!is_here) finding.locations.push_back(origin.loc);
}

}  // namespace aivsim
