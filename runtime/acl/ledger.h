// The costs and diagnostics of a whole program, in memory that does not grow with its length.
#pragma once

#include <deque>
#include <map>

#include "aivsim/cost.h"
#include "sim/config/config.h"

namespace aivsim::rt {

void add_launch(Cost& cost, const LaunchRecord& launch);

class Ledger {
 public:
  static constexpr size_t kRowsKept = 1000;

  struct Row {
    std::string name;
    std::string operands;
    uint64_t calls = 0;
    Cost cost{};
    /// The part of `cost` that has left the history.
    struct {
      uint64_t launches = 0;
      uint64_t cycles = 0;
      uint64_t instructions = 0;
    } forgotten{};
  };

  struct Entry {
    LaunchRecord record;
    uint64_t stream = 0;  ///< Queue::id.
    size_t row = 0;
  };

  /// Counts a call, and returns its row. Beyond kRowsKept, an operator's new shapes share one row.
  size_t add_call(const std::string& name, const std::string& operands);
  void add(Entry entry);
  /// Returns whether nothing like it was seen before.
  bool add(const Diagnostic& diagnostic);

  const std::vector<Row>& rows() const { return rows_; }
  const std::deque<Entry>& history() const { return history_; }
  const Cost& total() const { return total_; }

 private:
  std::vector<Row> rows_;
  std::map<std::pair<std::string, std::string>, size_t> row_numbers_;
  std::deque<Entry> history_;
  Cost total_;
};

std::string table_of(const Ledger& ledger, const Config& config);
std::string json_of(const Ledger& ledger, const Config& config);

}  // namespace aivsim::rt
