#include "tools/bench/workloads.h"

#include "kernels/host/specs.h"
#include "runtime/acl/session.h"
#include "sim/arguments.h"

namespace aivsim {
namespace {

uint64_t vector_instructions_of(const LaunchResult& result) {
  if (!result.diagnostics.empty()) throw InputError({}, "{}", result.diagnostics.front().message);
  return result.vector_instructions;
}

class PreparedKernel final : public Prepared {
 public:
  explicit PreparedKernel(const Workload& workload)
      : blocks_(workload.blocks),
        config_(load_config(kDefaultConfig, workload.settings)),
        code_(lower_kernel_file(workload.command()[1], {}, config_)),
        arguments_(code_, workload.specs) {}

  uint64_t run(const LaunchOptions& launch) override {
    LaunchOptions options = launch;
    options.blocks = blocks_;
    return vector_instructions_of(run_kernel(code_, config_, arguments_.values(), options));
  }
  Code code() const override { return code_; }

 private:
  uint64_t blocks_;
  Config config_;
  Code code_;
  Arguments arguments_;
};

class PreparedOperator final : public Prepared {
 public:
  explicit PreparedOperator(const Workload& workload)
      : config_(load_config(kDefaultConfig, workload.settings)),
        specified_({workload.subject, workload.specs}) {}

  uint64_t run(const LaunchOptions& launch) override {
    RuntimeOptions options;
    options.launch = launch;
    restart_runtime(options, config_);
    specified_.call.run(&programs_);
    return vector_instructions_of(total_cost().sum);
  }
  Code code() const override { return lower(programs_.at(0), programs_[0].entry(), config_.target()); }

 private:
  Config config_;
  SpecifiedCall specified_;
  std::vector<Program> programs_;
};

}  // namespace

Words Workload::command() const {
  Words words{"op", subject};
  if (is_kernel()) words = {"run", AIVSIM_SOURCE_DIR "/" + subject, "--blocks", std::to_string(blocks)};
  for (const std::string& spec : specs) words.insert(words.end(), {is_kernel() ? "--arg" : "--input", spec});
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  return words;
}

Workload long_function(int passes, int sweeps) {
  return {"tools/bench/long_function.pto",
          {"rand:f32[16384]", "zero:f32[16384]", std::to_string(passes), std::to_string(sweeps)}};
}

Workload large_operator(const std::string& name, const std::string& type, int64_t rows) {
  Workload workload{name, {fmt::format("rand:{}[{},{}]", type, rows, kColumns)}, 1, {"chip.cores=72"}};
  if (name == "add") workload.specs.push_back(workload.specs[0]);
  if (name == "rms_norm") workload.specs.push_back(fmt::format("rand:{}[{}]", type, kColumns));
  return workload;
}

std::unique_ptr<Prepared> Prepared::make(const Workload& workload) {
  if (workload.is_kernel()) return std::make_unique<PreparedKernel>(workload);
  return std::make_unique<PreparedOperator>(workload);
}

}  // namespace aivsim
