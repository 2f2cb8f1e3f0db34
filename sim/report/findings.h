// Collects diagnostics, one for each kind, severity and set of source lines.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "isa/base/diagnostic.h"

namespace aivsim {

class Findings {
 public:
  /// A repeat only adds to the count of the first. Returns the finding's number, for add_count().
  size_t add(Diagnostic diagnostic);
  void add_count(size_t finding, uint64_t count) { all_[finding].count += count; }
  bool has_errors() const;

  /// Errors first, then by source line.
  std::vector<Diagnostic> take();

 private:
  using Lines = std::vector<std::pair<std::string_view, uint32_t>>;
  std::map<std::tuple<Severity, std::string, Lines>, size_t> numbers_;
  std::vector<Diagnostic> all_;
};

}  // namespace aivsim
