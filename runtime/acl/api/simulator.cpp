#include "aivsim/simulator.h"

#include "sim/arguments.h"
#include "sim/config/load.h"
#include "sim/output/report/writers.h"
#include "sim/run.h"

namespace aivsim {

struct Simulator::Chip {
  Config config;
};

Simulator::Simulator(const std::string& config, const std::vector<std::string>& settings) noexcept {
  try {
    chip_ = std::make_shared<Chip>(Chip{load_config(config, settings)});
  } catch (const std::exception& error) {
    refusal_ = format_failure(error) + "\n";
  }
}

Simulator::Result Simulator::run(std::string_view pto, const Options& options) const noexcept {
  Result result;
  result.messages = refusal_;
  if (!chip_) return result;
  try {
    require_block_count(options.blocks);
    const Code code = lower_kernel(pto, options.file, options.entry, chip_->config);
    Arguments arguments(code, options.args);
    const LaunchResult ran = run_kernel(
        code, chip_->config, arguments.values(),
        {.blocks = options.blocks, .check = options.check, .max_instructions = options.max_instructions});
    for (const Diagnostic& diagnostic : ran.diagnostics)
      result.messages += format_diagnostic(diagnostic) + "\n";
    result.cycles = ran.cycles;
    result.time_us = microseconds(ran.cycles, chip_->config);
    result.instructions = ran.instructions;
    for (const FunctionCost& function : ran.functions)
      result.vector_functions.push_back(
          {function.loc.line, function.launches, function.cycles, function.spills});
    if (options.report) result.report = json_report(ran, chip_->config);
    if (!ran.faulted()) arguments.save();
    result.status = ran.faulted() ? Status::kFaulted : Status::kRan;
  } catch (const std::exception& error) {
    result.messages += format_failure(error) + "\n";
  }
  return result;
}

}  // namespace aivsim
