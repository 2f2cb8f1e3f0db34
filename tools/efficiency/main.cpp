// aivsim-efficiency: how near the built-in operators come to what the simulated chip could do at best.
// docs/operator-guide.md defines the bound.
#include <algorithm>
#include <iostream>

#include "isa/base/strings.h"
#include "kernels/host/specs.h"
#include "runtime/acl/session.h"

namespace aivsim {
namespace {

std::vector<CallSpec> workloads() {
  const std::string half = "zero:f16[8192,8192]";
  const std::string single = "zero:f32[8192,4096]";
  const std::string row = "zero:f16[8192]";
  return {
      {"Add", {half, half}},
      {"Mul", {single, "zero:f32[4096]"}},
      {"Div", {single, single}},
      {"GtTensor", {half, half}},
      {"Cast", {single}, {}, {"dtype=bf16"}},
      {"Exp", {half}},
      {"Silu", {half}},
      {"Gelu", {half}},
      {"Tanh", {single}},
      {"Tanh", {half}},
      {"Sin", {single}},
      {"Sin", {half}},
      {"GeluV2", {half}, {}, {"approximate=0"}},
      {"SwiGlu", {half}},
      {"AscendQuantV3", {half, row}},
      {"RotaryPositionEmbedding",
       {"zero:f16[1,8192,32,128]", "zero:f16[1,8192,1,128]", "zero:f16[1,8192,1,128]"}},
      {"Softmax", {half}},
      {"Softmax", {"zero:f32[256,150000]"}},
      {"Softmax", {half}, {}, {"dim=0"}},
      {"LogSoftmax", {single}},
      {"RmsNorm", {half, row}},
      {"RmsNorm", {"zero:f16[2048,32000]", "zero:f16[32000]"}},
      {"AddRmsNorm", {half, half, row}},
      {"LayerNorm", {half, row, row}, {}, {"normalizedShape=8192"}},
      {"DynamicQuant", {half}},
      {"ReduceSum", {single}, {}, {"dims=1", "dtype=f32"}},
  };
}

/// In microseconds: each input read once, and what L2 cannot keep of the outputs written once.
double memory_bound(Call& call, const Config::Memory& memory) {
  double read = 0;
  double written = 0;
  for (size_t i = 0; i < call.values.size(); ++i) {
    const auto* tensor = std::get_if<HostTensor>(&call.values[i]);
    if (tensor != nullptr)
      (call.entry().writes(call.entry().parameters[i].name) ? written : read) +=
          static_cast<double>(tensor->dense.bytes.size());
  }
  const double evicted = std::max(written - memory.l2_mib * 0x1p20, 0.0);
  return std::max(read / memory.read_gbps + evicted / memory.write_gbps, (read + written) / memory.l2_gbps) /
         1000;
}

/// In microseconds: the kernel's own compute instructions, one on every port of every core in each cycle.
double compute_bound(const LaunchResult& sum, const Config& config) {
  const uint64_t computes =
      sum.vector_instructions - sum.counters.at("ub.vector_reads") - sum.counters.at("ub.vector_writes");
  return static_cast<double>(computes) / config.vector.ports / config.chip.cores / config.chip.clock_mhz;
}

void measure(std::string_view filter) {
  const Config config = load_config();
  RuntimeOptions options;
  options.launch.check = false;
  std::cout
      << "| Operator | First input | Microseconds | Memory bound | Compute bound | Share of the bound |\n"
         "|---|---|--:|--:|--:|--:|\n";
  for (const CallSpec& spec : workloads()) {
    if (spec.name.find(filter) == std::string::npos) continue;
    restart_runtime(options, config);
    SpecifiedCall specified(spec);
    specified.call.run();
    const Cost cost = total_cost();
    std::string title = spec.name;
    for (const std::string& attribute : spec.attributes) title += " `" + attribute + "`";
    const double memory = memory_bound(specified.call, config.memory);
    const double compute = compute_bound(cost.sum, config);
    std::cout << fmt::format("| {} | `{}` | {:.1f} | {:.1f} | {:.1f} | {:.0f}% |\n", title,
                             split(spec.inputs[0], ":")[1], cost.time_us, memory, compute,
                             100 * std::max(memory, compute) / cost.time_us)
              << std::flush;
  }
}

}  // namespace
}  // namespace aivsim

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::cerr << "usage: aivsim-efficiency [PART_OF_A_NAME]\n";
    return 2;
  }
  try {
    aivsim::measure(argc == 2 ? argv[1] : "");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "aivsim-efficiency: error: " << error.what() << "\n";
    return 2;
  }
}
