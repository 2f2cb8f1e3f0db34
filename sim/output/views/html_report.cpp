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
constexpr size_t kMostKernelBytes = 3'000'000;
constexpr size_t kMostOfEachSeverity = 50;
constexpr size_t kLongestMessage = 1500;
constexpr size_t kLongestName = 200;

/// The launches of one kernel or operator on operands of the same types and shapes.
struct Kernel {
  uint64_t launches = 0;
  uint64_t cycles = 0;
  uint64_t longest = 0;
  std::unique_ptr<Json> summary;  ///< Of the longest launch since it came among those shown.
};
using Kernels = std::map<std::string, Kernel>;

class HtmlReport final : public Listener {
 public:
  HtmlReport(const std::string& path, Excerpt excerpt) : file_(path), excerpt_(std::move(excerpt)) {}

  void begin_launch(const RecordedLaunch& launch) override {
    launch_ = &launch;
    ++launches_;
    cores_.assign(launch.result.cores, {});
    activity_.begin_launch(launch, excerpt_.cores.empty() ? cores_.size() : excerpt_.cores.size());
    for (const Diagnostic& diagnostic : launch.result.diagnostics) add(diagnostic);
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    if (core >= cores_.size()) cores_.resize(core + 1);
    CoreWork& work = cores_[core];
    const bool wanted = excerpt_.has_core(core);
    for (size_t i = 0; i < times.size(); ++i) {
      const std::optional<Slice> slice = slice_of(piece.events[i], times[i], launch_->result);
      if (!slice) continue;
      work.busy[slice->lane] +=
          activity_.add(core, piece.events[i], *slice, wanted && excerpt_.has(times[i]));
      work.end = std::max(work.end, slice->end);
    }
  }

  void end_launch() override {
    activity_.end_launch();
    const std::string& operands = launch_->label.operands;
    const uint64_t cycles = launch_->result.cycles;
    const std::string name =
        clipped(name_of(*launch_) + (operands.empty() ? "" : " ") + operands, kLongestName);
    if (kernels_.size() == kMostKernelsCounted && !kernels_.contains(name)) return;
    Kernels::value_type& entry = *kernels_.try_emplace(name).first;
    Kernel& kernel = entry.second;
    ++kernel.launches;
    kernel.cycles += cycles;
    if (kernel.summary ? cycles <= kernel.longest : !admit(entry)) return;
    kernel.longest = cycles;
    kernel.summary = std::make_unique<Json>(summarise(*launch_, cores_));
  }

  std::string finish() override {
    Json diagnostics = Json::array();
    for (const auto& [severity, counts] : diagnostics_) {
      for (const auto& [text, count] : counts)
        diagnostics.push_back({{"severity", aivsim::name_of(severity)}, {"text", text}, {"count", count}});
    }
    file_.write(kReportPage.before_data);
    file_.write(json_text({{"launches", launches_},
                           {"causes", kCauseNames},
                           {"kernels", kernels_json()},
                           {"activity", activity_.to_json()},
                           {"complete", activity_.is_complete()},
                           {"diagnostics", diagnostics},
                           {"diagnosticsDropped", diagnostics_dropped_}}));
    file_.write(kReportPage.after_data);
    file_.commit();
    return {};
  }

 private:
  /// Gives whether it is among the costliest, in which case it takes the place of the cheapest of them.
  bool admit(Kernels::value_type& entry) {
    if (shown_.size() < kMostKernelsShown) {
      shown_.push_back(&entry);
      return true;
    }
    auto& cheapest = *std::min_element(shown_.begin(), shown_.end(), [](const auto* a, const auto* b) {
      return a->second.cycles < b->second.cycles;
    });
    if (cheapest->second.cycles >= entry.second.cycles) return false;
    std::exchange(cheapest, &entry)->second.summary.reset();
    return true;
  }

  void add(Diagnostic diagnostic) {
    const uint64_t count = std::exchange(diagnostic.count, 1);
    const std::string text = clipped(format_diagnostic(diagnostic), kLongestMessage);
    std::map<std::string, uint64_t>& counts = diagnostics_[diagnostic.severity];
    const bool fits = counts.size() < kMostOfEachSeverity || counts.contains(text);
    (fits ? counts[text] : diagnostics_dropped_) += count;
  }

  /// The costliest first, as many as fit.
  Json kernels_json() {
    std::stable_sort(shown_.begin(), shown_.end(),
                     [](const auto* a, const auto* b) { return a->second.cycles > b->second.cycles; });
    Json list = Json::array();
    size_t bytes = 0;
    for (auto* entry : shown_) {
      const Kernel& kernel = entry->second;
      add_source_text(*kernel.summary);
      Json item{{"name", entry->first},
                {"launches", kernel.launches},
                {"cycles", kernel.cycles},
                {"longest", std::move(*kernel.summary)}};
      bytes += json_text(item).size();
      if (bytes > kMostKernelBytes) break;
      list.push_back(std::move(item));
    }
    return list;
  }

  TextWriter file_;
  Excerpt excerpt_;
  const RecordedLaunch* launch_ = nullptr;
  uint64_t launches_ = 0;
  std::vector<CoreWork> cores_;
  Activity activity_;
  Kernels kernels_;
  /// Those with a summary: the costliest so far.
  std::vector<Kernels::value_type*> shown_;
  std::map<Severity, std::map<std::string, uint64_t>> diagnostics_;
  uint64_t diagnostics_dropped_ = 0;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_html_report(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<views::HtmlReport>(path, excerpt);
}
