// Collects diagnostics, one for each kind, severity and set of source lines.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "isa/base/diagnostic.h"

namespace aivsim {

class Findings {
 public:
  /// A repeat adds to the count. The wording is the first from the lowest block, so that it does not depend
  /// on which core was ahead.
  void add(Diagnostic diagnostic, uint64_t block = 0);

  /// What the kernel printed, block by block; then errors, warnings and notes, each by source line.
  std::vector<Diagnostic> take();

 private:
  using Lines = std::vector<std::pair<std::string_view, uint32_t>>;
  struct Entry {
    Diagnostic diagnostic;
    uint64_t block = 0;
  };
  std::map<std::tuple<Severity, std::string, Lines>, Entry> all_;
  /// By block and then by arrival. Prints are never merged, and only the first are kept.
  std::map<std::pair<uint64_t, uint64_t>, Diagnostic> prints_;
  uint64_t printed_ = 0;
};

}  // namespace aivsim
