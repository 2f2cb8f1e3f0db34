#include "sim/stream/findings.h"

#include <algorithm>

#include "isa/ops/scalar/print.h"

namespace aivsim {
namespace {

constexpr size_t kMostPrints = 1000;

}  // namespace

void Findings::add(Diagnostic diagnostic, uint64_t block) {
  if (diagnostic.kind == kPrintKind) {
    prints_.emplace(std::pair(block, printed_++), std::move(diagnostic));
    if (prints_.size() > kMostPrints) prints_.erase(std::prev(prints_.end()));
    return;
  }
  Lines lines;
  for (const SourceLoc& loc : diagnostic.locations) lines.emplace_back(loc.file, loc.line);
  std::sort(lines.begin(), lines.end());
  const auto [place, added] = all_.try_emplace({diagnostic.severity, diagnostic.kind, std::move(lines)});
  Entry& entry = place->second;
  const uint64_t count = diagnostic.count + (added ? 0 : entry.diagnostic.count);
  if (added || block < entry.block) entry = {std::move(diagnostic), block};
  entry.diagnostic.count = count;
}

std::vector<Diagnostic> Findings::take() {
  std::vector<Diagnostic> sorted;
  for (auto& print : prints_) sorted.push_back(std::move(print.second));
  if (printed_ > prints_.size()) {
    sorted.push_back({Severity::kNote,
                      kPrintKind,
                      fmt::format("{} more prints are left out", printed_ - prints_.size()),
                      {}});
  }
  const auto prints = static_cast<ptrdiff_t>(sorted.size());
  for (auto& entry : all_) sorted.push_back(std::move(entry.second.diagnostic));
  *this = {};
  const auto rank = [](const Diagnostic& d) {
    return std::pair(d.severity, d.locations.empty() ? 0 : d.locations.front().line);
  };
  std::stable_sort(sorted.begin() + prints, sorted.end(),
                   [&](const Diagnostic& a, const Diagnostic& b) { return rank(a) < rank(b); });
  return sorted;
}

}  // namespace aivsim
