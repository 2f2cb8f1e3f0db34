// What the benchmark simulates.
#pragma once

#include <memory>

#include "sim/launch.h"

namespace aivsim {

using Words = std::vector<std::string>;

struct Workload {
  /// A `.pto` file of this repository, or an operator.
  std::string subject;
  Words specs;
  uint64_t blocks = 1;
  Words settings{};

  bool is_kernel() const { return subject.ends_with(".pto"); }
  /// As the words after `aivsim`.
  Words command() const;
};

Workload long_function(int passes, int sweeps);
/// `name` is silu, add, softmax or rms_norm, on rows of kColumns, with 72 cores.
Workload large_operator(const std::string& name, const std::string& type, int64_t rows);
inline constexpr int64_t kColumns = 8192;

/// A workload whose data is made and touched, so that only its run is left to time.
class Prepared {
 public:
  static std::unique_ptr<Prepared> make(const Workload& workload);
  virtual ~Prepared() = default;

  /// Returns the number of vector instructions.
  virtual uint64_t run(const LaunchOptions& launch) = 0;
  /// Of the last run.
  virtual Code code() const = 0;
};

}  // namespace aivsim
