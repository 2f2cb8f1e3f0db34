// `aivsim op` and `aivsim list operators`.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "kernels/host/host_tensor.h"
#include "sim/io/tensor_file.h"
#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;
using Numbers = std::vector<long double>;

class Op : public CommandLine {
 protected:
  Op() {
    FileBatch batch;
    for (const char* path : {"x.npy", "x.bin"})
      add_tensor(batch, path, HostTensor(Array{DType::kF32, {2, 2}, {1, 2, 3, 4}}).dense);
    batch.commit();
  }
  static Array saved(const std::string& path) { return HostTensor(read_tensor(path, DType::kF32)).array(); }
};

TEST_F(Op, ReadsFilesAndSavesOutputsOfTheTypeAskedFor) {
  ASSERT_EQ(
      run("op aclnnAdd --input x.npy --input in:x.bin:f32[2,1,2] --input 10 --output y.npy:f16 --verify"), 0)
      << err;
  EXPECT_EQ(err, "");
  EXPECT_THAT(out, HasSubstr("matches the reference"));
  EXPECT_EQ(saved("y.npy").type, DType::kF16);
  EXPECT_EQ(saved("y.npy").shape, (Dims{2, 2, 2}));
  EXPECT_EQ(saved("y.npy").values, (Numbers{11, 22, 13, 24, 31, 42, 33, 44}));
  ASSERT_EQ(run("op inplace_muls --input inout:x.npy --attr other=-2"), 0) << err;
  EXPECT_EQ(saved("x.npy").values, (Numbers{-2, -4, -6, -8}));
}

TEST_F(Op, TakesListsAndReportsEachLaunch) {
  ASSERT_EQ(run("op foreach_add_scalar_list --input x.npy --input zero:f32[3] --input 1 --input 0.5 --output "
                "a.bin --output b.npy --report r.json"),
            0)
      << err;
  EXPECT_EQ(saved("a.bin").values, (Numbers{2, 3, 4, 5}));
  EXPECT_EQ(saved("b.npy").values, (Numbers{0.5, 0.5, 0.5}));
  const auto report = nlohmann::json::parse(contents("r.json"));
  const auto& launches = report["launches"];
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[1]["operator"], "aclnnForeachAddScalarList");
  for (const char* key : {"cycles", "instructions"})
    EXPECT_EQ(report[key], launches[0][key].get<int>() + launches[1][key].get<int>());
}

TEST_F(Op, TheEmittedKernelGivesTheSameValuesAndCycles) {
  ASSERT_EQ(run("op softmax --input rand:f32[40,300] --output a.bin --emit-pto k.pto --report a.json --set "
                "chip.cores=3"),
            0)
      << err;
  ASSERT_THAT(contents("k.pto"), HasSubstr("--entry Softmax --blocks 3\n"));
  ASSERT_EQ(run("run k.pto --blocks 3 --arg rand:f32[40,300] --arg out:b.bin:f32[40,300] --report b.json"), 0)
      << err;
  EXPECT_EQ(contents("a.bin"), contents("b.bin"));
  EXPECT_EQ(nlohmann::json::parse(contents("a.json"))["cycles"],
            nlohmann::json::parse(contents("b.json"))["cycles"]);
}

TEST_F(Op, TuningReachesTheTiler) {
  const auto report = [&](const std::string& flags) {
    EXPECT_EQ(run("op mul --input rand:f32[65536] --input rand:f32[65536] --set chip.cores=1 --verify "
                  "--report r.json " +
                  flags),
              0)
        << err;
    return nlohmann::json::parse(contents("r.json"));
  };
  EXPECT_EQ(report("--tile 1024")["vector_functions"][0]["launches"], 65536 / 1024);
  EXPECT_GT(report("--tile 4096 --buffers 1")["cycles"], report("--tile 4096 --buffers 2")["cycles"]);
}

TEST_F(Op, NumbersAtTheEdgeOfATypeKeepTheirMeaning) {
  FileBatch batch;
  add_tensor(batch, "bytes.npy", HostTensor(Array{DType::kU8, {3}, {0, 7, 255}}).dense);
  add_tensor(batch, "longs.npy", HostTensor(Array{DType::kU64, {2}, {0x1p64L - 1, 0x1p64L - 2}}).dense);
  batch.commit();
  const auto result = [&](const std::string& words) {
    EXPECT_EQ(run("op " + words + " --output y.npy"), 0) << err;
    return saved("y.npy").values;
  };
  EXPECT_EQ(result("clamp --input bytes.npy --input 0 --input 256"), (Numbers{0, 7, 255}));
  EXPECT_EQ(result("clamp --input bytes.npy --input -1 --input 9"), (Numbers{0, 7, 9}));
  EXPECT_EQ(result("eq_scalar --input longs.npy --input ui64:18446744073709551615"), (Numbers{1, 0}));
}

TEST_F(Op, UnrollsLessWhereRegistersAreFew) {
  EXPECT_EQ(run("op cos --input rand:f32[20001] --set vector.registers=4 --set chip.cores=7 --verify"), 0)
      << err;
}

TEST_F(Op, AFaultSavesNothingButTheReport) {
  EXPECT_EQ(run("op softmax --input x.npy --output y.npy --max-instructions 20 --report r.json"), 1);
  EXPECT_THAT(err, HasSubstr("kernels/"));
  EXPECT_EQ(scratch.names(), (std::set<std::string>{"r.json", "x.bin", "x.npy"}));
}

TEST_F(Op, BadInputIsNamedAndTouchesNoFile) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sofmax", "did you mean 'Softmax'"},
      {"add --input x.npy", "other is null (status 161001)"},
      {"add --input x.npy --input zero:f32[3]", "do not broadcast (status 161002)"},
      {"softmax --input x.npy --input x.npy", "takes no more tensors"},
      {"softmax --input x.npy --attr dim=2", "dim is 2, outside -2 to 1"},
      {"softmax --input x.npy --attr dim=0.5", "not a whole number"},
      {"softmax --input x.npy --attr axis=0", "no parameter 'axis'; it has self, dim, out"},
      {"softmax --input in:x.bin", "raw bytes need a type and shape"},
      {"softmax --input in:x.bin:f32[3]", "has 16 bytes of data, but that shape needs 12"},
      {"softmax --input in:x.npy:f16", "holds f32, not f16"},
      {"softmax --input inout:x.npy", "does not write self"},
      {"softmax --input x.npy --output a.npy --output b.npy", "has 1 output"},
      {"softmax --input x.npy --output a.npy:i32", "out is i32"},
      {"softmax --input x.npy --report x.npy", "would replace an input"},
      {"neg --input zero:f32[2,2] --output x.npy --expect x.npy", "would replace the file of --expect"},
      {"neg --input zero:f32[2,2] --report x.npy --expect x.npy", "would replace the file of --expect"},
      {"neg --input x.npy --output y.csv", ".csv files are not supported"},
      {"silu --input zero:f32[256,4096] --tile 262144", "elements that are asked for as a tile"},
      {"eq_scalar --input zero:ui16[2] --input 1", "status 161002"},
      {"softmax --input x.npy --set ub.bytes=8448", "of UB cannot hold"},
      {"cast --input x.npy", "needs --attr dtype=VALUE"},
  };
  for (const auto& [words, message] : cases) {
    EXPECT_EQ(run("op " + words), 2) << words;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(scratch.names().size(), 2U);
  }
}

TEST_F(Op, TheReferencePageIsCurrent) {
  ASSERT_EQ(run("list operators"), 0);
  EXPECT_THAT(out, HasSubstr("Add*(self, other, alpha:scalar=1 -> out)"));
  ASSERT_EQ(run("list operators --markdown"), 0);
  EXPECT_TRUE(out == source_file("docs/operators.md"))
      << "run: build/aivsim list operators --markdown > docs/operators.md";
}

}  // namespace
}  // namespace aivsim::testing
