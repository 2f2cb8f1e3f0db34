// Workloads that are host programs, ready-built or from an Ascend C source. Paths are relative to the working
// directory.
#pragma once

#include "tools/sweep/outcome.h"
#include "tools/sweep/study.h"

namespace aivsim::sweep {

class Programs {
 public:
  struct Build {
    /// Of a source: a digest of its preprocessed text, its flags and the compiler.
    std::string digest;
    /// It, and the libraries that it loads, other than the system's.
    std::vector<std::string> files;
  };

  /// Preprocesses each source once for each set of flags. An error in it is left to run(). Throws InputError.
  const Build& check(const Workload& workload);

  /// In a worker, after check(). A source is compiled into `folder`, unless it is there already.
  Outcome run(const Workload& workload, const std::vector<std::string>& options,
              const std::filesystem::path& folder) const;

 private:
  struct Text {
    int status = 0;
    /// The compiler's messages, if it failed.
    std::string contents;
    std::string digest;
  };

  void find_compiler();
  Text preprocessed(const Workload& workload) const;
  /// Nothing if the program is there afterwards.
  std::optional<Outcome> compile(const Workload& workload, const std::filesystem::path& program) const;

  std::string driver_;
  std::string prefix_;
  std::string version_;
  /// By the subject and the flags.
  std::map<std::pair<std::string, std::vector<std::string>>, Build> builds_;
};

}  // namespace aivsim::sweep
