#include "sim/output/report/line_choice.h"

#include <algorithm>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

class WatchReminder final : public Listener {
 public:
  explicit WatchReminder(LineChoice choice) : choice_(std::move(choice)) {}

  Needs needs() const override { return Needs::kResult; }

  void begin_launch(const RecordedLaunch& launch) override {
    found_ = found_ || can_watch(launch.code, choice_);
    if (!found_) files_.add(launch.code);
  }

  std::string finish() override {
    if (found_) return {};
    const std::string missing = files_.missing(choice_);
    return fmt::format(
        "\n--watch: {}.\n",
        missing.empty() ? "no instruction makes or stores a register on " + choice_.text() : missing);
  }

 private:
  LineChoice choice_;
  KernelFiles files_;
  bool found_ = false;
};

}  // namespace

std::optional<LineChoice> LineChoice::parse(std::string_view text) {
  while (text.starts_with("./")) text.remove_prefix(2);
  const size_t colon = text.rfind(':');
  const uint32_t line = parse_number<uint32_t>(text.substr(colon + 1)).value_or(0);
  if (line == 0 || colon == 0) return std::nullopt;
  return LineChoice{std::string(colon == std::string_view::npos ? "" : text.substr(0, colon)), line};
}

std::string LineChoice::text() const {
  return fmt::format("line {}{}", line, file.empty() ? "" : " of " + printable(file));
}

void KernelFiles::add(const Code& code) {
  for (const Inst& inst : code.insts) {
    const SourceLoc& loc = inst.form.loc;
    if (loc.file.empty()) continue;
    users_.insert(loc.file);
    all_.insert(loc.file);
    if (loc.stack == nullptr) continue;
    for (const CallFrame& frame : loc.stack->frames) {
      all_.insert(frame.file);
      if (!frame.in_library) users_.insert(frame.file);
    }
  }
}

std::string KernelFiles::missing(const LineChoice& choice) const {
  constexpr size_t kFilesNamed = 6;
  const auto is_it = [&](std::string_view file) { return choice.has({file, choice.line}); };
  if (choice.file.empty() || std::any_of(all_.begin(), all_.end(), is_it)) return {};
  std::vector<std::string> names;
  for (const std::string_view file : users_) names.push_back(printable(file));
  if (names.size() > kFilesNamed) {
    names.resize(kFilesNamed);
    names.emplace_back("...");
  }
  return fmt::format("no instruction comes from a file whose path ends in '{}'{}", printable(choice.file),
                     names.empty() ? "" : "; they come from " + join(names));
}

bool can_watch(const Code& code, const LineChoice& choice) {
  return std::any_of(code.insts.begin(), code.insts.end(), [&](const Inst& inst) {
    return inst.step == Step::kRun && (!inst.out.empty() || inst.form.info->role == Role::kStore) &&
           choice.has(inst.form.loc);
  });
}

std::unique_ptr<Listener> make_watch_reminder(const LineChoice& choice) {
  return std::make_unique<WatchReminder>(choice);
}

}  // namespace aivsim
