// The simulator's own speed and memory. docs/speed.md gives the method and the figures.
#include <chrono>
#include <filesystem>
#include <functional>
#include <sstream>

#include <benchmark/benchmark.h>

#include "aivsim/simulator.h"
#include "sim/io/files.h"
#include "sim/io/tensor.h"
#include "tools/bench/host_loops.h"
#include "tools/bench/launches.h"
#include "tools/bench/peer.h"
#include "tools/bench/processes.h"

namespace aivsim {
namespace {

using benchmark::State;

constexpr int kRounds = 5;
constexpr int64_t kRows = 8192;

/// The least time of each job. They run in turn, so that a busy host slows all alike.
std::vector<double> best_seconds(State& state, const std::vector<std::function<void()>>& jobs) {
  std::vector<double> best(jobs.size(), 1e9);
  while (state.KeepRunning()) {
    for (size_t i = 0; i < jobs.size(); ++i) {
      const auto start = std::chrono::steady_clock::now();
      jobs[i]();
      best[i] =
          std::min(best[i], std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  return best;
}

std::function<void()> host_job(const std::string& name) {
  const auto tensors = std::make_shared<std::array<Tensor, 3>>();
  for (Tensor& tensor : *tensors)
    randomize(tensor = zero_tensor(fmt::format("f32[{},{}]", kRows, kColumns), {}), 1);
  return [=] {
    const auto data = [&](size_t i) { return reinterpret_cast<float*>((*tensors)[i].bytes.data()); };
    run_on_host(name, data(0), data(1), data(2), kRows, kColumns);
  };
}

/// In millions of vector instructions a second.
void rates(State& state, const Workload& workload, const std::string& peer) {
  const std::unique_ptr<Prepared> prepared = Prepared::make(workload);
  const bool is_f32 = workload.specs[0].starts_with("rand:f32");
  uint64_t instructions = 0;
  std::vector<std::function<void()>> jobs{
      [&] { instructions = prepared->run({.threads = 1}); }, [&] { prepared->run({.threads = 2}); },
      [&] { prepared->run({.check = false, .threads = 1}); },
      [&] { prepared->run({.check = false, .timing = false, .threads = 1}); }};
  if (is_f32 && !workload.is_kernel()) jobs.push_back(host_job(workload.subject));
  const bool has_host_loop = jobs.size() > 4;
  double of_peer = 0;
  if (is_f32 && !peer.empty())
    jobs.emplace_back([&] { of_peer = std::max(of_peer, peer_rate(peer, prepared->code())); });
  const std::vector<double> seconds = best_seconds(state, jobs);
  const auto rate = [&](size_t job) { return static_cast<double>(instructions) / seconds[job]; };
  state.counters = {{"all_on_s", seconds[0]},
                    {"all_on", rate(0) / 1e6},
                    {"two_threads", rate(1) / 1e6},
                    {"no_check", rate(2) / 1e6},
                    {"values_only", rate(3) / 1e6}};
  if (has_host_loop) state.counters["values_over_host_loop"] = seconds[3] / seconds[4];
  if (of_peer == 0) return;
  state.counters["peer_per_s"] = of_peer;
  state.counters["times_peer"] = rate(0) / of_peer;
  state.counters["two_threads_times_peer"] = rate(1) / of_peer;
}

void cost_of_cores(State& state, Workload workload) {
  std::array<double, 2> instructions{};
  const std::unique_ptr<Prepared> many = Prepared::make(workload);
  workload.settings = {"chip.cores=1"};
  const std::unique_ptr<Prepared> one = Prepared::make(workload);
  const std::vector<double> seconds =
      best_seconds(state, {[&] { instructions[0] = static_cast<double>(many->run({.threads = 1})); },
                           [&] { instructions[1] = static_cast<double>(one->run({.threads = 1})); }});
  state.counters["72_over_1"] = (seconds[0] / instructions[0]) / (seconds[1] / instructions[1]);
}

void start_to_exit(State& state) {
  const Workload small{"kernels/add.pto", {"rand:f32[1000]", "rand:f32[1000]", "zero:f32[1000]", "1000"}};
  while (state.KeepRunning()) wall_seconds_of(aivsim_with(small.command()));
}

/// A chain of additions in one vector function.
std::string kernel_of_lines(int64_t lines) {
  std::string text = R"(!v = !pto.vreg<64xf32>
!m = !pto.mask<b32>
func.func @chain(%y: !pto.ptr<f32, ub>, %x: f32) {
  %first = arith.constant 0 : index
  %all = pto.pset_b32 "PAT_ALL" : !m
  %v0 = pto.vbr %x : f32 -> !v
)";
  for (int64_t i = 0; i < lines; ++i)
    text += fmt::format("  %v{} = pto.vadd %v{}, %v0, %all : !v, !v, !m -> !v\n", i + 1, i);
  return text +
         fmt::format("  pto.vsts %v{}, %y[%first], %all : !v, !pto.ptr<f32, ub>, !m\n  return\n}}\n", lines);
}

void text_to_cycles(State& state) {
  const Simulator simulator;
  const std::string text = kernel_of_lines(state.range());
  while (state.KeepRunning()) {
    const Simulator::Result result = simulator.run(text, {.args = {"0", "1"}});
    if (result.status != Simulator::Status::kRan) throw std::runtime_error(result.messages);
  }
}

/// From an empty cache, with one worker and with two in turn.
void sweep_rates(State& state) {
  const std::string study = AIVSIM_SOURCE_DIR "/tools/bench/small_points.yaml";
  const std::string out = scratch_file("benchmark-study");
  std::array<double, 2> seconds{1e9, 1e9};
  while (state.KeepRunning()) {
    for (size_t i = 0; i < seconds.size(); ++i) {
      std::filesystem::remove_all(out);
      seconds[i] = std::min(
          seconds[i],
          wall_seconds_of(aivsim_with({"sweep", study, "--out", out, "--jobs", std::to_string(i + 1)})));
    }
  }
  state.counters = {
      {"one_worker_s", seconds[0]}, {"two_workers_s", seconds[1]}, {"ratio", seconds[0] / seconds[1]}};
}

/// From start to exit, in millions of vector instructions a second.
void trace_rates(State& state) {
  const Workload many = long_function(2500, 1);
  const auto instructions = static_cast<double>(Prepared::make(many)->run({}));
  const std::string trace = scratch_file("benchmark.trace.zst");
  const auto recording = [&](const char* threads) {
    Words words = aivsim_with(many.command());
    words.insert(words.end(), {"--trace", trace, "--threads", threads});
    return [=] { wall_seconds_of(words); };
  };
  const std::vector<double> seconds =
      best_seconds(state, {recording("1"), recording("2"), [&] {
                             wall_seconds_of(aivsim_with({"trace", "replay", trace}));
                           }});
  state.counters = {{"record", instructions / seconds[0] / 1e6},
                    {"record_on_two_threads", instructions / seconds[1] / 1e6},
                    {"replay", instructions / seconds[2] / 1e6}};
}

void compile_time(State& state, const Words& command) {
  state.counters["best_s"] = best_seconds(state, {[&] { wall_seconds_of(command); }})[0];
}

/// The cached run is so small that nearly all of it is the cost of the project.
void project_runs(State& state) {
  const std::string project = AIVSIM_SOURCE_DIR "/kernels/projects/scaled_add";
  const std::string cache = scratch_file("benchmark-cache");
  const Words command{"env",   "AIVSIM_CACHE=" + cache, AIVSIM_PROGRAM, "op",
                      project, "--input=f32:1",         "--input=f32:2"};
  while (state.KeepRunning()) {
    std::filesystem::remove_all(cache);
    state.counters["first_s"] = wall_seconds_of(command);
    state.counters["cached_s"] =
        std::min({wall_seconds_of(command), wall_seconds_of(command), wall_seconds_of(command)});
  }
}

/// In a process of its own, since the first launch loads the library.
void pypto_launches(State& state) {
  const std::string figures = scratch_file("benchmark-pypto.txt");
  const std::string script = AIVSIM_SOURCE_DIR "/tools/bench/pypto_launches.py";
  while (state.KeepRunning()) {
    wall_seconds_of({"env", "PYTHONPATH=" + scratch_file("python"), "/usr/bin/python3", script, figures});
    std::istringstream(read_text(figures, 100)) >> state.counters["first_s"].value >>
        state.counters["later_ms"].value;
  }
}

void ascendc_run(State& state, const Words& flags) {
  const std::string pto = AIVSIM_SOURCE_DIR "/kernels/softmax.pto";
  const std::string figures = scratch_file("benchmark-twins.txt");
  wall_seconds_of(compilation_of("tools/bench/twins.asc", "benchmark-twins", flags));
  while (state.KeepRunning()) {
    for (const auto& [name, options] : {std::pair{"all_on", "--threads 1"},
                                        {"two_threads", "--threads 2"},
                                        {"values_only", "--threads 1 --no-timing --no-check"}}) {
      wall_seconds_of(
          {"env", fmt::format("AIVSIM_OPTIONS={}", options), scratch_file("benchmark-twins"), pto, figures});
      double native = 0;
      double twin = 0;
      std::istringstream(read_text(figures, 100)) >> native >> twin;
      state.counters[fmt::format("{}_s", name)] = native;
      state.counters[fmt::format("{}_over_pto", name)] = native / twin;
    }
  }
}

void ascendc_memory(State& state, int times) {
  constexpr double kTensorMib = 4.0 * kRows * 4000 / (1 << 20);
  wall_seconds_of(compilation_of("tools/bench/twins.asc", "benchmark-twins"));
  while (state.KeepRunning()) {
    const Usage usage =
        usage_of({"env", "AIVSIM_OPTIONS=", scratch_file("benchmark-twins"), std::to_string(times)});
    state.counters["beyond_tensors_MiB"] = usage.peak_mib - kTensorMib * times;
  }
}

void thread_rates(State& state, const std::string& kernel) {
  const double threads = 1024.0 * static_cast<double>(state.range());
  const std::string figures = scratch_file("benchmark-threads.txt");
  wall_seconds_of(compilation_of("tools/bench/threads.asc", "benchmark-threads"));
  while (state.KeepRunning()) {
    const Usage usage = usage_of({"env", "AIVSIM_OPTIONS=", scratch_file("benchmark-threads"), kernel,
                                  std::to_string(state.range()), figures});
    state.counters["million_threads_per_s"] = threads / std::stod(read_text(figures, 100)) / 1e6;
    state.counters["beyond_tensors_MiB"] = usage.peak_mib - 3 * sizeof(float) * threads / (1 << 20);
  }
}

benchmark::internal::Benchmark* add(const std::string& name, const std::function<void(State&)>& body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  return benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
}

void add_memory(int times) {
  const auto add_peak = [&](const char* name, const Words& arguments, double tensors_mib = 0) {
    add(fmt::format("memory/{}/{}x", name, times),
        [=](State& state) {
          while (state.KeepRunning())
            state.counters["beyond_tensors_MiB"] = usage_of(aivsim_with(arguments)).peak_mib - tensors_mib;
        })
        ->Iterations(1)
        ->UseRealTime();
  };
  const int64_t rows = kRows * times;
  add_peak("softmax_on_72_cores", large_operator("softmax", "f16", rows).command(),
           static_cast<double>(2 * 2 * rows * kColumns) / (1 << 20));
  add_peak("one_function", long_function(1, 500 * times).command());
  Words many = long_function(500 * times, 1).command();
  add_peak("many_functions", many);
  const std::string trace = scratch_file("benchmark.trace.zst");
  many.insert(many.end(), {"--trace", trace});
  add_peak("trace_record", many);
  add_peak("trace_replay", {"trace", "replay", trace});
  add_peak("trace_diff", {"trace", "diff", trace, trace});
  add(fmt::format("memory/ascendc/{}x", times), [=](State& state) { ascendc_memory(state, times); })
      ->Iterations(1)
      ->UseRealTime();
}

void add_all(const std::string& peer) {
  const auto add_rates = [&](const std::string& name, const Workload& workload) {
    add("rate/" + name, [=](State& state) { rates(state, workload, peer); })->Iterations(kRounds);
  };
  add_rates("long_function", long_function(1, 2500));
  for (const std::string name : {"silu", "add", "softmax", "rms_norm"}) {
    for (const char* type : {"f32", "f16"}) add_rates(name + "/" + type, large_operator(name, type, kRows));
    add("cores/" + name, [=](State& state) {
      cost_of_cores(state, large_operator(name, "f16", kRows));
    })->Iterations(kRounds);
  }
  add("start_to_exit", start_to_exit)->UseRealTime();
  add("text_to_cycles", text_to_cycles)->Arg(50)->Arg(10'000)->Arg(100'000);
  add("trace", trace_rates)->Iterations(kRounds)->UseRealTime();
  add("sweep", sweep_rates)->Iterations(kRounds)->UseRealTime();
  const auto add_compile = [](const char* name, const Words& command) {
    add(name, [=](State& state) { compile_time(state, command); })->Iterations(kRounds)->UseRealTime();
  };
  add_compile("ascendc/compile", compilation_of("kernels/examples/softmax.asc", "benchmark-softmax"));
  add_compile("builtins/compile", compilation_of("kernels/examples/scale.asc", "benchmark-scale.o",
                                                 {"-c", "--kernel=scale<float>"}));
  add("ascendc/run", [](State& state) { ascendc_run(state, {}); })->Iterations(1)->UseRealTime();
  add("ascendc/direct", [](State& state) { ascendc_run(state, {"-DDIRECT"}); })->Iterations(1)->UseRealTime();
  for (const std::string kernel : {"add", "mirror"}) {
    add("threads/" + kernel, [=](State& state) { thread_rates(state, kernel); })
        ->Arg(1024)
        ->Arg(10240)
        ->Iterations(1)
        ->UseRealTime();
  }
  add("project", project_runs)->Iterations(1)->UseRealTime();
  add("launches/pypto", pypto_launches)->Iterations(1)->UseRealTime();
  add("launches/own_kernel", tiny_kernel)->Iterations(10000);
  add("launches/aclnnAdd", tiny_add)->Iterations(10000);
  for (const int times : {1, 10}) add_memory(times);
}

}  // namespace
}  // namespace aivsim

int main(int argc, char** argv) try {
  constexpr std::string_view kPeerFlag = "--peer=";
  benchmark::Initialize(&argc, argv);
  const bool has_peer = argc == 2 && std::string_view(argv[1]).starts_with(kPeerFlag);
  if (!has_peer && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  aivsim::add_all(has_peer ? argv[1] + kPeerFlag.size() : "");
  return benchmark::RunSpecifiedBenchmarks() != 0 ? 0 : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "aivsim-bench: error: {}\n", error.what());
  return 1;
}
