// What every lane of every core did, in a fixed amount of memory: all of it as a histogram over time, and as
// much as fits slice by slice.
#pragma once

#include "sim/output/views/json_text.h"
#include "sim/output/views/slice.h"

namespace aivsim::views {

/// What slices are called, numbered for all the timelines of a page.
class Labels {
 public:
  /// Nothing if there is no more room.
  std::optional<Cycle> number_of(const std::string& name, const std::string& subject, const SourceLoc& loc,
                                 bool idle);
  /// `Label[]` in page/data.js.
  Json to_json() const;

 private:
  std::map<std::tuple<std::string, std::string, std::string_view, uint32_t, bool>, Cycle> numbers_;
  size_t bytes_ = 0;
};

class Activity {
 public:
  explicit Activity(Labels& labels) : labels_(labels) {}

  /// It is laid after those before it.
  void begin_launch(const RecordedLaunch& launch, const std::string& name, size_t cores_in_detail);
  /// Gives the cycles by which the slice makes its lane busier. Only a `wanted` one is kept in detail.
  Cycle add(size_t core, const Event& event, const Slice& slice, bool wanted);
  /// Drops detail until it takes at most this share of what one page may hold.
  void shrink(double share);

  Cycle cycles() const { return end_; }
  /// `PackedActivity` in page/data.js.
  Json to_json() const;

 private:
  struct Row {
    /// Cycles in each bin; for the lanes inside a function, instructions that start in it.
    std::vector<float> busy;
    std::vector<float> idle;
    Cycle counted_until = 0;
    /// The start, length and label of each slice between `from` and `until`.
    std::vector<std::array<Cycle, 3>> slices;
    Cycle from = 0;
    Cycle until = kNever;
  };
  using Core = std::array<Row, kLanes>;
  /// The lanes that share a budget: the scalar unit, the pipes, and those inside a function.
  static constexpr size_t kGroups = 3;

  void fit_bins(double share);
  void count(std::vector<float>& bins, Cycle start, Cycle end) const;
  static void drop(Row& row, Cycle start, Cycle end);
  /// Gives how many stay.
  static size_t keep_earliest(std::span<Row> rows, size_t most);
  Json row_json(const Row& row, double capacity) const;

  Labels& labels_;
  std::vector<Core> cores_;
  Row launches_;
  Cycle origin_ = 0;
  Cycle end_ = 0;
  Cycle bin_cycles_ = 1;
  /// How many instructions each lane can start in a cycle.
  std::array<double, kLanes> capacity_{};
  size_t cores_in_detail_ = 1;
  std::array<size_t, kGroups> slices_kept_{};
};

}  // namespace aivsim::views
