// The simulator's own speed and memory. docs/speed.md gives the method and the figures.
#include <chrono>
#include <ctime>
#include <functional>

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isa/base/strings.h"
#include "isa/text/reader.h"
#include "sim/config/load.h"
#include "sim/io/arguments.h"
#include "sim/io/files.h"
#include "sim/launch.h"
#include "tools/bench/launches.h"

namespace aivsim {
namespace {

using Words = std::vector<std::string>;

struct Workload {
  std::string file;
  uint64_t blocks = 1;
  Words specs;

  std::string path() const { return AIVSIM_SOURCE_DIR "/" + file; }
  /// As the words after `aivsim`.
  Words command() const {
    Words words{"run", path(), "--blocks", std::to_string(blocks)};
    for (const std::string& spec : specs) words.insert(words.end(), {"--arg", spec});
    return words;
  }
};

Workload long_function(int passes, int sweeps) {
  return {"tools/bench/long_function.pto",
          1,
          {"rand:f32[16384]", "zero:f32[16384]", std::to_string(passes), std::to_string(sweeps)}};
}

/// A workload that is read, lowered and given its data, so that only the launch is left to time.
class Prepared {
 public:
  explicit Prepared(const Workload& workload)
      : blocks_(workload.blocks),
        program_(read_program(read_text(workload.path(), UINT32_MAX), workload.file)),
        code_(lower(program_, program_.entry(), config_.target())),
        arguments_(code_, workload.specs) {}

  /// Returns the number of vector instructions.
  uint64_t run(bool timing, bool check) {
    const LaunchResult result = launch(code_, config_, arguments_.memory(), arguments_.values(),
                                       {.blocks = blocks_, .check = check, .timing = timing});
    if (!result.diagnostics.empty()) throw InputError({}, "{}", result.diagnostics.front().message);
    return result.vector_instructions;
  }

 private:
  uint64_t blocks_;
  Config config_ = load_config();
  Program program_;
  Code code_;
  Arguments arguments_;
};

void rate(benchmark::State& state, const Workload& workload, bool timing, bool check) {
  Prepared prepared(workload);
  double instructions = 0;
  while (state.KeepRunning()) instructions += static_cast<double>(prepared.run(timing, check));
  state.counters["vector_instructions"] = benchmark::Counter(instructions, benchmark::Counter::kIsRate);
}

/// Runs with and without checks in turn, so that a busy host slows both alike.
void check_cost(benchmark::State& state, const Workload& workload) {
  Prepared prepared(workload);
  const auto ticks = [&](bool check) {
    const std::clock_t start = std::clock();
    prepared.run(true, check);
    return static_cast<double>(std::clock() - start);
  };
  double unchecked = 0;
  double checked = 0;
  while (state.KeepRunning()) {
    unchecked += ticks(false);
    checked += ticks(true);
  }
  state.counters["added_percent"] = 100 * (checked / unchecked - 1);
}

/// Runs the aivsim program, after the words of `command` if there are any, and drops its standard output.
void run_process(Words command, const Words& arguments) {
  command.emplace_back(AIVSIM_PROGRAM);
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0 || waitpid(child, &status, 0) != child || status != 0)
    throw InputError({}, "failed: {}", join(command, " "));
}

void start_to_exit(benchmark::State& state) {
  const Workload small{"kernels/add.pto", 1, {"rand:f32[1000]", "rand:f32[1000]", "zero:f32[1000]", "1000"}};
  while (state.KeepRunning()) run_process({}, small.command());
}

std::string scratch_file(const char* name) {
  return std::filesystem::path(AIVSIM_PROGRAM).replace_filename(name);
}

/// Through GNU time, because a child of this process would inherit this process's peak.
void peak_memory(benchmark::State& state, const Words& arguments) {
  const std::string figure = scratch_file("peak-memory.txt");
  while (state.KeepRunning()) run_process({"time", "--format=%M", "--output", figure}, arguments);
  state.counters["peak_MiB"] = std::stod(read_text(figure, 100)) / 1024;
}

/// From an empty cache, with one worker and with two in turn.
void sweep_rates(benchmark::State& state) {
  const std::string out = scratch_file("benchmark-study");
  std::array<double, 2> seconds{};
  while (state.KeepRunning()) {
    for (size_t jobs = 1; jobs <= seconds.size(); ++jobs) {
      std::filesystem::remove_all(out);
      const auto start = std::chrono::steady_clock::now();
      run_process({}, {"sweep", AIVSIM_SOURCE_DIR "/tools/bench/small_points.yaml", "--out", out, "--jobs",
                       std::to_string(jobs)});
      seconds[jobs - 1] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }
  state.counters["one_worker_s"] = benchmark::Counter(seconds[0], benchmark::Counter::kAvgIterations);
  state.counters["two_workers_s"] = benchmark::Counter(seconds[1], benchmark::Counter::kAvgIterations);
  state.counters["ratio"] = seconds[0] / seconds[1];
}

benchmark::internal::Benchmark* add(const std::string& name,
                                    const std::function<void(benchmark::State&)>& body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  return benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
}

void add_workload(const std::string& name, const Workload& workload) {
  for (const bool timing : {true, false}) {
    for (const bool check : {true, false}) {
      add(fmt::format("rate/{}/timing:{}/checks:{}", name, timing ? "on" : "off", check ? "on" : "off"),
          [=](benchmark::State& state) { rate(state, workload, timing, check); });
    }
  }
  add("check_cost/" + name, [=](benchmark::State& state) { check_cost(state, workload); })->Iterations(3);
}

void add_all() {
  const std::string shape = "f32[2048,4096]";
  add_workload("long_function", long_function(1, 500));
  add_workload("add",
               {"kernels/add.pto", 64, {"rand:" + shape, "rand:" + shape, "zero:" + shape, "8388608"}});
  add_workload("softmax", {"kernels/softmax.pto", 64, {"rand:" + shape, "zero:" + shape, "2048", "4096"}});
  add("start_to_exit", start_to_exit)->UseRealTime();
  add("sweep", sweep_rates)->Iterations(3)->UseRealTime();
  add("launches/own_kernel", tiny_kernel)->Iterations(10000);
  add("launches/aclnnAdd", tiny_add)->Iterations(10000);
  for (const int times : {1, 10}) {
    const auto add_peak = [&](const char* name, const Words& arguments) {
      add(fmt::format("peak_memory/{}/{}x", name, times),
          [=](benchmark::State& state) { peak_memory(state, arguments); })
          ->Iterations(1)
          ->UseRealTime();
    };
    add_peak("one_function", long_function(1, 500 * times).command());
    Words many = long_function(500 * times, 1).command();
    add_peak("many_functions", many);
    const std::string trace = scratch_file("benchmark.trace.zst");
    many.insert(many.end(), {"--trace", trace});
    add_peak("trace_record", many);
    add_peak("trace_replay", {"trace", "replay", trace});
    add_peak("trace_diff", {"trace", "diff", trace, trace});
  }
}

}  // namespace
}  // namespace aivsim

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  aivsim::add_all();
  return benchmark::RunSpecifiedBenchmarks() != 0 ? 0 : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "aivsim-bench: error: {}\n", error.what());
  return 1;
}
