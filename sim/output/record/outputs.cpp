#include "sim/output/record/outputs.h"

#include <algorithm>

#include "sim/output/report/pipeline_view.h"
#include "sim/output/report/profile.h"
#include "sim/output/trace/writer.h"
#include "sim/output/views/views.h"

namespace aivsim {
namespace {

/// Says so if no launch has anything in the excerpt.
class ExcerptReminder final : public Listener {
 public:
  explicit ExcerptReminder(Excerpt excerpt) : excerpt_(std::move(excerpt)) {}

  Needs needs() const override { return Needs::kResult; }

  void begin_launch(const RecordedLaunch& launch) override {
    cycles_ = std::max(cycles_, launch.result.cycles);
    cores_ = std::max(cores_, launch.result.cores);
  }

  std::string finish() override {
    const auto is_unused = [&](uint64_t core) { return core >= cores_; };
    if (cores_ != 0 && !excerpt_.cores.empty() &&
        std::all_of(excerpt_.cores.begin(), excerpt_.cores.end(), is_unused))
      return fmt::format("\n--trace-cores chooses nothing: the last core that ran a block is {}.\n",
                         cores_ - 1);
    if (cycles_ == 0 || static_cast<uint64_t>(excerpt_.from) < cycles_) return {};
    return fmt::format(
        "\n--trace-cycles chooses nothing: it counts from the start of each launch, and the longest has "
        "{}.\n",
        counted(cycles_, "cycle"));
  }

 private:
  Excerpt excerpt_;
  uint64_t cycles_ = 0;
  uint64_t cores_ = 0;
};

}  // namespace

bool Excerpt::has_core(size_t core) const {
  return cores.empty() || std::find(cores.begin(), cores.end(), core) != cores.end();
}

Outputs::Outputs(const OutputOptions& options) {
  if (!options.trace.empty()) listeners_.push_back(make_trace_writer(options.trace, options.excerpt));
  if (!options.timeline.empty()) listeners_.push_back(make_timeline(options.timeline, options.excerpt));
  if (!options.vcd.empty()) listeners_.push_back(make_vcd(options.vcd, options.excerpt));
  if (!options.instr_csv.empty()) listeners_.push_back(make_instr_csv(options.instr_csv));
  if (!options.html.empty()) listeners_.push_back(make_html_report(options.html, options.excerpt));
  if (options.pipeline_line)
    listeners_.push_back(make_pipeline_view(*options.pipeline_line, options.excerpt));
  if (options.watched_line) listeners_.push_back(make_watch_reminder(*options.watched_line));
  if (options.ub_map) listeners_.push_back(make_ub_table(options.excerpt));
  if (options.ub_dump) listeners_.push_back(make_ub_dump(*options.ub_dump, options.dump_folder));
  if (!options.excerpt.is_everything())
    listeners_.push_back(std::make_unique<ExcerptReminder>(options.excerpt));
}

std::vector<Listener*> Outputs::listeners() const {
  std::vector<Listener*> all;
  for (const auto& listener : listeners_) all.push_back(listener.get());
  return all;
}

std::string Outputs::finish() {
  std::string text;
  for (const auto& listener : listeners_) text += listener->finish();
  listeners_.clear();
  return text;
}

}  // namespace aivsim
