// The columns of msprof's instr_exe.csv.
#include <algorithm>

#include "sim/io/text_stream.h"
#include "sim/output/report/call_notes.h"
#include "sim/output/report/writers.h"
#include "sim/output/views/slice.h"
#include "sim/output/views/views.h"

namespace aivsim::views {
namespace {

/// There is no binary, so an address is only the instruction's position times this.
constexpr uint32_t kInstructionBytes = 4;

std::string csv_field(std::string_view text) {
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

class InstrCsv final : public Listener {
 public:
  explicit InstrCsv(const std::string& path) : file_(path) {}

  Needs needs() const override { return Needs::kResult; }

  void begin_launch(const RecordedLaunch& launch) override {
    for (size_t id = 0; id < launch.result.insts.size(); ++id) {
      const InstCost& cost = launch.result.insts[id];
      if (cost.executions == 0) continue;
      const Inst& inst = launch.code.insts[id];
      // A cell that starts with a word of ours is never taken for a formula.
      std::string detail = fmt::format(
          "in {} at {}: {}", name_of(launch), to_string({cost.loc.file, cost.loc.line}),
          cost.estimated ? "an estimate, from the host's instructions" : disassemble(launch.code, inst));
      for (const std::string& note : short_call_notes(cost.loc)) detail += "; " + note;
      Row& row = rows_[{id, std::move(detail)}];
      row.name = cost.name;
      row.lane = lane_of(cost.pipe, inst);
      row.calls += cost.executions;
      row.cycles += cost.cycles;
      row.microseconds += microseconds(cost.cycles, launch.config);
    }
  }

  std::string finish() override {
    std::vector<const Rows::value_type*> order;
    for (const auto& entry : rows_) order.push_back(&entry);
    std::stable_sort(order.begin(), order.end(),
                     [](const auto* a, const auto* b) { return a->second.cycles > b->second.cycles; });
    file_.write("instr,addr,pipe,call_count,cycles,running_time(us),detail\n");
    for (const auto* entry : order) {
      const auto& [key, row] = *entry;
      file_.write(fmt::format("{},{},{},{},{},{:.6f},{}\n", row.name, key.first * kInstructionBytes,
                              kLaneNames[row.lane], row.calls, row.cycles, row.microseconds,
                              csv_field(key.second)));
    }
    file_.commit();
    return rows_.empty() ? "\nThe table of instructions is empty: nothing was timed.\n" : "";
  }

 private:
  struct Row {
    std::string name;
    Lane lane = kScalar;
    uint64_t calls = 0;
    uint64_t cycles = 0;
    double microseconds = 0;
  };
  /// By position and detail, so that launches of one kernel share their rows.
  using Rows = std::map<std::pair<size_t, std::string>, Row>;

  TextWriter file_;
  Rows rows_;
};

}  // namespace
}  // namespace aivsim::views

std::unique_ptr<aivsim::Listener> aivsim::make_instr_csv(const std::string& path) {
  return std::make_unique<views::InstrCsv>(path);
}
