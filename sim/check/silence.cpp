#include "sim/check/silence.h"

#include <algorithm>
#include <map>

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "sim/io/sources.h"

namespace aivsim {
namespace {

const std::vector<std::string>& silenceable_kinds() {
  static const std::vector<std::string> all{
      kinds::kRace,          kinds::kDeadlock,       kinds::kMisaligned, kinds::kOutOfBounds,
      kinds::kUninitialized, kinds::kInvalidOperand, kinds::kLeftOver,   kinds::kNeedlessSync,
      kinds::kMisuse,        kinds::kLeak,           kPrintKind};
  return all;
}

class Comments {
 public:
  explicit Comments(SharedSources sources) : sources_(std::move(sources)) {}

  bool silence(const Diagnostic& finding) {
    const auto silences = [&](const auto& place) { return silence(place.file, place.line, finding.kind); };
    return std::any_of(finding.locations.begin(), finding.locations.end(), [&](const SourceLoc& loc) {
      return silences(loc) || (loc.stack != nullptr &&
                               std::any_of(loc.stack->frames.begin(), loc.stack->frames.end(), silences));
    });
  }

 private:
  /// Words that name no kind are the user's reason.
  bool silence(std::string_view file, uint32_t line, const std::string& kind) {
    const auto [entry, is_new] = files_.try_emplace(file);
    if (is_new) entry->second = marked_lines(latest_source_text(sources_, file));
    const auto rest = entry->second.find(line);
    if (rest == entry->second.end()) return false;
    const std::vector<std::string> words = split(rest->second, " ,\t\r");
    const auto is_other = [&](const std::string& word) {
      return std::count(silenceable_kinds().begin(), silenceable_kinds().end(), word) == 0;
    };
    const auto end = std::find_if(words.begin(), words.end(), is_other);
    return words.empty() || words.front() == "*/" || std::find(words.begin(), end, kind) != end;
  }

  static std::map<uint32_t, std::string> marked_lines(std::string_view text) {
    constexpr std::string_view kMark = "aivsim: ignore";
    std::map<uint32_t, std::string> found;
    uint32_t line = 1;
    for (size_t at = text.find(kMark); at != std::string_view::npos; at = text.find(kMark)) {
      line += std::count(text.begin(), text.begin() + at, '\n');
      text.remove_prefix(at + kMark.size());
      found[line] = text.substr(0, text.find('\n'));
    }
    return found;
  }

  SharedSources sources_;
  std::map<std::string_view, std::map<uint32_t, std::string>> files_;
};

}  // namespace

Silence Silence::parse(std::string_view text) {
  const size_t at = text.find('@');
  const std::string_view place = text.substr(at + 1);
  const size_t colon = place.rfind(':');
  Silence silence{.line = parse_number<uint32_t>(place.substr(colon + 1)).value_or(0)};
  if (silence.line == 0 && (at != std::string_view::npos || colon != std::string_view::npos))
    throw InputError({}, "--ignore takes KIND, [FILE:]LINE or KIND@[FILE:]LINE, not '{}'", printable(text));
  if (colon != std::string_view::npos) silence.file = place.substr(0, colon);
  if (silence.line != 0 && at == std::string_view::npos) return silence;
  silence.kind = text.substr(0, at);
  const std::vector<std::string>& known = silenceable_kinds();
  if (std::find(known.begin(), known.end(), silence.kind) == known.end())
    throw InputError({}, "--ignore: '{}' is not among the kinds {}", printable(silence.kind), join(known));
  return silence;
}

void remove_silenced(std::vector<Diagnostic>& findings, const std::vector<Silence>& silences,
                     bool has_stopped, const SharedSources& sources) {
  Comments comments(sources);
  std::erase_if(findings, [&](const Diagnostic& finding) {
    if (has_stopped && finding.severity == Severity::kError && finding.kind != kinds::kRace) return false;
    const auto covers = [&](const Silence& silence) {
      const auto is_there = [&](const SourceLoc& loc) { return is_on_line(loc, silence.file, silence.line); };
      return (silence.kind.empty() || silence.kind == finding.kind) &&
             (silence.line == 0 || std::any_of(finding.locations.begin(), finding.locations.end(), is_there));
    };
    return std::any_of(silences.begin(), silences.end(), covers) ||
           (finding.kind != kPrintKind && comments.silence(finding));
  });
}

}  // namespace aivsim
