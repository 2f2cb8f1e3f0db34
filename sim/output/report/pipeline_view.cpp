#include "sim/output/report/pipeline_view.h"

#include <algorithm>
#include <deque>

#include "sim/output/report/profile.h"

namespace aivsim {
namespace {

/// Trips that pass before the view, so that it shows the loop in its stride.
constexpr size_t kWarmUpTrips = 16;
constexpr size_t kTripsShown = 4;
constexpr size_t kMostRows = 200;
constexpr Cycle kMostColumns = 200;

struct Row {
  const Inst* inst;
  Times times;
};
using Trip = std::vector<Row>;

/// The innermost loop of a vector function around an instruction; without one, the function.
struct Scope {
  uint32_t first = 0;
  uint32_t last = 0;
};

std::optional<Scope> scope_around(const Code& code, uint32_t id) {
  std::optional<Scope> scope;
  for (const Inst& inst : std::span(code.insts).first(id + 1)) {
    const bool opens =
        inst.step == Step::kBeginFunction || (scope && inst.step == Step::kLoopEnter && !inst.folded);
    if (opens && id < inst.target) scope = {inst.id, inst.target - 1};
  }
  return scope;
}

std::string chart_of(const Times& times, Cycle start, Cycle columns) {
  std::string chart;
  for (Cycle cycle = start; cycle < start + columns; ++cycle) {
    char mark = (cycle - start) % 5 == 0 ? '.' : ' ';
    if (cycle >= times.dispatch && cycle <= times.retire) mark = cycle < times.issue ? '=' : 'e';
    if (cycle == times.retire) mark = 'E';
    chart += cycle == times.dispatch ? 'D' : mark;
  }
  return chart;
}

std::string resource_of(const Row& row) {
  const Role role = row.inst->form.info->role;
  if (role == Role::kLoad || role == Role::kStore) return role == Role::kLoad ? "load" : "store";
  return row.times.port < 0 ? "" : fmt::format("port{}", row.times.port);
}

class PipelineView final : public Listener {
 public:
  PipelineView(LineChoice choice, Excerpt excerpt)
      : choice_(std::move(choice)), excerpt_(std::move(excerpt)) {}

  void begin_launch(const RecordedLaunch& launch) override {
    code_ = &launch.code;
    result_ = &launch.result;
    scope_.reset();
    trips_.assign(1, {});
    run_ = {};
    done_ = false;
    if (text_.empty() && !choice_.file.empty()) files_.add(launch.code);
    const std::vector<InstCost>& costs = launch.result.insts;
    for (uint32_t id = 0; id < costs.size(); ++id) {
      const InstCost& cost = costs[id];
      const bool wanted =
          choice_.line != 0 ? choice_.has(cost.loc) : code_->insts[id].step != Step::kBeginFunction;
      if (!wanted || cost.pipe != Pipe::kVector || cost.executions == 0 || cost.cycles + 1 <= best_) continue;
      const std::optional<Scope> scope = scope_around(*code_, id);
      if (!scope) continue;
      scope_ = scope;
      best_ = cost.cycles + 1;
    }
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    for (size_t i = 0; scope_ && !done_ && excerpt_.has_core(core) && i < times.size(); ++i) {
      const Event& event = piece.events[i];
      const uint32_t id = event.inst->id;
      if (id <= scope_->first || id > scope_->last || times[i].dispatch < excerpt_.from) continue;
      if (event.kind == EventKind::kInstruction) add({event.inst, times[i]});
      if (id != scope_->last) continue;
      ++run_.trips;
      done_ = event.kind != EventKind::kLoopRepeat;
      if (!done_ && is_shown()) trips_.emplace_back();
      if (trips_.size() > kTripsShown) trips_.pop_front();
    }
  }

  void end_launch() override {
    std::erase_if(trips_, [](const Trip& trip) { return trip.empty(); });
    if (!trips_.empty()) text_ = timeline() + pressure();
  }

  std::string finish() override {
    if (!text_.empty()) return text_;
    if (const std::string missing = files_.missing(choice_); !missing.empty())
      return fmt::format("\n--pipeline: {}.\n", missing);
    return choice_.line == 0
               ? "\nNo vector function was timed, so there is no pipeline to show.\n"
               : fmt::format("\nNo instruction of a vector function was timed at {}.\n", choice_.text());
  }

 private:
  /// All trips of the run that is shown.
  struct Run {
    size_t trips = 0;
    Cycle start = kNever;
    Cycle end = 0;
    std::map<std::string, uint64_t> uses;
  };

  bool is_shown() const { return run_.trips < kWarmUpTrips + kTripsShown; }

  void add(const Row& row) {
    if (is_shown() && trips_.back().size() < kMostRows) trips_.back().push_back(row);
    run_.start = std::min(run_.start, row.times.dispatch);
    run_.end = std::max(run_.end, row.times.retire);
    if (const std::string resource = resource_of(row); !resource.empty()) ++run_.uses[resource];
  }

  std::string timeline() const {
    const Cycle start = trips_.front().front().times.dispatch;
    Cycle end = start;
    for (const Trip& trip : trips_) {
      for (const Row& row : trip) end = std::max(end, row.times.retire);
    }
    const Cycle columns = std::min(end - start + 1, kMostColumns);
    std::string text =
        fmt::format("\nPipeline at {}, from cycle {}: D dispatched, = waiting, e executing, E retired\n{:11}",
                    short_place(code_->insts[scope_->first].form.loc), start, "trip  line");
    for (Cycle column = 0; column < columns; column += 10) text += fmt::format("{:<10}", column);
    text.erase(text.find_last_not_of(' ') + 1);
    text += "\n";
    for (size_t trip = 0; trip < trips_.size(); ++trip) {
      for (const Row& row : trips_[trip]) {
        text += fmt::format("{:4} {:5} {} {:6} {}\n", trip, row.inst->form.loc.line,
                            chart_of(row.times, start, columns), resource_of(row),
                            result_->insts[row.inst->id].estimated ? "scalar code (an estimate)"
                                                                   : disassemble(*code_, *row.inst));
      }
    }
    return text;
  }

  std::string pressure() const {
    const auto trips = static_cast<double>(std::max<size_t>(run_.trips, 1));
    std::string text = fmt::format("Instructions in a trip, over all {}:", trips);
    for (const auto& [resource, count] : run_.uses)
      text += fmt::format("  {} {:.2f}", resource, static_cast<double>(count) / trips);
    if (trips > 1)
      text += fmt::format("\nCycles in a trip: {:.2f}", static_cast<double>(run_.end - run_.start) / trips);
    return text + "\n";
  }

  LineChoice choice_;
  KernelFiles files_;
  Excerpt excerpt_;
  const Code* code_ = nullptr;
  const LaunchResult* result_ = nullptr;
  std::optional<Scope> scope_;
  uint64_t best_ = 0;  ///< One more than the cycles of the line that is shown, in any launch.
  std::deque<Trip> trips_;
  Run run_;
  bool done_ = false;
  std::string text_;
};

}  // namespace

std::unique_ptr<Listener> make_pipeline_view(const LineChoice& choice, const Excerpt& excerpt) {
  return std::make_unique<PipelineView>(choice, excerpt);
}

}  // namespace aivsim
