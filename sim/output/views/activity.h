// What every lane of every core did, in a fixed amount of memory: all of it as a histogram over time, and as
// much as fits slice by slice.
#pragma once

#include "sim/output/views/json_text.h"
#include "sim/output/views/slice.h"

namespace aivsim::views {

class Activity {
 public:
  void begin_launch(const RecordedLaunch& launch, size_t cores_in_detail);
  /// Gives the cycles by which the slice makes its lane busier. Only a `wanted` one is kept in detail.
  Cycle add(size_t core, const Event& event, const Slice& slice, bool wanted);
  void end_launch();

  /// Whether no slice is missing.
  bool is_complete() const { return complete_; }
  /// `Activity` in page/data.js.
  Json to_json() const;

 private:
  struct Row {
    /// Cycles in each bin; for the lanes inside a function, instructions that start in it.
    std::vector<float> busy;
    std::vector<float> idle;
    Cycle counted_until = 0;
    /// The start, length and label of each slice between `from` and `until`.
    std::vector<Cycle> slices;
    Cycle from = 0;
    Cycle until = kNever;
  };
  using Core = std::array<Row, kLanes>;

  void widen_bins();
  void count(std::vector<float>& bins, Cycle start, Cycle end) const;
  bool keep(Row& row, Cycle start, Cycle end, const std::string& name, const std::string& detail, bool idle);
  void drop(Row& row, Cycle start, Cycle end);
  Json row_json(const Row& row, double capacity) const;

  std::vector<Core> cores_;
  Row launches_;
  Cycle origin_ = 0;
  Cycle end_ = 0;
  Cycle bin_cycles_ = 1;
  /// How many instructions each lane can start in a cycle.
  std::array<double, kLanes> capacity_{};
  size_t slices_per_pipe_ = 0;
  size_t pipe_slices_ = 0;
  size_t instruction_slices_ = 0;
  /// Name, detail and whether idle.
  std::map<std::tuple<std::string, std::string, bool>, Cycle> labels_;
  size_t label_bytes_ = 0;
  bool complete_ = true;
};

}  // namespace aivsim::views
