#include "sim/report/findings.h"

#include <algorithm>

namespace aivsim {

size_t Findings::add(Diagnostic diagnostic) {
  Lines lines;
  for (const SourceLoc& loc : diagnostic.locations) lines.emplace_back(loc.file, loc.line);
  std::sort(lines.begin(), lines.end());
  const auto [entry, added] =
      numbers_.try_emplace({diagnostic.severity, diagnostic.kind, std::move(lines)}, all_.size());
  if (added) {
    all_.push_back(std::move(diagnostic));
  } else {
    add_count(entry->second, diagnostic.count);
  }
  return entry->second;
}

bool Findings::has_errors() const {
  return !numbers_.empty() && std::get<0>(numbers_.begin()->first) == Severity::kError;
}

std::vector<Diagnostic> Findings::take() {
  const auto rank = [](const Diagnostic& d) {
    return std::pair(d.severity, d.locations.empty() ? 0 : d.locations.front().line);
  };
  std::stable_sort(all_.begin(), all_.end(),
                   [&](const Diagnostic& a, const Diagnostic& b) { return rank(a) < rank(b); });
  numbers_.clear();
  return std::move(all_);
}

}  // namespace aivsim
