// `aivsim run` and `aivsim disasm`.
#include "sim/run.h"

#include "isa/base/strings.h"
#include "isa/ops/threads.h"
#include "sim/arguments.h"
#include "sim/io/files.h"
#include "sim/io/tensor_text.h"
#include "sim/output/report/writers.h"
#include "tools/cli/expectations.h"
#include "tools/cli/progress.h"
#include "tools/kernel_file/kernel_file.h"

namespace aivsim {
namespace {

namespace po = boost::program_options;

constexpr const char* kEntryHelp = "the function to run, if the file has several";
constexpr const char* kArgumentHelp =
    "one for each kernel parameter, in order:\n"
    "  in:PATH              raw bytes, or .npy\n"
    "  inout:PATH           the same, rewritten afterwards\n"
    "  out:PATH:f32[32,64]  zero-filled, saved afterwards\n"
    "  rand:f32[32,64]      from a fixed seed, not saved\n"
    "  zero:f32[32,64]      zero-filled, not saved\n"
    "  42, 1.5              a scalar";

struct RunOptions : CommonOptions {
  std::string kernel;
  std::string entry;
  std::vector<std::string> compiler_flags;
  std::vector<std::string> specs;
  Expectations expectations;
  uint64_t printed = 0;  ///< Elements of each buffer; 0 for a one-line preview of each result.
};

LaunchShape::Dims parse_dims(const char* flag, const std::string& text) {
  const std::vector<std::string> parts = split(text, ",");
  LaunchShape::Dims dims{1, 1, 1};
  for (size_t i = 0; i < std::min(parts.size(), dims.size()); ++i)
    dims[i] = parse_number<uint16_t>(parts[i]).value_or(0);
  const bool has_gap = std::ssize(parts) != std::count(text.begin(), text.end(), ',') + 1;
  if (has_gap || parts.size() > dims.size() || std::count(dims.begin(), dims.end(), 0) != 0)
    throw InputError({}, "{} needs one to three counts, as in 32,8, but got '{}'", flag, printable(text));
  return dims;
}

void parse_run(Command& command, RunOptions& run) {
  auto add = command.add_options();
  add("entry", po::value(&run.entry)->value_name("NAME"), kEntryHelp);
  const auto compiler_flag = [&](const char* flag, const char* value) {
    return po::value<std::vector<std::string>>()->value_name(value)->notifier([&, flag](const auto& values) {
      for (const std::string& text : values)
        run.compiler_flags.insert(run.compiler_flags.end(), {flag, text});
    });
  };
  add("define,D", compiler_flag("-D", "NAME[=VALUE]"), "for Ascend C: a macro");
  add("include-dir,I", compiler_flag("-I", "DIR"), "a folder of headers");
  add("asc-devkit", compiler_flag("--asc-devkit", "DIR"), "the vendor's headers, for the high-level API");
  add("blocks", count_option("--blocks", kMaxBlocks, [&](uint64_t count) { run.launch.blocks = count; }),
      "how many blocks to launch (default 1)");
  const auto dims_option = [](const char* flag, std::optional<LaunchShape::Dims>& dims) {
    return po::value<std::string>()->value_name("X[,Y,Z]")->notifier(
        [flag, &dims](const std::string& text) { dims = parse_dims(flag, text); });
  };
  LaunchShape& shape = run.launch.shape;
  add("block-dim", dims_option("--block-dim", shape.threads), "for a SIMT kernel: the threads of a block");
  add("grid-dim", dims_option("--grid-dim", shape.grid), "its blocks, in place of --blocks");
  add("dynamic-ub", po::value<std::string>()->value_name("BYTES")->notifier([&](const std::string& text) {
    const std::optional<uint32_t> bytes = parse_number<uint32_t>(text);
    if (!bytes) throw InputError({}, "--dynamic-ub needs a number of bytes, but got '{}'", printable(text));
    shape.dynamic_ub_bytes = *bytes;
  }),
      "the size of its `extern __ubuf__` array");
  add("arg", po::value(&run.specs)->value_name("SPEC"), kArgumentHelp);
  command.add_print_option(run.printed, "print the first N elements of every buffer");
  run.expectations.add_options(command);
  add_common_options(command.flags(), run);
  add_warm_option(command.flags(), run);
  run.kernel = command.parse("the kernel file");
  if (shape.grid) {
    if (!shape.threads || run.launch.blocks != 1)
      throw InputError({}, "--grid-dim goes with --block-dim, and takes the place of --blocks");
    run.launch.blocks = uint64_t{(*shape.grid)[0]} * (*shape.grid)[1] * (*shape.grid)[2];
  }
  if (!shape.threads) return;
  if (const auto [x, y, z] = *shape.threads; uint64_t{x} * y * z > kMostThreads)
    throw InputError({}, "--block-dim asks for more than {} threads, which a block has at most",
                     kMostThreads);
  run.compiler_flags.emplace_back("--enable-simt");
}

void check_outputs(const RunOptions& run, const Arguments& arguments) {
  std::vector<std::string> results;
  std::vector<Source> sources = run.expectations.sources();
  sources.push_back({run.kernel, "the kernel"});
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    if (buffer.is_saved()) results.push_back(buffer.path);
    sources.push_back({buffer.path, "the data of " + buffer.name, true});
  }
  require_own_files(run, results, sources);
}

std::vector<Expectations::Subject> subjects_of(const Arguments& arguments) {
  std::vector<Expectations::Subject> subjects;
  for (const Arguments::Buffer& buffer : arguments.buffers())
    subjects.push_back({buffer.name, &buffer.tensor, buffer.is_result});
  return subjects;
}

void require_file(const char* flag, const LineChoice& choice, const Code& code) {
  if (choice.file.empty()) return;
  KernelFiles files;
  files.add(code);
  if (const std::string missing = files.missing(choice); !missing.empty())
    throw InputError({}, "{}: {}", flag, missing);
}

/// A bare line that has nothing is only remarked on, after the run.
void require_line(const char* flag, const LineChoice& choice, const Code& code) {
  require_file(flag, choice, code);
  const auto is_there = [&](const Inst& inst) { return choice.has(inst.form.loc); };
  if (!choice.file.empty() && std::none_of(code.insts.begin(), code.insts.end(), is_there))
    throw InputError({code.loc.file, choice.line}, "{}: no instruction begins on this line", flag);
}

void require_watchable(const LaunchOptions& options, const Code& code) {
  const LineChoice choice{options.watched_file, options.watched_line};
  require_file("--watch", choice, code);
  if (choice.line != 0 && !can_watch(code, choice))
    throw InputError({code.loc.file, options.watched_line},
                     "--watch: no instruction that makes or stores a register begins on this line");
}

KernelFile load(const Command& command, const RunOptions& run, const Config& config) {
  if (is_compiled_source(run.kernel)) {
    const CompiledKernel compiled = compile_kernel(run.kernel, run.entry, run.compiler_flags);
    if (!compiled.warnings.empty()) command.log.warn("{}", compiled.warnings);
    command.log.debug("compiled to {}", compiled.library.string());
    return KernelFile(compiled);
  }
  if (!run.compiler_flags.empty() || run.launch.shape.dynamic_ub_bytes != 0) {
    throw InputError({}, "{} is for a kernel in Ascend C, named *.asc or *.cpp",
                     run.launch.shape.threads     ? "--block-dim"
                     : run.compiler_flags.empty() ? "--dynamic-ub"
                                                  : run.compiler_flags.front());
  }
  return KernelFile(command.load_kernel(run.kernel, run.entry, config));
}

std::string buffer_text(const Arguments& arguments, uint64_t printed) {
  std::string text;
  for (const Arguments::Buffer& buffer : arguments.buffers()) {
    if (printed != 0 || buffer.is_result)
      text += buffer.name + ": " + (printed != 0 ? listing(buffer.tensor, printed) : preview(buffer.tensor));
  }
  return text.empty() ? text : "\n" + text;
}

}  // namespace

int run_command(Command& command) {
  RunOptions run;
  parse_run(command, run);
  const Config config = run.config();
  const KernelFile kernel = load(command, run, config);
  Arguments arguments(kernel.signature(), run.specs);
  check_outputs(run, arguments);
  if (const Code* code = kernel.code()) {
    require_watchable(run.launch, *code);
    if (run.outputs.pipeline_line) require_line("--pipeline", *run.outputs.pipeline_line, *code);
    if (const auto& dump = run.outputs.ub_dump) require_line("--dump-ub", {dump->file, dump->line}, *code);
  }
  if (run.launch.watched_block >= run.launch.blocks)
    throw InputError({}, "--watch: there is no block {}", run.launch.watched_block);
  run.expectations.load(subjects_of(arguments));
  Outputs outputs(run.outputs);
  run.launch.listeners = outputs.listeners();
  ProgressBar progress(command.terminal, run.launch);
  command.log.debug("launching {} blocks on {}", run.launch.blocks, config.name);
  const LaunchResult result = kernel.run_with_flags(config, arguments.values(), run);
  progress.clear();

  for (const Diagnostic& diagnostic : result.diagnostics)
    command.log.warn("{}", format_diagnostic(diagnostic));
  if (run.report) replace_file(*run.report, json_report(result, config));
  const std::string views = outputs.finish();
  if (result.faulted() || (run.werror && result.count(Severity::kWarning) != 0)) {
    command.out << views;
    command.log.warn("aivsim: note: {}, so no result was shown or saved",
                     result.faulted() ? "the kernel faulted" : "--werror makes warnings fail");
    return kExitFaulted;
  }
  arguments.save();
  command.out << terminal_report(result, config) << views << buffer_text(arguments, run.printed);
  const std::vector<std::string> failures = run.expectations.failures(subjects_of(arguments));
  for (const std::string& failure : failures) command.log.warn("{}", failure);
  return failures.empty() ? kExitRan : kExitFaulted;
}

int disasm_command(Command& command) {
  std::string entry;
  command.add_options()("entry", po::value(&entry)->value_name("NAME"), kEntryHelp);
  ConfigOptions chip;
  add_config_options(command.flags(), chip);
  const std::string path = command.parse("the kernel file");
  if (is_compiled_source(path))
    throw InputError({intern(path)},
                     "a compiled kernel's instructions are known only as it runs; `aivsim run` "
                     "with --trace or --html lists them");
  const Config config = chip.config();
  command.out << disassemble(command.load_kernel(path, entry, config), config.target());
  return kExitRan;
}

}  // namespace aivsim
