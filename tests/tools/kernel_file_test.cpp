// Compiled kernels that have no host program, and what the driver does for the vendor's libraries.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class KernelFile : public CommandLine {
 protected:
  /// With a cache of the test's own.
  int aivsim(const std::string& line) {
    return execute(fmt::format("env AIVSIM_CACHE={} {} {}", fs::absolute("cache").string(),
                               (build / "aivsim").string(), line));
  }
  static size_t cached_kernels() {
    return std::distance(fs::directory_iterator("cache"), fs::directory_iterator());
  }
  static void write(const fs::path& path, const std::string& text) {
    fs::create_directories(fs::absolute(path).parent_path());
    replace_file(path, text);
  }
};

TEST_F(KernelFile, PassesAClassTemplatesConstantByReference) {
  write("k.cpp", R"(struct Trait { int step; };
template <class T, const Trait& trait> __aicore__ void put(__gm__ T* y, T x) { *y = x + trait.step; }
template <class T, const Trait& trait> __aicore__ void put(__gm__ T* y, T* x) {}
template <class T> struct Op {
  __aicore__ void run(__gm__ float* y) { put<float, kTrait>(y, 1.0F); }
  static constexpr Trait kTrait = {2};
};
__global__ __aicore__ void k(__gm__ float* y) { Op<int>().run(y); }
)");
  ASSERT_EQ(aivsim("run k.cpp --arg zero:f32[1]"), 0) << out;
  EXPECT_THAT(out, HasSubstr("y: f32[1] = 3"));
}

TEST_F(KernelFile, TakesEveryKindOfArgumentAndIsCachedByContent) {
  write("include/bias.h", "#define BIAS 1\n");
  write("k.cpp", R"(#include "bias.h"
struct Pair { int first; int second; };
enum class Sign : int8_t { kMinus = -1 };
namespace mine {
template <class T>
__global__ __aicore__ void mix(__gm__ uint8_t* y, Pair pair, T factor, Sign sign, bool on) {
  ((__gm__ float*)y)[get_block_idx()] = on * (pair.first + pair.second) * (float)factor * (int)sign + BIAS + EXTRA;
}
}
__global__ __aicore__ void other() {}
)");
  replace_file("pair.bin", raw<int32_t>({2, 3}));
  const std::string command =
      "run k.cpp -I include -DEXTRA=100 --entry mix<half> --blocks 2 --arg zero:f32[2] ";
  const std::string rest = "--arg in:pair.bin --arg 1.5 --arg -1 --arg true --report r.json";
  ASSERT_EQ(aivsim(command + rest), 0) << out;
  EXPECT_THAT(out, HasSubstr("y: f32[2] = 93.5 93.5"));
  EXPECT_EQ(Json::parse(contents("r.json"))["kernel"], "mine::mix<half>");

  EXPECT_EQ(aivsim(command), 2);
  EXPECT_THAT(
      out,
      HasSubstr("k.cpp:6: error: mine::mix<half>(y: ui8*, pair: a struct of 8 bytes, factor: f16, sign: i8"));
  EXPECT_EQ(aivsim(command + "--arg in:include/bias.h --arg 1 --arg 1 --arg 1"), 2);
  EXPECT_THAT(out, HasSubstr("the file has 15 bytes"));
  EXPECT_EQ(cached_kernels(), 1);

  write("include/bias.h", "#define BIAS 2\n");
  ASSERT_EQ(aivsim(command + rest), 0) << out;
  EXPECT_THAT(out, HasSubstr("94.5 94.5"));
  EXPECT_EQ(cached_kernels(), 2);

  for (const auto& [flags, message] : {std::pair("", "it has several kernels, mine::mix<...>, other"),
                                       {"--entry mix", "k.cpp:6: error: this kernel is a template"},
                                       {"--entry none", "it has no kernel 'none'"},
                                       {"--entry other", "k.cpp:7:"}}) {
    EXPECT_EQ(aivsim(std::string("run k.cpp -I include ") + flags), 2);
    EXPECT_THAT(out, HasSubstr(message));
  }
  EXPECT_EQ(aivsim("run " AIVSIM_SOURCE_DIR "/kernels/add.pto -DX"), 2);
  EXPECT_THAT(out, HasSubstr("-D is for a kernel in Ascend C"));
}

TEST_F(KernelFile, ServesInTraceCasesAndStudies) {
  fs::copy_file(AIVSIM_SOURCE_DIR "/kernels/examples/scale.asc", "scale.asc");
  const std::string arguments =
      "--entry scale<float> --arg rand:f32[1000] --arg zero:f32[1000] --arg 1000 --arg 2";
  write("one.case.yaml", "command: run scale.asc " + arguments + "\n");
  ASSERT_EQ(aivsim("trace check . --update"), 0) << out;
  EXPECT_EQ(aivsim("trace check ."), 0) << out;
  ASSERT_EQ(aivsim("run scale.asc --report r.json " + arguments), 0) << out;
  write("study.yaml", R"(workloads:
  - kernel: scale.asc
    entry: scale<float>
    args: ["rand:f32[$n]", "zero:f32[$n]", $n, 2]
    vary: {n: [1000, 20000]}
)");
  ASSERT_EQ(aivsim("sweep study.yaml --out results"), 0) << out;
  const Json rows = Json::parse(contents("results/results.json"))["rows"];
  EXPECT_EQ(rows[0]["cycles"], Json::parse(contents("r.json"))["cycles"]);
  EXPECT_GT(rows[1]["cycles"], rows[0]["cycles"]);
  EXPECT_EQ(cached_kernels(), 1);
}

/// A library in the manner of the vendor's, with code for the cube and for SIMT beside the vector core's.
constexpr const char* kLibrary = R"([[block_local]] inline int calls = 0;
namespace tiles {
__aicore__ inline void never_called() { no_such_builtin(1); }
__simt_vf__ inline void threads(__gm__ int* at) { at[threadIdx.x] = 0; }
__aicore__ inline int where(__gm__ int* at) { return 1; }
__aicore__ inline int where(__ubuf__ int* at) { return 2; }
__tf__ __aicore__ inline void clear_twice(__ubuf__ int* at) {
  __VEC_SCOPE__ {
    vector_s32 zeros, ones, ignored;
    vbr(zeros, 0);
    vbr(ones, 1);
    vlds(ignored, at, 0, NORM);
    vsts(zeros, at, 0, NORM_B32, pset_b32(PAT_ALL));
    if (OVERLAP) vsts(ones, at, 0, NORM_B32, pset_b32(PAT_ALL));
  }
}
}
)";

TEST_F(KernelFile, ALibraryRunsUntilItComesToAnotherUnit) {
  write("library/tiles.hpp", kLibrary);
  write("k.asc", R"(#include <tiles.hpp>
__global__ __aicore__ void k(__gm__ int* y, int mode) {
  __ubuf__ int* first = (__ubuf__ int*)0;
  first[1] = 40;
  y[get_block_idx()] = first[1] + ++calls + 100 * tiles::where(first) + 1000 * tiles::where(y);
  pipe_barrier(PIPE_ALL);
  tiles::clear_twice(first);
  if (mode == 1) mad((__cc__ float*)0, (__ca__ half*)0, (__cb__ half*)0, 16, 16, 16, 0, false, false, true);
  if (mode == 2) copy_ubuf_to_gm(y, first, 0, 1, 1, 0, 0);
}
)");
  const std::string command = "run k.asc -I library --arg zero:i32[8] ";
  ASSERT_EQ(aivsim(command + "-DOVERLAP=0 --arg 0 --blocks 3 --set chip.cores=2 --werror --ignore race@5"), 0)
      << out;
  EXPECT_THAT(out, HasSubstr("1241 1241 1241 0"));
  EXPECT_EQ(aivsim(command + "-DOVERLAP=0 --arg 1"), 1);
  EXPECT_THAT(out, HasSubstr("k.asc:8: error: 'mad' is for the cube (matrix) unit"));
  EXPECT_EQ(aivsim(command + "-DOVERLAP=0 --arg 2"), 1);
  EXPECT_THAT(out,
              AllOf(HasSubstr("k.asc:9: error"), HasSubstr("put `set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0)`")));
  EXPECT_EQ(aivsim(command + "-DOVERLAP=1 --arg 0"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("k.asc:7: warning: tiles::clear_twice's pto.vsts"),
                         HasSubstr("counts on the device's compiler")));
}

TEST_F(KernelFile, AnOverrunOfGmIsAnErrorAndTheKernelGoesOn) {
  write("k.asc", R"(__global__ __aicore__ void k(__gm__ int* x) {
  copy_gm_to_ubuf((__ubuf__ int*)0, x, 0, 1, 64, 0, 0);
  trap();
}
)");
  EXPECT_EQ(aivsim("run k.asc --arg zero:i32[8]"), 1);
  EXPECT_THAT(
      out, AllOf(HasSubstr("reads bytes [0, 2048) of x, which has 32 bytes"), HasSubstr("k.asc:3: error")));
}

TEST_F(KernelFile, TheDevkitsHeadersTakeThePlaceOfOurs) {
  write(
      "k.asc",
      "#include \"kernel_operator.h\"\n__global__ __aicore__ void k(__gm__ int* y) { AscendC::Fancy(y); }\n");
  EXPECT_EQ(aivsim("run k.asc --arg zero:i32[1]"), 2);
  EXPECT_THAT(out, HasSubstr("give --asc-devkit=FOLDER"));
  EXPECT_EQ(aivsim("run k.asc --arg zero:i32[1] --asc-devkit ."), 2);
  EXPECT_THAT(out, HasSubstr("has no include/kernel_operator.h"));

  write("kit/include/adv_api/fancy_tilingdata.h",
        "BEGIN_TILING_DATA_DEF(FancyTiling)\nTILING_DATA_FIELD_DEF(int, count);\nEND_TILING_DATA_DEF;\n");
  write("kit/impl/adv_api/fancy.cpp", "namespace AscendC {\nint GetFancySize(int n) { return 2 * n; }\n}\n");
  write("kit/include/kernel_operator.h", R"(#include "kernel_tiling/kernel_tiling.h"
namespace AscendC {
int GetFancySize(int n);
__aicore__ inline void Fancy(__gm__ int* y) { *y = FancyTiling{GetFancySize(21)}.count; }
}
)");
  ASSERT_EQ(aivsim("run k.asc --arg zero:i32[1] --asc-devkit kit"), 0) << out;
  EXPECT_THAT(out, HasSubstr("y: i32[1] = 42"));
}

TEST_F(KernelFile, AProjectForTheVendorsCompilerBuildsAfterOneScript) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(demo CXX)
set(CMAKE_CXX_COMPILER bisheng)
include_directories($ENV{ASCEND_HOME_PATH}/include)
add_library(kernel SHARED kernel.cpp)
target_compile_options(kernel PRIVATE -xcce --cce-aicore-arch=dav-c310-vec -std=c++17 "SHELL:-mllvm -cce-aicore-addr-transform")
target_link_options(kernel PRIVATE --cce-fatobj-link)
add_executable(demo main.cpp)
target_link_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/lib64)
target_link_libraries(demo kernel runtime_camodel ascendcl c_sec)
)");
  write("kernel.cpp", R"(__global__ [aicore] void top(int value) { *(__ubuf__ int*)0x3ff00 = value; }
template <int N, class T> void launch(T value) { top<<<N, nullptr, nullptr>>>(value); }
template <int N> void launch(float value) { launch<N, int>(value); }
template void launch<1>(float);
)");
  write("main.cpp", R"(#include "acl/acl.h"
template <int N> void launch(float value);
int main() { aclInit(nullptr); aclrtSetDevice(0); launch<1>(2); return aclrtSynchronizeStream(nullptr) != 0; }
)");
  EXPECT_EQ(
      execute({"bash", "-ec", R"(source "$0"; cmake -S . -B made -G Ninja; cmake --build made; made/demo)",
               build / "toolkit/set_env.sh"}),
      0)
      << out;
  EXPECT_THAT(out, Not(HasSubstr("error")));
}

TEST_F(KernelFile, FlagsGiveUpTheTopOfUb) {
  write("app.asc", R"(#include "acl/acl.h"
__global__ __aicore__ void put(long at) { *(__ubuf__ int*)at = 1; }
int main(int, char** words) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  put<<<1>>>(atol(words[1]) * 1024 - 4);
  return aclrtSynchronizeStream(nullptr) != 0;
}
)");
  for (const auto& [flags, kib] :
       {std::pair("--cce-disable-asc-reserved-ubuf", 250), {"--cce-disable-vf-stack-reserved-ubuf", 254}}) {
    ASSERT_EQ(execute({build / "aivsim-c++", "app.asc", flags}), 0) << out;
    EXPECT_EQ(execute({"./a.out", std::to_string(kib)}), 0) << out;
    EXPECT_EQ(execute({"./a.out", std::to_string(kib + 1)}), 1);
    EXPECT_THAT(out, HasSubstr("reserved for the compiler"));
  }
}

TEST_F(KernelFile, CallsOnTensorsAreFusedUnlessTheFlagSaysNoAndDivisionsAreSlow) {
  write("app.asc", R"(#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __aicore__ void chain(float divisor) {
  AscendC::LocalTensor<float> x(AscendC::TPosition::VECCALC, 0, 1024);
  AscendC::Duplicate(x, 3 / divisor, 1024);
  AscendC::Muls(x, x, 2.0F, 1024);
  AscendC::Exp(x, x, 1024);
}
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  chain<<<1>>>(7);
  return aclrtSynchronizeStream(nullptr) != 0;
}
)");
  for (const auto& [flag, stores] : {std::pair("true", 16), {"false", 3 * 16}}) {
    ASSERT_EQ(execute({build / "aivsim-c++", "app.asc", std::string("--cce-simd-vf-fusion=") + flag}), 0)
        << out;
    ASSERT_EQ(execute({"env", "AIVSIM_OPTIONS=--report r.json --set scalar.divide_cycles=1000", "./a.out"}),
              0)
        << out;
    const Json report = Json::parse(contents("r.json"));
    EXPECT_EQ(report["counters"]["ub.vector_writes"], stores);
    EXPECT_EQ(report["lines"][0]["line"], 5);
    EXPECT_EQ(report["lines"][0]["cycles"], 1 + 1000);
  }
}

TEST_F(KernelFile, TheReferenceOfBuiltinsIsUpToDate) {
  ASSERT_EQ(execute({build / "aivsim-c++", "--print-builtins"}), 0) << out;
  EXPECT_TRUE(out == source_file("docs/builtins.md"))
      << "run: build/aivsim-c++ --print-builtins > docs/builtins.md";
}

}  // namespace
}  // namespace aivsim::testing
