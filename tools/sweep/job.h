// One workload whose parameters have their values. Its paths are relative to the working directory.
#pragma once

#include "runtime/acl/options.h"
#include "tools/kernel_file/kernel_file.h"
#include "tools/project/specs.h"
#include "tools/sweep/outcome.h"
#include "tools/sweep/study.h"

namespace aivsim::sweep {

class Job {
 public:
  /// Takes the data of `out:` and `inout:` arguments, but will save none. Throws InputError.
  Job(Workload workload, const Study& study);

  const Workload& workload() const { return workload_; }
  /// All but the knobs: jobs that have the same are checked together.
  std::string identity() const;
  /// Its knobs and options.
  std::string tuning() const;

  struct Needs {
    /// Its tensors and attributes, or its trace. Jobs that have the same can be compared.
    std::string problem;
    std::vector<std::string> files;
    CompiledKernel compiled{};  ///< If the kernel is one.
  };
  /// Does all that can fail before the launch, whatever the knobs. Throws InputError or Refusal.
  Needs check(const Config& config) const;

  bool is_project() const;
  /// Of all that an operator project makes of this call on this chip.
  std::string tiling_digest(const Config& config) const;

  /// Not for a host program, which Programs runs.
  Outcome run(const Config& config, const Needs& needs) const;

 private:
  project::Operator project_operator() const;
  CallSpec call_spec(const std::vector<std::string>& specs) const;
  KernelFile kernel(const Config& config, const CompiledKernel& compiled) const;
  Needs check_with(const std::vector<std::string>& specs, const Config& config) const;
  std::vector<LaunchResult> launches(const Config& config, const Needs& needs) const;

  Workload workload_;
  RuntimeOptions options_;
};

}  // namespace aivsim::sweep
