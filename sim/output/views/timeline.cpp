// Chrome's trace event format. A unit of its time is a cycle: Perfetto resolves only whole nanoseconds.
#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "isa/base/strings.h"
#include "sim/io/text_stream.h"
#include "sim/output/report/call_notes.h"
#include "sim/output/views/json_text.h"
#include "sim/output/views/slice.h"
#include "sim/output/views/views.h"

namespace aivsim::views {
namespace {

/// Process 0 has the launches, and process N + 1 has core N.
struct Thread {
  size_t pid = 0;
  size_t tid = 0;
};

/// One end of an arrow.
struct Anchor {
  Thread thread;
  Cycle time = 0;
};

class Timeline final : public Listener {
 public:
  Timeline(const std::string& path, Excerpt excerpt) : file_(path), excerpt_(std::move(excerpt)) {
    file_.write(R"({"otherData":{"schema":1,"time":"one microsecond stands for one cycle"},"traceEvents":[)"
                "\n"
                R"({"ph":"M","pid":0,"name":"process_name","args":{"name":"launches"}})");
  }

  void begin_launch(const RecordedLaunch& launch) override {
    launch_ = &launch;
    end_ = origin_ + static_cast<Cycle>(launch.result.cycles);
    places_.assign(launch.code.insts.size(), {});
    block_.reset();
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    if (!excerpt_.has_core(core)) return;
    if (block_ != piece.block) signalled_.clear();
    block_ = piece.block;
    for (size_t i = 0; i < times.size(); ++i) {
      const Event& event = piece.events[i];
      const std::optional<Slice> slice = slice_of(event, times[i], launch_->result);
      std::optional<Anchor> anchor;
      if (slice && excerpt_.has(times[i])) anchor = put_slice(core, event, *slice);
      if (signals(event) || awaits(event)) connect(event, anchor);
    }
  }

  void end_launch() override {
    if (end_ == origin_) return;
    put(R"({{"ph":"X","pid":0,"tid":0,"ts":{},"dur":{},"name":{},"args":{{"operands":{},"clock_mhz":{}}}}})",
        origin_, end_ - origin_, json_text(name_of(*launch_)), json_text(launch_->label.operands),
        launch_->config.chip.clock_mhz);
    origin_ = end_;
  }

  std::string finish() override {
    file_.write("\n]}\n");
    file_.commit();
    return rows_.empty() ? "\nThe timeline is empty: nothing was timed on its cores and in its cycles.\n"
                         : "";
  }

 private:
  template <class... Args>
  void put(fmt::format_string<Args...> format, Args&&... args) {
    file_.write(",\n");
    file_.write(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Slices of one thread may not overlap, so a lane has as many threads as it needs.
  Thread thread_for(size_t core, Lane lane, Cycle start, Cycle end) {
    constexpr size_t kThreadsPerLane = 10000;
    const size_t pid = core + 1;
    const auto [known, is_new] = rows_.try_emplace(core);
    if (is_new) {
      put(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"core {}"}}}})", pid, core);
      put(R"({{"ph":"M","pid":{0},"name":"process_sort_index","args":{{"sort_index":{0}}}}})", pid);
    }
    std::vector<Cycle>& ends = known->second[lane];
    const size_t row =
        std::find_if(ends.begin(), ends.end(), [&](Cycle taken) { return taken <= start; }) - ends.begin();
    const size_t tid = (pid * kLanes + lane) * kThreadsPerLane + row;
    if (row == ends.size()) {
      ends.emplace_back();
      put(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})", pid, tid,
          kLaneNames[lane]);
      put(R"({{"ph":"M","pid":{0},"tid":{1},"name":"thread_sort_index","args":{{"sort_index":{1}}}}})", pid,
          tid);
    }
    ends[row] = end;
    return {pid, tid};
  }

  std::string place_arguments(const Inst& inst) const {
    const SourceLoc& loc = inst.form.loc;
    std::string text = R"("line":)" + json_text(to_string({loc.file, loc.line}));
    if (const std::string calls = join(short_call_notes(loc)); !calls.empty())
      text += R"(,"calls":)" + json_text(calls);
    const std::vector<InstCost>& costs = launch_->result.insts;
    return inst.id < costs.size() && costs[inst.id].estimated ? text + R"(,"estimated":true)" : text;
  }

  /// Gives the slice's last cycle.
  Anchor put_slice(size_t core, const Event& event, const Slice& slice) {
    const Cycle start = origin_ + slice.start;
    const Cycle end = origin_ + slice.end;
    const Thread thread = thread_for(core, slice.lane, start, end);
    std::string& place = places_[event.inst->id];
    if (place.empty()) place = place_arguments(*event.inst);
    const std::string subject = subject_of(event);
    put(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":"{}","args":{{{}{}}}}})", thread.pid,
        thread.tid, start, end - start, name_of(event), place,
        subject.empty() ? "" : fmt::format(R"(,"on":"{}")", subject));
    // An arrow points to the start of a slice, so a long wait gets a short one inside its end.
    if (awaits(event) && end - start > 1)
      put(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":1,"name":"passes"}})", thread.pid, thread.tid,
          end - 1);
    return {thread, end - 1};
  }

  /// Both ends of an arrow are written at the wait, so that none dangles.
  void connect(const Event& event, const std::optional<Anchor>& here) {
    std::deque<std::optional<Anchor>>& pending = signalled_[subject_index(event.on)];
    if (signals(event)) {
      if (event.on.kind == SyncKind::kRelease) pending.clear();
      pending.push_back(here);
      return;
    }
    if (pending.empty()) return;
    const std::optional<Anchor> from = pending.front();
    pending.pop_front();
    if (!from || !here || from->time > here->time) return;
    ++arrows_;
    for (const auto& [phase, anchor] : {std::pair{'s', *from}, std::pair{'f', *here}}) {
      put(R"({{"ph":"{}","bp":"e","id":{},"pid":{},"tid":{},"ts":{},"cat":"sync","name":"sync"}})", phase,
          arrows_, anchor.thread.pid, anchor.thread.tid, anchor.time);
    }
  }

  TextWriter file_;
  Excerpt excerpt_;
  const RecordedLaunch* launch_ = nullptr;
  Cycle origin_ = 0;
  Cycle end_ = 0;
  std::optional<uint64_t> block_;
  /// What place_arguments() gave, by Inst::id.
  std::vector<std::string> places_;
  /// By core and lane: when each thread's last slice ends.
  std::map<size_t, std::array<std::vector<Cycle>, kLanes>> rows_;
  /// By subject_index(): the block's sets that no wait has taken. Those outside the excerpt have no anchor.
  std::map<size_t, std::deque<std::optional<Anchor>>> signalled_;
  uint64_t arrows_ = 0;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_timeline(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<views::Timeline>(path, excerpt);
}
