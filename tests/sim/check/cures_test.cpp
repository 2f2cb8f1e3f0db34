// Cures are spelled in the language of the kernel.
#include "sim/stream/cures.h"

#include <gmock/gmock.h>

#include "isa/builder/builder.h"
#include "sim/run.h"
#include "tests/sim/stacked_script.h"

namespace aivsim::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(CureWords, BetweenPipesAreThoseOfTheApiThatWasCalled) {
  const auto race = [](std::string_view copy, std::string_view add) {
    return first_message(run_as_calls({{ops::copy_in("%g0", "%u0"), copy}, {ops::vector_read("%u0"), add}}));
  };
  EXPECT_EQ(race("AscendC::DataCopy", "AscendC::Add"),
            "Add's pto.vlds (PIPE_V) reads UB bytes [0x0, 0x100), which DataCopy's pto.mte_gm_ub (PIPE_MTE2) "
            "writes on line 2, and nothing orders the two; put `SetFlag<HardEvent::MTE2_V>(EVENT_ID0)` and "
            "`WaitFlag<HardEvent::MTE2_V>(EVENT_ID0)` before line 3");
  const auto in_c = EndsWith(
      "put `asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0)` and `asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0)` "
      "before line 3");
  EXPECT_THAT(race("AscendC::DataCopy", "asc_loadalign"), in_c);
  EXPECT_THAT(race("asc_copy_gm2ub", "asc_vf_call"), in_c);
  EXPECT_THAT(race("AscendC::DataCopy", "asc_vf_call"), HasSubstr("SetFlag<"));
}

TEST(CureWords, OnAQueuesBufferAreTheQueuesCalls) {
  const auto race = [](const std::string& first, const std::string& second, uint64_t address = 0) {
    return first_message(run_as_calls({{first, "AscendC::A"}, {second, "AscendC::B"}}, {}, {{address, 256}}));
  };
  const std::string in = ops::copy_in("%g0", "%u0");
  const std::string out = ops::copy_out("%u0", "%g1024");
  const auto filled =
      HasSubstr("so call `EnQue` after line 2 and `DeQue` before line 3, or else put `SetFlag<");
  const auto emptied = HasSubstr("so call `FreeTensor` after line 2 and `AllocTensor` before line 3");
  EXPECT_THAT(race(in, ops::vector_read("%u0")), filled);
  EXPECT_THAT(race(in, out), filled);
  EXPECT_THAT(race(ops::vector_write("%u0"), out), filled);
  EXPECT_THAT(race(ops::vector_read("%u0"), in), emptied);
  EXPECT_THAT(race(out, ops::vector_write("%u0")), emptied);
  EXPECT_THAT(race(out, in), emptied);
  EXPECT_THAT(race(in, ops::vector_read("%u0"), 256), Not(HasSubstr("queue")));
  EXPECT_THAT(race(in, ops::load_scalar("%s", "%u0")), HasSubstr("two; put `SetFlag<HardEvent::MTE2_S>"));
}

TEST(CureWords, WithinAPipeAreItsBarriers) {
  const std::string in = ops::copy_in("%g0", "%u0");
  EXPECT_THAT(first_message(run_as_calls({{in, "AscendC::DataCopy"}, {in, "AscendC::DataCopy"}})),
              EndsWith("put `PipeBarrier<PIPE_MTE2>()` before line 3"));
  EXPECT_THAT(first_message(run_as_calls({{in, "asc_copy_gm2ub"}, {in, "asc_copy_gm2ub"}})),
              EndsWith("put `asc_sync_pipe(PIPE_MTE2)` before line 3"));
  const std::string body = ops::count_from("%a", 0) + " " + ops::store("%a", "%u0");
  const auto in_function = [&](std::string_view api) {
    return first_message(run_as_calls(
        {{ops::function(), "asc_vf_call"}, {body, api}, {ops::load("%b", "%u0"), api}, {ops::kEnd, ""}}));
  };
  EXPECT_THAT(in_function("AscendC::Reg::LoadAlign"),
              EndsWith("put `LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()` before line 4"));
  EXPECT_THAT(in_function("asc_loadalign"), EndsWith("put `asc_mem_bar(VST_VLD)` before line 4"));
  const std::string whole =
      fmt::format("{} {} {} {}", ops::function(), body, ops::load("%b", "%u0"), ops::kEnd);
  // The library is not aivsim's own, and so may count on the vendor's compiler.
  const LaunchResult inside = run_as_calls({{whole, "AscendC::Add"}});
  EXPECT_THAT(first_message(inside),
              EndsWith("both are inside one call of Add, so give it operands that do not overlap; if they do "
                       "not, the library counts on the device's compiler to add a barrier"));
  EXPECT_EQ(inside.diagnostics.at(0).severity, Severity::kWarning);
}

TEST(CureWords, BetweenBlocksIsSyncAll) {
  const LaunchResult result = run_as_calls({{ops::vector_write("%u0") + ops::flag("V", "MTE3"), "AscendC::A"},
                                            {ops::copy_out("%u0", "%g0"), "AscendC::DataCopy"},
                                            {ops::barrier("ALL"), "AscendC::PipeBarrier"},
                                            {ops::copy_in("%g0", "%u256"), "AscendC::DataCopy"}},
                                           {.blocks = 2});
  EXPECT_THAT(result.diagnostics.at(1).message, HasSubstr("or put `SyncAll()` before line 5"));
}

TEST(CureWords, ForFlagsOutOfBalanceNameTheCall) {
  EXPECT_THAT(
      first_message(run_as_calls({{ops::set_flag("V", "S"), "AscendC::SetFlag"}})),
      ::testing::MatchesRegex("SetFlag's flag PIPE_V -> PIPE_S id 0 is still set .*; add a WaitFlag"));
  EXPECT_THAT(first_message(run_as_calls({{ops::get_buf("V"), "asc_lock"}})), EndsWith("add an asc_unlock"));
  EXPECT_THAT(first_message(run_as_calls({{ops::wait_flag("V", "S"), "AscendC::WaitFlag"}})),
              HasSubstr("PIPE_S waits in WaitFlag on line 2 for flag"));
  EXPECT_THAT(first_message(run_as_calls({{ops::barrier("ALL"), "AscendC::PipeBarrier"}},
                                         {.report_needless_sync = true})),
              HasSubstr("PipeBarrier's barrier PIPE_ALL orders nothing"));
  EXPECT_EQ(Cures({}).for_deadlock(),
            "Give every wait_flag a set_flag that can run before it, and every get_buf a rls_buf");
}

/// The messages about a kernel that `body` builds from a tile and a tensor of its size.
std::string built_findings(const std::function<void(const pl::Tile&, const pl::Tensor&)>& body) {
  pl::Kernel kernel("built");
  const pl::Tensor tensor = pl::make_tensor(kernel.pointer("x", DType::kF32), {64});
  body(pl::make_tile({1, 64, DType::kF32}, 0), tensor);
  const Program program = kernel.finish();
  Bytes bytes(256);
  std::string messages;
  const Code code = lower(program, program.entry(""), config_with().target());
  for (const Diagnostic& found : run_kernel(code, config_with(), {HostBuffer{bytes}}).diagnostics)
    messages += found.message;
  return messages;
}

TEST(CureWords, OfTheBuilderCureItsRaces) {
  const auto between_pipes = [](bool cured) {
    return built_findings([&](const pl::Tile& tile, const pl::Tensor& tensor) {
      pl::load(tile, tensor, {0});
      if (cured) pl::sync_src(Pipe::kMte2, Pipe::kVector, 0);
      if (cured) pl::sync_dst(Pipe::kMte2, Pipe::kVector, 0);
      pl::vector_function([&] { vf::store_align(tile, 0, vf::relu(vf::load_align(tile))); });
    });
  };
  EXPECT_THAT(between_pipes(false), HasSubstr("put `pl::sync_src(Pipe::kMte2, Pipe::kVector, 0)` and "
                                              "`pl::sync_dst(Pipe::kMte2, Pipe::kVector, 0)` before"));
  EXPECT_EQ(between_pipes(true), "");

  const auto in_one_pipe = [](bool cured) {
    return built_findings([&](const pl::Tile& tile, const pl::Tensor& tensor) {
      pl::load(tile, tensor, {0});
      if (cured) pl::bar(Pipe::kMte2);
      pl::load(tile, tensor, {0});
    });
  };
  EXPECT_THAT(in_one_pipe(false), HasSubstr("put `pl::bar(Pipe::kMte2)` before"));
  EXPECT_EQ(in_one_pipe(true), "");

  const auto in_one_function = [](bool cured) {
    return built_findings([&](const pl::Tile& tile, const pl::Tensor& tensor) {
      pl::load(tile, tensor, {0});
      pl::bar_all();
      pl::vector_function([&] {
        vf::store_align(tile, 0, vf::relu(vf::load_align(tile)));
        if (cured) vf::mem_bar(vf::MemBarMode::kVstVld);
        vf::store_align(tile, 0, vf::relu(vf::load_align(tile)));
      });
    });
  };
  EXPECT_THAT(in_one_function(false), HasSubstr("put `vf::mem_bar(vf::MemBarMode::kVstVld)` before"));
  EXPECT_THAT(in_one_function(true), Not(HasSubstr("kVstVld")));

  EXPECT_THAT(built_findings([](const pl::Tile&, const pl::Tensor&) { pl::mutex_lock(Pipe::kVector, 0); }),
              EndsWith("add a pl::mutex_unlock"));
}

}  // namespace
}  // namespace aivsim::testing
