// The map of UB, and dumps of its buffers.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/io/tensor_file.h"
#include "sim/output/views/buffer_names.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST(BufferNames, AreReadOffTheLine) {
  for (const auto& [line, name] : std::map<std::string, std::string>{
           {"  pipe->InitBuffer(this->inQueueX, 2, n * sizeof(T));", "inQueueX"},
           {"LocalTensor<std::conditional_t<(N == 1), A, B>> tile(position, 0, 4);", "tile"},
           {"const auto rows = LocalTensor<T>(position, 0, 4);", "rows"},
           {"__ubuf__ float sums[32];", "sums"},
           {"    scale = pl.make_tile(kind, addr=0)", "scale"},
           {"  return LocalTensor<T>(position, 0, 4);", ""},
           {"  return make(0);", ""},
           {"  use(LocalTensor<T>(position, 0, 4));", ""},
           {"aiv.declare_buffer %at, %bytes", ""}})
    EXPECT_EQ(views::buffer_name_in(line), name) << line;
}

class Ub : public CommandLine {
 protected:
  template <class T>
  static std::vector<T> elements(const std::string& path) {
    return values_from<T>(read_tensor(path, DType::kU8).bytes);
  }

  int add(const std::string& flags) {
    replace_file("x.bin", raw(counting<float>(4096 + 100)));
    return run("run " + pto + " --blocks 2 --arg in:x.bin --arg in:x.bin --arg zero:f32[4196] --arg 4196 " +
               flags);
  }
  int buffers(const std::string& flags) {
    replace_file("x.bin", raw(counting<float>(256)));
    return aivsim(fmt::format("run {} --arg in:x.bin --arg zero:f32[256] {}", asc, flags));
  }

  /// The cycles of a buffer's row in the map.
  std::pair<uint64_t, uint64_t> lifetime_of(const std::string& name) const {
    const size_t at = out.find("  " + name + " (");
    std::string row = out.substr(out.rfind('\n', at), at - out.rfind('\n', at));
    std::erase(row, ',');
    return {std::stoull(split(row, " \n").at(3)), std::stoull(split(row, " \n").at(4))};
  }

  const std::string pto = AIVSIM_SOURCE_DIR "/kernels/add.pto";
  const std::string asc = AIVSIM_SOURCE_DIR "/tests/tools/programs/buffers.asc";
};

TEST_F(Ub, TheMapNamesPointersAndTakesLifetimesFromTheirAccesses) {
  ASSERT_EQ(add("--ub-map --trace-cores 0 --timeline t.json"), 0) << err;
  EXPECT_THAT(out, ContainsRegex("48 KiB in 3 buffers.*\n.*\n +0x0 +16,384 +16,384 .* x_slots .*\n +0x8000 "
                                 ".* y_slots .*\n0x10000 .* z_slots"));
  std::map<std::string, std::vector<std::pair<uint64_t, uint64_t>>> slices;
  const nlohmann::json timeline = nlohmann::json::parse(contents("t.json"));
  for (const nlohmann::json& event : timeline["traceEvents"]) {
    if (event["ph"] == "X")
      slices[event["name"]].emplace_back(event["ts"],
                                         event["ts"].get<uint64_t>() + event["dur"].get<uint64_t>());
  }
  EXPECT_EQ(lifetime_of("x_slots").first, slices["mte_gm_ub"].at(0).first);
  EXPECT_EQ(lifetime_of("y_slots").second, slices["vlds.f32"].back().second);
  EXPECT_EQ(lifetime_of("z_slots"),
            std::pair(slices["vsts.f32"].at(0).first, slices["mte_ub_gm"].at(0).second));
}

TEST_F(Ub, ADumpHasTheValuesBeforeThatVisitOfTheLine) {
  ASSERT_EQ(add(fmt::format("--dump-ub add.pto:{}@1#2 --dump-dir d", line_with(pto, "pto.vsts"))), 0) << err;
  EXPECT_THAT(out, HasSubstr("z_slots.npy: f32[104] at 0x10000"));
  const auto sums = elements<float>("d/z_slots.npy");
  const auto undefined = elements<uint8_t>("d/z_slots.undefined.npy");
  for (size_t i = 0; i < 100; ++i) {
    EXPECT_EQ(undefined.at(i), i >= 64) << i;
    EXPECT_TRUE(i >= 64 || sums.at(i) == 2.0F * static_cast<float>(4096 + i)) << i;
  }
}

TEST_F(Ub, ADumpThatCannotBeMadeSaysWhy) {
  const int64_t line = line_with(pto, "pto.mte_ub_gm");
  for (const auto& [flags, status, message] : std::vector<std::tuple<std::string, int, std::string>>{
           {fmt::format("--dump-ub {}#2", line), 0, "only 1 time"},
           {fmt::format("--dump-ub {}@2", line), 0, "there is no block 2"},
           {"--dump-ub 1", 0, "ran no instruction on line 1"},
           {"--dump-ub add.pto:1", 2, "no instruction begins on this line"},
           {"--dump-ub other.pto:1", 2, "no instruction comes from a file"},
           {"--dump-ub 1#0", 2, "--dump-ub takes"},
           {"--dump-ub 1 --no-check", 2, "--no-check"},
           {"--dump-dir d", 2, "goes with --dump-ub"},
           {fmt::format("--dump-ub {} --dump-dir x.bin", line), 2, "x.bin"}}) {
    EXPECT_EQ(add(flags), status) << flags;
    EXPECT_THAT(out + err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists("ub_dump"));
  }
}

TEST_F(Ub, ACompiledKernelsBuffersHaveTheirNamesAndComeAndGo) {
  ASSERT_EQ(buffers(fmt::format("--ub-map --report r.json --dump-ub buffers.asc:{}#2",
                                line_with(asc, "DataCopy(to["))),
            0)
      << out;
  EXPECT_THAT(out, ContainsRegex("0x400 +1,024 +512 .* inputs.1. "));
  EXPECT_LT(lifetime_of("inputs[0]").second, lifetime_of("scratch").first);
  EXPECT_EQ(nlohmann::json::parse(contents("r.json"))["ub_peak_bytes"], 3 * 1024 + 16 * 4);
  EXPECT_THAT(out, HasSubstr("outputs.npy: f32[256]"));
  const auto doubled = elements<float>("ub_dump/outputs.npy");
  const auto undefined = elements<uint8_t>("ub_dump/outputs.undefined.npy");
  for (size_t i = 0; i < 256; ++i) {
    EXPECT_EQ(undefined.at(i), i >= 128) << i;
    EXPECT_TRUE(i >= 128 || doubled.at(i) == 2.0F * static_cast<float>(128 + i)) << i;
  }
  EXPECT_EQ(elements<int32_t>("ub_dump/tally.npy").at(0), 7);
  EXPECT_FALSE(std::filesystem::exists("ub_dump/scratch.npy"));

  ASSERT_EQ(buffers(fmt::format("--dump-ub {}", line_with(asc, "The end."))), 0) << out;
  EXPECT_EQ(elements<int16_t>("ub_dump/scratch.npy"), std::vector<int16_t>(256, 5));
}

}  // namespace
}  // namespace aivsim::testing
