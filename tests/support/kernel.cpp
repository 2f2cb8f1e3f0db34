#include "tests/support/kernel.h"

#include "sim/config/load.h"
#include "sim/io/files.h"
#include "sim/output/report/writers.h"
#include "sim/run.h"

namespace aivsim::testing {

std::string Outcome::diagnostics() const {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += format_diagnostic(diagnostic) + "\n";
  return text;
}

const Config& config_with(const std::vector<std::string>& settings) {
  static std::map<std::vector<std::string>, Config> loaded;
  const auto known = loaded.find(settings);
  return known != loaded.end() ? known->second : loaded[settings] = load_config(kDefaultConfig, settings);
}

Code lower_text(const std::string& text, const std::vector<std::string>& settings) {
  // tools/fuzz starts from the tests' kernels.
  if (const char* folder = std::getenv("AIVSIM_KEEP_KERNELS"))
    replace_file(fmt::format("{}/{}-{}", folder, text.size(), std::hash<std::string>()(text) % 2), text);
  return lower_kernel(text, kTestFile, {}, config_with(settings));
}

Outcome run_text(const std::string& text, Setup setup) {
  const Code code = lower_text(text, setup.settings);
  std::vector<RunArgument> arguments;
  size_t buffers = 0;
  size_t scalars = 0;
  for (const uint32_t slot : code.parameters) {
    arguments.push_back(is_gm_pointer(code.values[slot].type)
                            ? RunArgument(HostBuffer{setup.buffers.at(buffers++)})
                            : setup.scalars.at(scalars++));
  }
  LaunchResult result = run_kernel(code, config_with(setup.settings), arguments, setup.options);
  return {std::move(result), std::move(setup.buffers)};
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return to_string(error.loc()) + ": " + error.what();
  }
  return {};
}

std::string source_file(const std::string& path) {
  return read_text(std::filesystem::path(AIVSIM_SOURCE_DIR) / path, UINT32_MAX);
}

}  // namespace aivsim::testing
