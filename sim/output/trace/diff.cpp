#include "sim/output/trace/diff.h"

#include <cmath>
#include <set>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"
#include "sim/output/trace/reader.h"

namespace aivsim {
namespace {

using trace::Item;
using Kind = TraceDifference::Kind;

constexpr size_t kContextLines = 3;

/// One trace, without its breaks, and with each block's findings saved for the block's end.
class Side {
 public:
  explicit Side(const std::string& path) : reader(path) {}

  void advance() {
    if (item != nullptr && item->kind == Item::Kind::kEvent) recent_[events_++ % kContextLines] = item->text;
    for (item = &reader.next(); item->kind == Item::Kind::kBreak || item->kind == Item::Kind::kFinding;
         item = &reader.next()) {
      if (item->kind == Item::Kind::kFinding && item->finding.kind != "print")
        findings.insert(item->finding.kind);
    }
    if (item->kind == Item::Kind::kBlock) {
      findings.clear();
      events_ = 0;
    }
  }

  void finish() {
    while (item->kind != Item::Kind::kEnd) item = &reader.next();
  }

  std::string context() const {
    std::string text;
    for (size_t i = events_ - std::min(events_, kContextLines);
         item->kind == Item::Kind::kEvent && i < events_; ++i)
      text += fmt::format("  {}\n", printable(recent_[i % kContextLines]));
    return text;
  }

  std::string line(char sign) const {
    const std::string kinds = item->kind == Item::Kind::kEndBlock && !findings.empty()
                                  ? ", after findings: " + join({findings.begin(), findings.end()})
                                  : "";
    return fmt::format("{} {}{}    ({})\n", sign, printable(item->text), printable(kinds),
                       to_string(reader.place()));
  }

  trace::Reader reader;
  const Item* item = nullptr;
  std::set<std::string> findings;

 private:
  std::array<std::string, kContextLines> recent_;
  size_t events_ = 0;
};

bool same_times(const Times& a, const Times& b, const Tolerance& tolerance) {
  return a.issue == kUntimed || b.issue == kUntimed ||
         (tolerance.allows(a.dispatch, b.dispatch) && tolerance.allows(a.issue, b.issue) &&
          tolerance.allows(a.retire, b.retire));
}

Kind compare(const Side& first, const Side& second, const Tolerance& tolerance) {
  const Item& a = *first.item;
  const Item& b = *second.item;
  const trace::Header& ours = first.reader.header();
  const trace::Header& theirs = second.reader.header();
  if (a.kind != b.kind) return Kind::kInstructions;
  switch (a.kind) {
    case Item::Kind::kLaunch: return ours.blocks == theirs.blocks ? Kind::kNone : Kind::kInstructions;
    case Item::Kind::kBlock: return a.block == b.block ? Kind::kNone : Kind::kInstructions;
    case Item::Kind::kEndBlock:
      if (a.progress != b.progress) return Kind::kInstructions;
      return ours.label.checked != theirs.label.checked || first.findings == second.findings ? Kind::kNone
                                                                                             : Kind::kValues;
    case Item::Kind::kEnd: return Kind::kNone;
    case Item::Kind::kEvent:
      if (a.what != b.what) return Kind::kInstructions;
      if (a.digest != b.digest) return Kind::kValues;
      [[fallthrough]];
    default: return same_times(a.times, b.times, tolerance) ? Kind::kNone : Kind::kTiming;
  }
}

std::string where(const Side& side, uint64_t launch) {
  const Item& item = *side.item;
  if (item.kind == Item::Kind::kEnd) return "the end of the first trace";
  std::string text = fmt::format("launch {} (@{})", launch, printable(side.reader.header().code.name));
  if (item.kind != Item::Kind::kLaunch && item.kind != Item::Kind::kEndLaunch)
    text += fmt::format(", block {}", item.block);
  return item.kind == Item::Kind::kEvent ? text + ", " + short_place(item.event.inst->form.loc) : text;
}

}  // namespace

Tolerance::Tolerance(std::string_view text) : is_percent(text.ends_with('%')) {
  amount = parse_number<double>(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1);
  if (!(amount >= 0))
    throw InputError({}, "a tolerance is a number of cycles or a percentage, not '{}'", printable(text));
}

bool Tolerance::allows(Cycle first, Cycle second) const {
  return static_cast<double>(std::abs(first - second)) <=
         (is_percent ? amount / 100 * static_cast<double>(first) : amount);
}

TraceDifference diff_traces(const std::string& first_path, const std::string& second_path,
                            const Tolerance& tolerance) {
  constexpr std::array<std::string_view, 4> kVerdicts{"", "Only timing differs", "Values differ",
                                                      "Instructions differ"};
  Side first(first_path);
  Side second(second_path);
  TraceDifference found{Kind::kNone, "The traces match", {}};
  std::array<uint64_t, 2> cycles{};
  bool timed = true;
  uint64_t launches = 0;
  do {
    first.advance();
    second.advance();
    launches += first.item->kind == Item::Kind::kLaunch ? 1 : 0;
    if (const Kind kind = compare(first, second, tolerance); kind > found.kind) {
      found = {kind,
               fmt::format("{}, first at {}", kVerdicts[static_cast<size_t>(kind)], where(first, launches)),
               first.context() + first.line('-') + second.line('+')};
    }
    if (first.item->kind != Item::Kind::kEndLaunch) continue;
    timed = timed && first.item->times.retire != kUntimed && second.item->times.retire != kUntimed;
    cycles = {cycles[0] + first.item->times.retire, cycles[1] + second.item->times.retire};
  } while (first.item->kind != Item::Kind::kEnd && found.kind != Kind::kInstructions);
  first.finish();
  second.finish();
  if (found.kind == Kind::kInstructions) return found;
  if (!timed) found.summary += "; timing was not compared, as one has none";
  if (timed && cycles[0] != cycles[1])
    found.summary += fmt::format("; {} cycles against {}", grouped(cycles[0]), grouped(cycles[1]));
  return found;
}

}  // namespace aivsim
