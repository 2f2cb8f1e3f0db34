// `--expect`: results that a run must give.
#pragma once

#include "sim/output/report/expect.h"
#include "tools/cli/command.h"

namespace aivsim {

class Expectations {
 public:
  struct Subject {
    std::string name;
    const Tensor* tensor;
    /// Whether an --expect without a name may mean it.
    bool is_output;
  };

  void add_options(Command& command);
  /// The files, which no output may replace.
  std::vector<Source> sources() const;
  /// Reads the files, before the run can replace them. Throws InputError.
  void load(const std::vector<Subject>& subjects);
  /// After the run, with the same subjects: a line for each that is not as expected.
  std::vector<std::string> failures(const std::vector<Subject>& subjects) const;

 private:
  struct Wanted {
    size_t subject;
    std::string path;
    Tensor tensor;
  };

  static size_t end_of_name(const std::string& spec);

  std::vector<std::string> specs_;
  Closeness closeness_;
  std::vector<Wanted> wanted_;
};

}  // namespace aivsim
