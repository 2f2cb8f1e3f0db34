// The pipes, the DMA engines and the memory that cores share, against formulas.
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "sim/timing/memory/l2_cache.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

constexpr int kTile = 32768;

/// A chip of round numbers on which nothing is cold. At 1000 MHz, a GB/s is a byte in each cycle.
std::vector<std::string> plain_chip(const std::vector<std::string>& changes) {
  std::vector<std::string> settings{
      "chip.clock_mhz=1000",   "chip.start_cycles=0",       "chip.argument_cycles=0",
      "vector.fetch_cycles=0", "scalar.fetch_cycles=0",     "chip.dispatch_cycles=0",
      "memory.latency=0",      "dma.in.bytes_per_cycle=64", "dma.out.bytes_per_cycle=128",
      "dma.in.latency=500",    "dma.out.latency=200",       "memory.loaded_latency=0"};
  settings.insert(settings.end(), changes.begin(), changes.end());
  return settings;
}

LaunchResult run_on(const Script& script, const std::vector<std::string>& changes = {}, uint64_t blocks = 1) {
  const Outcome outcome = run_script(script, {.buffers = {Bytes(size_t{256} * kTile)},
                                              .settings = plain_chip(changes),
                                              .options = {.blocks = blocks, .check = false}});
  EXPECT_FALSE(outcome.result.faulted()) << outcome.diagnostics();
  return outcome.result;
}

double cycles_of(const Script& script, const std::vector<std::string>& changes = {}, uint64_t blocks = 1) {
  return static_cast<double>(run_on(script, changes, blocks).cycles);
}

uint64_t busy(const LaunchResult& result, Pipe pipe) { return result.pipes[index_of(pipe)].busy; }

TEST(Chip, ACopyTakesItsBytesAtTheEnginesRateAndItsLatency) {
  EXPECT_EQ(busy(run_on({ops::copy_in("%g0", "%u0", {kTile})}), Pipe::kMte2), kTile / 64 + 500U);
  EXPECT_EQ(busy(run_on({ops::copy_out("%u0", "%g0", {kTile})}), Pipe::kMte3), kTile / 128 + 200U);
  EXPECT_EQ(busy(run_on({ops::copy_in("%g0", "%u0", {kTile})}, {"memory.latency=77"}), Pipe::kMte2),
            kTile / 64 + 500U + 77);
}

TEST(Chip, InAFirstLaunchAnEnginesFirstCopyIsLate) {
  const std::string copy = ops::copy_in("%g0", "%u0", {kTile});
  const std::vector<std::string> first{"chip.first_launch=true", "dma.first_launch_cycles=77",
                                       "scalar.first_fetch_cycles=0"};
  EXPECT_EQ(busy(run_on({copy, copy}, first), Pipe::kMte2), 77 + 2 * kTile / 64 + 500U);
}

TEST(Chip, QueuedCopiesHideEachOthersLatency) {
  const std::string copy = ops::copy_in("%g0", "%u0", {kTile});
  EXPECT_EQ(busy(run_on({copy, copy, copy}), Pipe::kMte2), 3 * kTile / 64 + 500U);
  EXPECT_EQ(busy(run_on({copy, ops::barrier("MTE2"), copy}), Pipe::kMte2), 2 * (kTile / 64 + 500U));
}

TEST(Chip, SmallCopiesAndBurstsHaveAFloor) {
  const auto small_copies = [](int count) {
    return cycles_of({ops::loop("%i", count), ops::copy_in("%g0", "%u0", {128}), ops::kEnd});
  };
  EXPECT_EQ(small_copies(200) - small_copies(100), 100 * 39);
  const Script bursts{ops::copy_in("%g0", "%u0", {64, 100, 64, 1024})};
  EXPECT_EQ(busy(run_on(bursts, {"dma.burst_cycles=10"}), Pipe::kMte2), 100 * 10 + 500U);
}

/// Each of `tiles` tiles is copied in and read by a function of 1500 trips, through `slots` slots.
Script tiled(int tiles, int slots) {
  Script script;
  for (int slot = 0; slot < slots; ++slot) script.push_back(ops::set_flag("V", "MTE2", slot));
  script.push_back(ops::loop("%tile", tiles / slots));
  for (int slot = 0; slot < slots; ++slot) {
    const std::string ub = fmt::format("%u{}", slot * kTile);
    script.insert(script.end(),
                  {ops::wait_flag("V", "MTE2", slot), ops::copy_in("%g0", ub, {kTile}),
                   ops::flag("MTE2", "V", slot), ops::function(), ops::loop("%i", 1500),
                   ops::store("%ones", ub), ops::kEnd, ops::kEnd, ops::set_flag("V", "MTE2", slot)});
  }
  script.emplace_back(ops::kEnd);
  return script;
}

TEST(Chip, DoubleBufferingCostsTheLongerStageAndSingleBufferingBoth) {
  const auto per_tile = [](int slots, const std::vector<std::string>& changes = {}) {
    return (cycles_of(tiled(16, slots), changes) - cycles_of(tiled(8, slots), changes)) / 8;
  };
  const double copy = kTile / 64.0 + 500;
  const double function = static_cast<double>(run_on(tiled(1, 1)).functions.at(0).cycles);
  ASSERT_GT(function, copy);
  EXPECT_NEAR(per_tile(1), copy + function, 4) << "and a cycle for each flag";
  EXPECT_NEAR(per_tile(2), function, 20) << "less the overlap of queued launches";
  EXPECT_NEAR(per_tile(2, {"dma.in.bytes_per_cycle=8"}), kTile / 8.0, 4);
}

/// Each block moves four tiles of its own, `passes` times.
Script streaming(bool inward, int passes = 1) {
  return {ops::advance("%gown", "%g0", "%block", 4 * kTile),
          ops::loop("%pass", passes),
          ops::loop("%i", 4),
          ops::advance("%gtile", "%gown", "%i", kTile),
          inward ? ops::copy_in("%gtile", "%u0", {kTile}) : ops::copy_out("%u0", "%gtile", {kTile}),
          ops::kEnd,
          ops::kEnd};
}

TEST(Chip, CoresShareTheBandwidthOfMemory) {
  const std::vector<std::string> slow{"memory.read_gbps=256"};
  EXPECT_NEAR(cycles_of(streaming(true), slow, 2), 4 * kTile / 64.0 + 500, 60) << "two cores do not fill it";
  EXPECT_NEAR(cycles_of(streaming(true), slow, 32), 32 * 4 * kTile / 256.0 + 500, 150);
}

TEST(Chip, DataInL2ComesAtItsRateUntilItNoLongerFits) {
  const auto another_pass = [](const std::string& capacity) {
    const std::vector<std::string> chip{"memory.read_gbps=256", "memory.l2_gbps=1024", capacity};
    return cycles_of(streaming(true, 3), chip, 32) - cycles_of(streaming(true, 2), chip, 32);
  };
  const double bytes = 32.0 * 4 * kTile;
  EXPECT_NEAR(another_pass("memory.l2_mib=4"), bytes / 1024, 50);
  EXPECT_NEAR(another_pass("memory.l2_mib=2"), bytes / 256, 150);
}

TEST(Chip, WritesReachMemoryOnlyWhenL2IsFull) {
  const auto written = [](const std::string& capacity) {
    return run_on(streaming(false), {capacity}, 32).counters.at("memory.written_bytes");
  };
  EXPECT_EQ(written("memory.l2_mib=4"), 0U);
  EXPECT_EQ(written("memory.l2_mib=1"), 3U << 20U);
}

TEST(Chip, LatencyGrowsWithTheSquareOfTheLoad) {
  // One core asks for 64 bytes in a cycle, half of what this memory gives, and waits at the end of each pass.
  const Script passes{ops::loop("%pass", 200),
                      ops::loop("%i", 100),
                      ops::advance("%gtile", "%g0", "%i", kTile),
                      ops::copy_in("%gtile", "%u0", {kTile}),
                      ops::kEnd,
                      ops::barrier("MTE2"),
                      ops::kEnd};
  const auto total = [&](const std::string& latency) {
    return cycles_of(passes, {"memory.read_gbps=128", "memory.l2_mib=0", latency});
  };
  EXPECT_NEAR((total("memory.loaded_latency=800") - total("memory.loaded_latency=0")) / 200, 800 * 0.5 * 0.5,
              30);
}

TEST(Chip, BlocksBeyondTheCoresRunInWaves) {
  const Script work{ops::copy_in("%g0", "%u0", {kTile})};
  const std::vector<std::string> chip{"chip.cores=4", "chip.next_block_cycles=100"};
  const double wave = cycles_of(work, chip, 1);
  EXPECT_EQ(cycles_of(work, chip, 4), wave);
  EXPECT_EQ(cycles_of(work, chip, 5), 2 * wave + 100);
  EXPECT_EQ(cycles_of(work, chip, 12), 3 * wave + 2 * 100);
}

TEST(Chip, BlocksAreHandedOutOneAtATime) {
  const Script work{ops::copy_in("%g0", "%u0", {kTile})};
  const std::vector<std::string> chip{"chip.start_cycles=700", "chip.dispatch_cycles=30"};
  const LaunchResult one = run_on(work, chip);
  const LaunchResult many = run_on(work, chip, 9);
  EXPECT_EQ(many.cycles, one.cycles + 8 * 30);
  EXPECT_EQ(one.on_core.whole, one.cycles - 700);
  EXPECT_NEAR(many.on_core.whole, one.on_core.whole, 1e-9) << "a core's time begins with its block";
  EXPECT_EQ(many.on_core.pipes[index_of(Pipe::kMte2)], kTile / 64 + 500);

  // The cores are free again before the chip has another block for them.
  const std::vector<std::string> few{"chip.cores=4", "chip.dispatch_cycles=5000", "chip.next_block_cycles=0"};
  EXPECT_EQ(cycles_of(work, few, 12), cycles_of(work, few) + 11 * 5000);
}

TEST(Chip, HitsWaitBehindMissesOnceMemoryIsFarEnoughBehind) {
  // Block 0 reads one tile again and again, while the others keep a slow memory busy.
  Script script{ops::only_block(0), ops::loop("%n", 8), ops::copy_in("%g0", "%u0", {kTile}), ops::kEnd,
                "} else {"};
  for (const std::string& line : streaming(true)) script.push_back(line);
  script.emplace_back(ops::kEnd);
  const auto hitting = [&](const std::string& backlog) {
    const LaunchResult result = run_on(script, {"memory.read_gbps=32", backlog}, 8);
    return std::find_if(result.insts.begin(), result.insts.end(),
                        [](const InstCost& inst) { return inst.pipe == Pipe::kMte2; })
        ->cycles;
  };
  // Each of its chunks waits for one of each other block only in the first pass, or in all eight.
  const double round = 7 * 8192 / 32.0;
  EXPECT_NEAR(hitting("memory.backlog_cycles=100000"), 4 * (round + 8192 / 32.0) + 7 * kTile / 64.0 + 500,
              round);
  EXPECT_GT(hitting("memory.backlog_cycles=0"), 15 * round);
}

TEST(Chip, ScalarInstructionsCostByTheirKindAndMoreTheFirstTime) {
  const auto extra = [](const std::string& operation, const std::string& setting) {
    const Script script{ops::loop("%i", 10),
                        "%n = arith.addi %i, %x1 : index",
                        "%w = arith.index_cast %n : index to i32",
                        "%f = arith.bitcast %w : i32 to f32",
                        operation,
                        ops::kEnd};
    return cycles_of(script, {setting + "=50"}) - cycles_of(script, {setting + "=0"});
  };
  EXPECT_EQ(extra("%r = arith.addf %f, %f : f32", "scalar.float_cycles"), 10 * 50);
  EXPECT_EQ(extra("%r = arith.divf %f, %f : f32", "scalar.divide_cycles"), 10 * 50);
  EXPECT_EQ(extra("%r = arith.divui %x8, %n : index", "scalar.divide_cycles"), 10 * 50);
  EXPECT_EQ(extra("%r = arith.divui %n, %x8 : index", "scalar.divide_cycles"), 0);
  EXPECT_EQ(extra("%r = arith.muli %n, %n : index", "scalar.fetch_cycles"),
            extra("", "scalar.fetch_cycles") + 50);
  const auto scalar_busy = [](const std::string& setting) {
    return busy(run_on({ops::loop("%n", 3), ops::vector_write("%u0"), ops::kEnd}, {setting}), Pipe::kScalar);
  };
  EXPECT_EQ(scalar_busy("scalar.function_cycles=9"), scalar_busy("scalar.function_cycles=0") + 3 * 9);
}

TEST(Chip, ScalarMissesOverlapUnlessOneNeedsTheOther) {
  const std::vector<std::string> chip{"scalar.instruction_cycles=0", "scalar.cache_miss_cycles=400",
                                      "scalar.miss_interval_cycles=90", "scalar.cache_hit_cycles=4",
                                      "scalar.store_miss_cycles=60"};
  const std::string first = ops::load_scalar("%a", "%g0");
  EXPECT_EQ(cycles_of({first, ops::load_scalar("%b", "%g4")}, chip), 400 + 4);
  EXPECT_EQ(cycles_of({first, ops::load_scalar("%b", "%g256"), ops::load_scalar("%c", "%g512")}, chip),
            400 + 2 * 90);
  EXPECT_EQ(cycles_of({first, "%at = arith.index_cast %a : i32 to index",
                       ops::advance("%gnext", "%g256", "%at", 4), ops::load_scalar("%b", "%gnext")},
                      chip),
            2 * 400);
  const auto in_loop = [&](const std::string& access) {
    return cycles_of({ops::loop("%i", 5), ops::advance("%gline", "%g0", "%i", 256), access, ops::kEnd}, chip);
  };
  EXPECT_EQ(in_loop(ops::load_scalar("%a", "%gline")), 5 * 400);
  EXPECT_EQ(in_loop(ops::store_scalar("%w1", "%gline")), 4 * 60 + 4);
}

TEST(Chip, ABarrierAcrossCoresWaitsForTheSlowest) {
  const std::string copy = ops::copy_in("%g0", "%u0", {kTile});
  const Script script{ops::only_block(0), copy, ops::kEnd, ops::kSyncAll,
                      ops::only_block(1), copy, ops::kEnd};
  EXPECT_NEAR(cycles_of(script, {"chip.sync_all_cycles=300"}, 2), 2 * (kTile / 64.0 + 500) + 300, 15);
}

TEST(Chip, StartAndFirstFetchArePaidOnce) {
  const Script script{ops::loop("%n", 3), ops::vector_write("%u0"), ops::kEnd};
  EXPECT_EQ(
      cycles_of(script, {"chip.start_cycles=1000", "chip.argument_cycles=200", "vector.fetch_cycles=30"}),
      cycles_of(script) + 1000 + 200 + 30);
}

TEST(Chip, DmaSlowsAGatherButNotALoad) {
  const auto function = [](const std::string& access, bool with_copy) {
    const Script script{with_copy ? ops::copy_in("%g0", "%u65536", {4 * kTile}) : "",
                        ops::vector_write("%u0"),
                        ops::function(),
                        ops::loop("%i", 400),
                        ops::advance("%p", "%u0", "%i", 32),
                        access,
                        ops::kEnd,
                        ops::kEnd};
    return static_cast<double>(run_on(script).functions.at(1).cycles);
  };
  const std::string gather = ops::gather("%v", "%p", "%ones");
  EXPECT_NEAR(function(gather, true) - function(gather, false), 400 * 2 * 64.0 / 256, 1);
  EXPECT_EQ(function(ops::load("%v", "%p"), true), function(ops::load("%v", "%p"), false));
}

TEST(Chip, EveryPipesTimeAddsUpAndNamesItsFlags) {
  const LaunchResult result = run_on(tiled(6, 1), {"chip.cores=2"}, 3);
  for (const PipeTime& pipe : result.pipes)
    EXPECT_EQ(pipe.busy + pipe.idle + pipe.total_waiting(), result.cycles * 2);
  const auto& waits = result.pipes[index_of(Pipe::kVector)].waiting;
  EXPECT_NEAR(static_cast<double>(waits.at("flag PIPE_MTE2 -> PIPE_V id 0")), 3 * 6 * (kTile / 64.0 + 500),
              100);
  EXPECT_EQ(busy(result, Pipe::kVector), result.functions.at(0).cycles);
}

TEST(L2Cache, IsAQueueOfLines) {
  std::mt19937 random(1);
  for (const uint64_t capacity : {1, 50, 64, 700, 3000}) {
    L2Cache cache(capacity);
    L2Cache::Traffic traffic;
    L2Cache::Traffic expected;
    std::deque<uint64_t> queue;
    std::map<uint64_t, bool> is_dirty;
    for (int access = 0; access < 600; ++access) {
      const uint64_t first = random() % 4000;
      const uint64_t last = first + random() % (access % 3 == 0 ? 300 : 8);
      const bool write = random() % 2 == 0;
      const bool allocate = random() % 4 != 0;
      cache.access(first, last, write, allocate, traffic);
      for (uint64_t line = first; line <= last; ++line) {
        const bool hits = is_dirty.contains(line);
        expected.hits += hits ? 1 : 0;
        expected.memory_reads += !hits && !write ? 1 : 0;
        expected.memory_writes += !hits && write && !allocate ? 1 : 0;
        if (hits || allocate) is_dirty[line] |= write;
        if (!hits && allocate) queue.push_back(line);
        if (queue.size() <= capacity) continue;
        expected.memory_writes += is_dirty.extract(queue.front()).mapped() ? 1 : 0;
        queue.pop_front();
      }
      ASSERT_EQ(std::tie(traffic.hits, traffic.memory_reads, traffic.memory_writes),
                std::tie(expected.hits, expected.memory_reads, expected.memory_writes));
    }
  }
}

TEST(L2Cache, BypassingReadsHitButDoNotAllocate) {
  L2Cache cache(16);
  L2Cache::Traffic traffic;
  cache.access(0, 3, false, true, traffic);
  cache.access(0, 7, false, false, traffic);
  cache.access(0, 7, false, false, traffic);
  EXPECT_EQ(traffic.hits, 2 * 4U);
  EXPECT_EQ(traffic.memory_reads, 3 * 4U);
}

}  // namespace
}  // namespace aivsim::testing
