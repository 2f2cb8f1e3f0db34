// Gathers the data that the scripts in page/ draw.
#include <algorithm>
#include <utility>

#include "sim/io/text_stream.h"
#include "sim/output/report/writers.h"
#include "sim/output/views/activity.h"
#include "sim/output/views/launch_summary.h"
#include "sim/output/views/page.h"
#include "sim/output/views/views.h"

namespace aivsim::views {
namespace {

// With Activity's limits, these keep the page under 10 MB even if every byte of text needs an escape.
constexpr size_t kMostKernelsCounted = 10000;
constexpr size_t kMostKernelsShown = 40;
constexpr size_t kMostKernelBytes = 2'400'000;
constexpr size_t kMostOfEachSeverity = 50;
constexpr size_t kLongestMessage = 1500;
constexpr size_t kLongestName = 200;

/// Of the timelines' room, what that of all launches takes if there are several.
constexpr double kRunShare = 0.2;

/// The launch that stands for a kernel on the page.
struct ShownLaunch {
  /// A launch that faulted comes before any other, and then the longest.
  std::pair<bool, uint64_t> rank;
  Cycle start = 0;
  Activity activity;
  Json summary{};
  SharedSources sources{};
};

/// The launches of one kernel or operator on operands of the same types and shapes.
struct Kernel {
  std::pair<bool, uint64_t> rank() const { return {faulted, cycles}; }

  uint64_t launches = 0;
  uint64_t cycles = 0;
  bool faulted = false;
  std::unique_ptr<ShownLaunch> shown;  ///< The best since the kernel came among those shown.
};
using Kernels = std::map<std::string, Kernel>;

class HtmlReport final : public Listener {
 public:
  HtmlReport(const std::string& path, Excerpt excerpt) : file_(path), excerpt_(std::move(excerpt)) {}

  void begin_launch(const RecordedLaunch& launch) override {
    launch_ = &launch;
    ++launches_;
    const LaunchResult& result = launch.result;
    for (const Diagnostic& diagnostic : result.diagnostics) add(diagnostic);
    const std::string name = clipped(name_with_operands(launch), kLongestName);
    current_ = take_in(name, result);
    run_.begin_launch(launch, name, 0);
    if (current_ == nullptr) return;
    current_->activity.begin_launch(launch, name,
                                    excerpt_.cores.empty() ? result.cores : excerpt_.cores.size());
    detail_ = {std::vector<CoreWork>(result.cores)};
    ub_.emplace(launch);
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    const bool wanted = excerpt_.has_core(core);
    if (ub_ && wanted && detail_.ub_block.value_or(piece.block) == piece.block) {
      detail_.ub_block = piece.block;
      ub_->add(piece, times);
    }
    for (size_t i = 0; i < times.size(); ++i) {
      const std::optional<Slice> slice = slice_of(piece.events[i], times[i], launch_->result);
      if (!slice) continue;
      run_.add(core, piece.events[i], *slice, false);
      if (current_ == nullptr) continue;
      CoreWork& work = detail_.cores.at(core);
      work.busy[slice->lane] +=
          current_->activity.add(core, piece.events[i], *slice, wanted && excerpt_.has(times[i]));
      work.end = std::max(work.end, slice->end);
    }
  }

  void end_launch() override {
    if (current_ == nullptr) return;
    detail_.ub = ub_.value().regions();
    ub_.reset();
    current_->summary = summarise(*launch_, detail_);
    current_->sources = launch_->code.sources;
    share_the_room();
  }

  std::string finish() override {
    Json diagnostics = Json::array();
    for (const auto& [severity, findings] : diagnostics_) {
      for (const auto& [text, finding] : findings)
        diagnostics.push_back({{"severity", aivsim::name_of(severity)},
                               {"text", text},
                               {"count", finding.count},
                               {"places", finding.places}});
    }
    share_the_room();
    run_.shrink(kRunShare);
    file_.write(kReportPage.before_data);
    file_.write(json_text({{"launches", launches_},
                           {"cycles", run_.cycles()},
                           {"causes", kCauseNames},
                           {"lanes", kLaneNames},
                           {"labels", labels_.to_json()},
                           {"kernels", kernels_json()},
                           {"run", launches_ > 1 ? run_.to_json() : Json()},
                           {"firstCycle", excerpt_.from},
                           {"diagnostics", diagnostics},
                           {"diagnosticsDropped", diagnostics_dropped_}}));
    file_.write(kReportPage.after_data);
    file_.commit();
    return {};
  }

 private:
  struct Finding {
    uint64_t count = 0;
    /// Each as its file and line.
    Json places = Json::array();
  };

  /// Counts a launch. Gives null unless it is to stand for its kernel.
  ShownLaunch* take_in(const std::string& name, const LaunchResult& result) {
    const std::pair rank{result.faulted(), result.cycles};
    if (kernels_.size() >= kMostKernelsCounted && !kernels_.contains(name) && !rank.first) return nullptr;
    Kernels::value_type& entry = *kernels_.try_emplace(name).first;
    Kernel& kernel = entry.second;
    ++kernel.launches;
    kernel.cycles += result.cycles;
    kernel.faulted = kernel.faulted || rank.first;
    if (kernel.shown ? rank <= kernel.shown->rank : !admit(entry)) return nullptr;
    kernel.shown = std::make_unique<ShownLaunch>(ShownLaunch{rank, run_.cycles(), Activity(labels_)});
    return kernel.shown.get();
  }

  /// Gives whether it is among the costliest, in which case it takes the place of the cheapest of them.
  bool admit(Kernels::value_type& entry) {
    if (shown_.size() < kMostKernelsShown) {
      shown_.push_back(&entry);
      return true;
    }
    auto& cheapest = *std::min_element(shown_.begin(), shown_.end(), [](const auto* a, const auto* b) {
      return a->second.rank() < b->second.rank();
    });
    if (cheapest->second.rank() >= entry.second.rank()) return false;
    std::exchange(cheapest, &entry)->second.shown.reset();
    return true;
  }

  /// Half goes to the kernels equally, and half by their cycles.
  void share_the_room() {
    double cycles = 1;
    for (const auto* entry : shown_) cycles += static_cast<double>(entry->second.cycles);
    for (auto* entry : shown_) {
      const double share =
          (1 / static_cast<double>(shown_.size()) + static_cast<double>(entry->second.cycles) / cycles) / 2;
      if (launches_ > 1) entry->second.shown->activity.shrink(share * (1 - kRunShare));
    }
  }

  void add(Diagnostic diagnostic) {
    const uint64_t count = std::exchange(diagnostic.count, 1);
    const std::string text = clipped(format_diagnostic(diagnostic), kLongestMessage);
    std::map<std::string, Finding>& findings = diagnostics_[diagnostic.severity];
    if (findings.size() == kMostOfEachSeverity && !findings.contains(text)) {
      diagnostics_dropped_ += count;
      return;
    }
    Finding& finding = findings[text];
    if (std::exchange(finding.count, finding.count + count) != 0) return;
    for (const SourceLoc& loc : diagnostic.locations)
      finding.places.push_back(Json::array({loc.file, loc.line}));
  }

  /// Those that faulted and then the costliest, as many as fit.
  Json kernels_json() {
    std::stable_sort(shown_.begin(), shown_.end(),
                     [](const auto* a, const auto* b) { return a->second.rank() > b->second.rank(); });
    Json list = Json::array();
    size_t bytes = 0;
    for (auto* entry : shown_) {
      const Kernel& kernel = entry->second;
      ShownLaunch& shown = *kernel.shown;
      add_source_text(shown.summary, shown.sources);
      bytes += json_text(shown.summary).size();
      if (bytes > kMostKernelBytes && !list.empty()) break;
      list.push_back({{"name", entry->first},
                      {"launches", kernel.launches},
                      {"cycles", kernel.cycles},
                      {"start", shown.start},
                      {"shown", std::move(shown.summary)},
                      {"activity", shown.activity.to_json()}});
    }
    return list;
  }

  TextWriter file_;
  Excerpt excerpt_;
  const RecordedLaunch* launch_ = nullptr;
  uint64_t launches_ = 0;
  Labels labels_;
  Activity run_{labels_};
  /// These three are of the launch at hand, if it is to be shown.
  ShownLaunch* current_ = nullptr;
  LaunchDetail detail_;
  std::optional<UbMap> ub_;
  Kernels kernels_;
  /// The costliest so far.
  std::vector<Kernels::value_type*> shown_;
  std::map<Severity, std::map<std::string, Finding>> diagnostics_;
  uint64_t diagnostics_dropped_ = 0;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_html_report(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<views::HtmlReport>(path, excerpt);
}
