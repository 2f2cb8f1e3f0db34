#include "tools/accuracy/accuracy.h"

#include <algorithm>
#include <cmath>

#include <yaml-cpp/yaml.h>

#include "sim/arguments.h"
#include "sim/config/load.h"
#include "sim/io/files.h"
#include "sim/run.h"

namespace aivsim {
namespace {

constexpr uint64_t kMaxFileBytes = 1 << 24;

std::vector<std::string> list_of(const YAML::Node& list) {
  return list ? list.as<std::vector<std::string>>() : std::vector<std::string>{};
}

double simulated(const std::string& measure, const LaunchResult& result, const Config& config) {
  const auto busy = [&](Pipe pipe) {
    return static_cast<double>(result.pipes[index_of(pipe)].busy) / static_cast<double>(result.cores);
  };
  if (measure == "cycles") return static_cast<double>(result.cycles);
  if (measure == "time_us") return static_cast<double>(result.cycles) / config.chip.clock_mhz;
  if (measure == "mte2") return busy(Pipe::kMte2);
  if (measure == "mte3") return busy(Pipe::kMte3);
  if (measure != "function" || result.functions.size() != 1 || result.functions[0].launches == 0)
    throw InputError({}, "cannot measure '{}' on @{}", measure, result.kernel);
  return static_cast<double>(result.functions[0].cycles) / static_cast<double>(result.functions[0].launches);
}

LaunchResult run_case(const YAML::Node& run, const std::filesystem::path& folder, const Config& config) {
  const std::filesystem::path path = folder / run["kernel"].as<std::string>();
  const Code code = lower_kernel_file(path, run["entry"].as<std::string>(""), config);
  Arguments arguments(code, list_of(run["args"]));
  ChipHistory history;
  const LaunchOptions options{.blocks = run["blocks"].as<uint64_t>(1), .check = false, .history = &history};
  if (run["warm"].as<bool>(false)) run_kernel(code, config, arguments.values(), options);
  LaunchResult result = run_kernel(code, config, arguments.values(), options);
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::kError)
      throw InputError({}, "@{} of {} faulted: {}", result.kernel, path.string(), diagnostic.message);
  }
  return result;
}

std::vector<Figure> figures_of(const YAML::Node& run, std::string_view filter) {
  std::vector<Figure> figures;
  for (const auto& entry : run["figures"]) {
    const auto name = entry.first.as<std::string>();
    if (name.find(filter) == std::string::npos) continue;
    for (const auto& [measure, published] : entry.second.as<std::map<std::string, double>>())
      figures.push_back({name, measure, published});
  }
  return figures;
}

}  // namespace

std::vector<Figure> measure_accuracy(const std::filesystem::path& cases, std::string_view filter,
                                     const std::vector<std::string>& settings) {
  std::vector<Figure> all;
  try {
    const YAML::Node set = YAML::Load(read_text(cases, kMaxFileBytes));
    for (const YAML::Node& run : set["runs"]) {
      std::vector<Figure> figures = figures_of(run, filter);
      if (figures.empty()) continue;
      std::vector<std::string> changes = list_of(run["set"]);
      changes.insert(changes.end(), settings.begin(), settings.end());
      const Config config = load_config(run["config"].as<std::string>(std::string(kDefaultConfig)), changes);
      const LaunchResult result = run_case(run, cases.parent_path(), config);
      for (Figure& figure : figures) figure.simulated = simulated(figure.measure, result, config);
      all.insert(all.end(), figures.begin(), figures.end());
    }
  } catch (const YAML::Exception& error) {
    throw InputError({}, "{}: {}", cases.string(), error.what());
  }
  if (all.empty()) throw InputError({}, "{} has no figure whose name contains '{}'", cases.string(), filter);
  return all;
}

std::string accuracy_table(const std::vector<Figure>& figures) {
  std::string text = fmt::format("| {:26} | {:8} | Published | Simulated |  Error |\n", "Figure", "Measure");
  text += fmt::format("|{:-<28}|{:-<10}|{:->11}|{:->11}|{:->8}|\n", "", "", ":", ":", ":");
  double sum = 0;
  double worst = 0;
  for (const Figure& figure : figures) {
    const int digits = figure.published < 30 ? 2 : 1;
    text += fmt::format("| {:26} | {:8} | {:9.{}f} | {:9.{}f} | {:+5.1f}% |\n", figure.name, figure.measure,
                        figure.published, digits, figure.simulated, digits, figure.error());
    sum += std::abs(figure.error());
    worst = std::max(worst, std::abs(figure.error()));
  }
  return text + fmt::format("\n{} figures: mean error {:.1f}%, worst {:.1f}%\n", figures.size(),
                            sum / static_cast<double>(figures.size()), worst);
}

}  // namespace aivsim
