#include "sim/output/record/outputs.h"

#include <algorithm>

#include "sim/output/report/pipeline_view.h"
#include "sim/output/trace/writer.h"
#include "sim/output/views/views.h"

namespace aivsim {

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
