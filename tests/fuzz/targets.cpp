#include "tests/fuzz/targets.h"

#include <algorithm>
#include <fstream>

#include "isa/base/strings.h"
#include "isa/text/printer.h"
#include "isa/text/reader.h"
#include "kernels/host/specs.h"
#include "runtime/acl/session.h"
#include "sim/arguments.h"
#include "sim/io/npy.h"
#include "sim/output/report/writers.h"
#include "sim/output/trace/diff.h"
#include "sim/replay.h"
#include "tests/support/kernel.h"
#include "tools/driver/command_line.h"
#include "tools/driver/rewriter.h"
#include "tools/sweep/study.h"

namespace aivsim::testing {
namespace {

constexpr uint64_t kBudget = 3000;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

const Config& small_chip() { return config_with({"chip.cores=2"}); }

std::string saved(const std::string& input) {
  std::ofstream("input", std::ios::binary) << input;
  return "input";
}

/// A path could lead out of the working directory, and a valid but large tensor only takes time.
bool is_harmless(const std::string& input) {
  for (const std::string& shape : split(input, "[")) {
    double elements = 1;
    for (const std::string& extent : split(shape.substr(0, shape.find(']')), ", "))
      elements *= std::max(parse_number<double>(extent).value_or(1), 1.0);
    if (elements > 2e4 && elements < 1e11) return false;
  }
  return input.find('/') == std::string::npos && input.find("..") == std::string::npos;
}

void run_program(const Program& program) {
  const Code code = lower(program, program.entry(), small_chip().target());
  disassemble(code);
  std::vector<std::string> specs;
  for (const uint32_t slot : code.parameters) {
    const Type& type = code.values[slot].type;
    const bool is_pointer = type.is(TypeKind::kPointer);
    specs.push_back(is_pointer && type.space == Space::kGm
                        ? fmt::format("rand:{}[{}]", name_of(type.element), 8192 / bytes_of(type.element))
                    : is_pointer || type.element == DType::kBool ? "0"
                                                                 : "70");
  }
  Arguments arguments(code, specs);
  const LaunchResult result =
      run_kernel(code, small_chip(), arguments.values(),
                 {.blocks = 2, .report_needless_sync = true, .max_instructions = kBudget});
  terminal_report(result, small_chip());
}

/// Whatever passes the verifier is also printed, lowered and run.
std::string pto(const std::string& input) {
  return input_error_of([&] {
    const Program program = read_program(input, kTestFile);
    print_program(program);
    run_program(program);
  });
}

std::string trace(const std::string& input) {
  const std::string path = saved(input);
  input_error_of([&] {
    require(diff_traces(path, path, {}).kind == TraceDifference::Kind::kNone, "a trace differs from itself");
  });
  return input_error_of([&] {
    replay_trace(path, config_with(), {}, [](const LaunchLabel&, const LaunchResult& result) {
      terminal_report(result, config_with());
    });
  });
}

std::string npy(const std::string& input) {
  Tensor tensor;
  std::string error = input_error_of([&] { tensor = decode_npy({input.begin(), input.end()}, {kTestFile}); });
  if (!error.empty()) return error;
  const std::string header = npy_header(tensor);
  Bytes file(header.begin(), header.end());
  file.insert(file.end(), tensor.bytes.begin(), tensor.bytes.end());
  const Tensor again = decode_npy(file, {});
  require(again.bytes == tensor.bytes && again.shape == tensor.shape, "the array does not read back");
  return {};
}

/// The first line is AIVSIM_OPTIONS, and each other one an `--arg`.
std::string arguments(const std::string& input) {
  static const Code code = lower_text(
      "func.func @k(%a: !pto.ptr<f32, gm>, %b: !pto.ptr<ui8, gm>, %c: !pto.ptr<f16, ub>, %d: i32, %e: f16, "
      "%f: i1) { return }");
  std::vector<std::string> lines = split(input, "\n");
  if (lines.empty() || !is_harmless(input)) return {};
  const std::string error = input_error_of([&] { parse_runtime_options(lines[0]).config(); });
  lines.erase(lines.begin());
  lines.resize(code.parameters.size(), "0");
  return error + input_error_of([&] { const Arguments made(code, lines); });
}

/// The words are an operator's name, and then its inputs and attributes, as for `aivsim op`.
std::string op(const std::string& input) {
  const std::vector<std::string> words = split(input, " \n");
  if (words.empty() || !is_harmless(input)) return {};
  CallSpec spec{words[0]};
  for (const std::string& word : std::span(words).subspan(1))
    (word.find('=') == std::string::npos ? spec.inputs : spec.attributes).push_back(word);
  RuntimeOptions options;
  options.launch.max_instructions = 10 * kBudget;
  restart_runtime(options, small_chip());
  try {
    return input_error_of([&] { SpecifiedCall(spec).call.run(); });
  } catch (const Refusal& refusal) {
    return refusal.what();
  } catch (const CallFault& fault) {
    // Random data may hold an index that is out of range, but nothing excuses a race.
    require(std::string_view(fault.what()).find("(race)") == std::string_view::npos, fault.what());
    return fault.what();
  }
}

/// As a study, and as a config, on which a kernel then runs.
std::string yaml(const std::string& input) {
  if (input.find('/') != std::string::npos) return {};
  const std::string path = saved(input);
  const std::string as_study = input_error_of([&] { sweep::read_study(path); });
  const std::string as_config = input_error_of([&] {
    static const Program program = read_program(source_file("kernels/add.pto"), kTestFile);
    const Config config = load_config(path);
    const Code code = lower(program, program.entry(), config.target());
    Arguments data(code, {"zero:f32[200]", "zero:f32[200]", "zero:f32[200]", "200"});
    run_kernel(code, config, data.values());
  });
  return as_study.empty() || as_config.empty() ? "" : as_study + "\n" + as_config;
}

/// As a response file, and as a preprocessed source.
std::string compiler_driver(const std::string& input) {
  std::string refusal;
  try {
    driver::parse_command_line(driver::split_response_file(input));
  } catch (const driver::UsageError& error) {
    refusal = error.what();
  }
  try {
    driver::is_ascend_c(input);
    const std::string text = driver::rewrite(input, "test.asc").text;
    require(std::count(text.begin(), text.end(), '\n') == std::count(input.begin(), input.end(), '\n'),
            "the rewriter moved a line");
  } catch (const driver::SourceError& error) {
    refusal += error.what();
  }
  return refusal;
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{
      {"pto", pto},   {"trace", trace},           {"npy", npy}, {"arguments", arguments}, {"op", op},
      {"yaml", yaml}, {"driver", compiler_driver}};
  return targets;
}

}  // namespace aivsim::testing
