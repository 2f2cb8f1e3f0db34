#include "tests/fuzz/targets.h"

#include <algorithm>
#include <fstream>

#include "isa/base/strings.h"
#include "isa/text/printer.h"
#include "isa/text/reader.h"
#include "kernels/host/specs.h"
#include "runtime/acl/session.h"
#include "sim/arguments.h"
#include "sim/io/files.h"
#include "sim/io/npy.h"
#include "sim/output/report/writers.h"
#include "sim/output/trace/diff.h"
#include "sim/replay.h"
#include "tests/support/kernel.h"
#include "tools/compare/comparison.h"
#include "tools/driver/instrument.h"
#include "tools/driver/rewriter.h"
#include "tools/driver/unit_flags.h"
#include "tools/project/aclnn.h"
#include "tools/project/specs.h"
#include "tools/project/tiling_structs.h"
#include "tools/sweep/study.h"

extern "C" const char* aivsim_request(const char* request);

namespace aivsim::testing {
namespace {

using project::Json;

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
    RuntimeOptions options = parse_runtime_options("--html h --vcd v --timeline t --ub-map --pipeline hot");
    Outputs outputs(options.outputs);
    options.launch.listeners = outputs.listeners();
    replay_trace(path, config_with(), options.launch, [](const LaunchLabel&, const LaunchResult& result) {
      terminal_report(result, config_with());
      json_report(result, config_with());
    });
    outputs.finish();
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

void run_with_options(const std::string& text) {
  static const Program program = read_program(source_file("kernels/add.pto"), kTestFile);
  RuntimeOptions options = parse_runtime_options(text);
  const Config config = options.config();
  const Code code = lower(program, program.entry(), config.target());
  Arguments data(code, {"zero:f32[200]", "zero:f32[200]", "zero:f32[200]", "200"});
  Outputs outputs(options.outputs);
  options.launch.listeners = outputs.listeners();
  run_kernel(code, config, data.values(), options.launch);
  outputs.finish();
}

/// The first line is AIVSIM_OPTIONS, under which a kernel runs, and each other one an `--arg`.
std::string arguments(const std::string& input) {
  static const Code code = lower_text(
      "func.func @k(%a: !pto.ptr<f32, gm>, %b: !pto.ptr<ui8, gm>, %c: !pto.ptr<f16, ub>, %d: i32, %e: f16, "
      "%f: i1) { return }");
  std::vector<std::string> lines = split(input, "\n");
  if (lines.empty() || !is_harmless(input)) return {};
  const std::string error = input_error_of([&] { run_with_options(lines[0]); });
  lines.erase(lines.begin());
  KernelSignature kernel = signature_of(code);
  saved("8 bytes.");
  if (lines.size() > kernel.parameters.size()) kernel.parameters.push_back({"g", {}, "Tiling", 8});
  lines.resize(kernel.parameters.size(), "0");
  return error + input_error_of([&] { const Arguments made(kernel, lines); });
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
  const std::string as_config = input_error_of([&] { run_with_options("--config ./" + path); });
  return as_study.empty() || as_config.empty() ? "" : as_study + "\n" + as_config;
}

/// Its first line is a response file, whose flags apply to all of it as a preprocessed source.
std::string compiler_driver(const std::string& input) {
  try {
    const driver::CommandLine line =
        driver::parse_command_line(driver::split_response_file(input.substr(0, input.find('\n'))));
    driver::unit_flags(line, input.size() % 2 == 0);
    driver::is_ascend_c(input);
    driver::Rewritten result = driver::rewrite(
        input, "test.asc", {{"/own"}, line.is_for_cube, line.entry, line.is_operator, line.is_simt});
    const auto lines = [](const std::string& text) { return std::count(text.begin(), text.end(), '\n'); };
    require(line.entry ? lines(result.text) > lines(input) : lines(result.text) == lines(input),
            "the rewriter moved a line");
    // Or the trailer would read whatever files the input names.
    result.notes.users_files.clear();
    require(driver::notes_in(driver::trailer_of(result.notes)).value().device_code.size() ==
                result.notes.device_code.size(),
            "the notes do not read back");
  } catch (const driver::UsageError& error) {
    return error.what();
  } catch (const driver::SourceError& error) {
    return error.what();
  }
  return {};
}

/// Without notes of its own, all of k.asc is device code. It gets its hooks with threads and without.
std::string assembly(const std::string& input) {
  driver::UnitNotes notes = driver::notes_in(input).value_or(driver::UnitNotes{{{"k.asc", 1, UINT32_MAX}}});
  try {
    for (const bool has_threads : {false, true}) {
      notes.has_threads = has_threads;
      driver::instrument(input, notes);
    }
  } catch (const driver::SourceError& error) {
    return error.what();
  }
  return {};
}

/// Two reports, with a form feed between them.
std::string report(const std::string& input) {
  const size_t middle = input.find('\f');
  return input_error_of([&] {
    compare::Report before = compare::read_report(saved(input.substr(0, middle)));
    const compare::Comparison comparison(std::move(before),
                                         compare::read_report(saved(input.substr(middle + 1))));
    comparison_text(comparison, SIZE_MAX);
    comparison_page(comparison);
    comparison.regressions(0);
  });
}

std::string build_file(const std::string& input) {
  if (!is_harmless(input) || input.find('\\') != std::string::npos) return {};
  for (const char* folder : {"op_host", "op_kernel"}) make_folder(folder);
  return input_error_of([&] {
    const project::Project read = project::resolved({"."}, saved(input));
    project::driver_command(read);
    project::host_sources(read);
  });
}

/// What a project's host code says of itself, as JSON, with the `inputs`, `outputs` and `attributes` of a
/// call.
std::string operator_project(const std::string& input) {
  try {
    const Json all = Json::parse(input);
    if (!is_harmless(all.dump())) return {};
    return input_error_of([&] {
      const project::Definition definition = project::definition_from(all.at("definition"));
      definition.snake_name();
      project::tiling_structs(all, definition.type, 1, "");
      const CallSpec spec{"", all.at("inputs"), all.at("outputs"), all.at("attributes")};
      const project::SpecifiedCall specified(definition, spec, [&](project::Call& call) {
        definition.check_presence(call);
        definition.combinations(call);
        definition.attribute_values(call);
        project::operands_text(call);
        for (const project::Operand* tensor : project::tensors_of(call)) {
          if (tensor->shape) tensor->size();
        }
      });
      project::aclnn_declarations(definition);
    });
  } catch (const Json::exception& error) {
    return error.what();
  }
}

/// Gives each array the memory that it claims, as Python does.
void back_arrays(Json& arrays, std::deque<Bytes>& memory) {
  for (Json& array : arrays) {
    if (!array.is_object()) continue;
    const DType type = dtype_named(array.at("type").get<std::string>());
    const uint64_t bytes = data_size_of(type, element_count(type, array.at("shape"), {}));
    if (bytes > 1 << 20) throw InputError({}, "too large");
    array["bytes"] = bytes;
    array["address"] = reinterpret_cast<uintptr_t>(memory.emplace_back(bytes).data());
  }
}

/// The first line is a session's options, and each other one a request of the Python package.
std::string python(const std::string& input) {
  const std::vector<std::string> lines = split(input, "\n");
  if (lines.empty() || !is_harmless(input) || input.find("\\u") != std::string::npos) return {};
  std::string refusals;
  const auto ask = [&](const Json& request) {
    Json answer =
        Json::parse(aivsim_request(request.dump(-1, ' ', false, Json::error_handler_t::replace).c_str()));
    refusals += answer.value("error", "");
    return answer;
  };
  const std::string options = fmt::format("--set chip.cores=2 --max-instructions {} {}", kBudget, lines[0]);
  const Json opened = ask({{"action", "open"}, {"options", options}});
  if (!refusals.empty()) return refusals;
  std::deque<Bytes> memory;
  for (const std::string& line : std::span(lines).subspan(1)) {
    try {
      Json request = Json::parse(line);
      if (request.at("action") == "open" || (request["blocks"] > 8 && request["blocks"] <= kMaxBlocks))
        continue;
      // No program is started.
      request["driver"] = request["build"]["driver"] = "/dev/null";
      request.update({{"session", opened["session"]}, {"options", options}});
      for (const char* arrays : {"arguments", "arrays"}) back_arrays(request[arrays], memory);
      ask(request);
    } catch (const std::exception& error) {
      refusals += error.what();
    }
  }
  ask({{"action", "close"}, {"session", opened["session"]}});
  return refusals;
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{{"pto", pto},
                                                         {"trace", trace},
                                                         {"npy", npy},
                                                         {"arguments", arguments},
                                                         {"op", op},
                                                         {"yaml", yaml},
                                                         {"driver", compiler_driver},
                                                         {"assembly", assembly},
                                                         {"report", report},
                                                         {"build", build_file},
                                                         {"project", operator_project},
                                                         {"python", python}};
  return targets;
}

}  // namespace aivsim::testing
