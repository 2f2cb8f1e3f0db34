// Operator projects: single calls, test tables, aclnn functions and studies.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "sim/io/tensor_file.h"
#include "tests/support/kernel.h"
#include "tests/tools/command_line.h"
#include "tools/project/definition.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class OperatorProject : public CommandLine {
 protected:
  int blend(const std::string& more) {
    return aivsim("op " + blend_folder +
                  " --input xs=i32:1,2,3 --input xs=i32:10,20,30 --input count=2 --input total=100 " + more);
  }
  int table(const std::string& rows, const std::string& more = "") {
    replace_file("t.csv", rows);
    return aivsim(fmt::format(
        "op {0} --cases t.csv --python /usr/bin/python3 {1}", example,
        more.starts_with("--golden") ? more : "--golden " + example + "/tests/golden.py " + more));
  }
  static std::string row(const std::string& name, const char* inputs = "('float32', 'float32')",
                         const char* output = "((8,),)") {
    return fmt::format("{},\"((8,), (8,))\",\"{}\",\"{}\",\"('float32',)\"\n", name, inputs, output);
  }
  static void edit(const std::string& path, const std::string& old_text, const std::string& new_text) {
    replace_file(path, replaced(contents(path), old_text, new_text));
  }

  const std::string example = AIVSIM_SOURCE_DIR "/kernels/projects/scaled_add";
  const std::string blend_folder = AIVSIM_SOURCE_DIR "/tests/tools/programs/blend";
  const std::string header = "testcase_name,input_shapes,input_dtypes,output_shapes,output_dtypes\n";
};

TEST_F(OperatorProject, TilesForTheConfigsChipAndReportsIt) {
  const std::string call =
      "op " + example + " --input zero:f32[65536] --input zero:f32[65536] --report r.json ";
  ASSERT_EQ(aivsim(call + "--set chip.cores=8 --attr alpha=2 --html r.html --trace r.trace"), 0) << out;
  EXPECT_THAT(out, AllOf(HasSubstr("key 1, 8 blocks"), HasSubstr("per_block=8192")));
  const Json tiling = Json::parse(contents("r.json"))["launches"][0]["tiling"];
  EXPECT_EQ(tiling["fields"],
            Json({{"elements", 65536}, {"per_block", 8192}, {"per_tile", 4096}, {"alpha", 2}}));
  EXPECT_THAT(contents("r.html"), HasSubstr("per_block=8192"));
  EXPECT_EQ(aivsim("trace replay r.trace"), 0) << out;

  ASSERT_EQ(aivsim(call + "--set chip.cores=16"), 0) << out;
  EXPECT_THAT(out, HasSubstr("key 0, 16 blocks"));
}

TEST_F(OperatorProject, TakesListsOptionalInputsValuesAndOutputsInPlace) {
  ASSERT_EQ(blend("--attr weights=2,3 --output y.npy --print all"), 0) << out;
  EXPECT_EQ(read_tensor("y.npy", DType::kI32).bytes, bytes_from<int32_t>({2 * 1 + 3 * 10, 2 * 2 + 3 * 20}));
  EXPECT_THAT(
      out, AllOf(HasSubstr("key 1,"), HasSubstr("weights.used=2"), ContainsRegex("total: i32.1.[^y]* 196")));

  ASSERT_EQ(blend("--attr weights=1 --input bias=5"), 0) << out;
  EXPECT_THAT(out,
              AllOf(HasSubstr("key 2,"), HasSubstr("y: i32[2] = 6 7"), HasSubstr("total: i32[1] = 113")));
}

TEST_F(OperatorProject, NamesTheCauseAndTheFileOfEachMistake) {
  for (const auto& [flags, place, cause] : {
           std::tuple("--attr mistake=fail", "op_host/blend.cpp: error",
                      "tiling function of Blend fails\nas asked"),
           {"--attr mistake=crash", "op_host/blend.cpp:", "crashes here (Segmentation fault)"},
           {"--attr mistake=overflow", "op_host/blend.cpp: error", "overflows its buffer"},
           {"--attr mistake=key", "op_kernel/blend.cpp: error", "no kernel for tiling key 7"},
           {"--attr mistake=blocks", "op_host/blend.cpp: error", "asks for 100000 blocks"},
           {"--input bias=f32:1", "op_host/blend.cpp: error", "does not take the types xs=i32, bias=f32"},
           {"--attr weight=1", "--attr 'weight=1'", "it has weights, mistake"},
           {"--attr weights=1.5", "--attr 'weights=1.5'", "not a whole number"},
           {"--input count=3", "--input 'count=3'", "given twice"},
           {"--verify", "--verify", "built-in operator"},
           {"--golden g.py", "--golden", "needs --cases"},
           {"-I nowhere", "'nowhere'", "cannot find"},
       }) {
    EXPECT_EQ(blend(std::string("--attr weights=1 ") + flags), 2) << flags;
    EXPECT_THAT(out, AllOf(HasSubstr(place), HasSubstr(cause)));
  }
  EXPECT_EQ(blend(""), 2);
  EXPECT_THAT(out, HasSubstr("needs the attribute weights"));
  EXPECT_EQ(run("op softmax --source x.cpp"), 2);
  EXPECT_THAT(err, HasSubstr("--source is for a folder"));
  EXPECT_EQ(run("op ."), 2);
  EXPECT_THAT(err, HasSubstr("this has no op_host"));
}

TEST_F(OperatorProject, LimitsAreNamed) {
  const auto expect_refused = [&](int status, const char* limit) {
    EXPECT_EQ(status, 2) << limit;
    EXPECT_THAT(out, HasSubstr(limit));
  };
  expect_refused(blend("--attr weights=1 --input bias=zero:i32[1" + times(25, ",1") + "]"), "at most 25");
  replace_file("large", "");
  fs::resize_file("large", (64 << 20) + 1);
  expect_refused(blend("--build large"), "limit of 1048576 bytes");
  expect_refused(aivsim("op " + example + " --cases large --python /usr/bin/python3"),
                 "limit of 67108864 bytes");
  make_folder("many");
  for (int i = 0; i < 1000; ++i) fs::create_symlink("../large", fmt::format("many/{}.cpp", i));
  expect_refused(blend("--source many"), "limit of 1000");
  make_folder("round");
  fs::create_directory_symlink(".", "round/again");
  expect_refused(blend("--source round"), "more than 16 deep");
}

TEST(OperatorDefinition, ReadsAListOfListsUnlessItIsTooDeep) {
  project::Definition definition;
  definition.attributes.push_back({"pads", "ListListInt", true, {}});
  project::Call call;
  definition.set_attribute(call, "pads", "[[1,2],[3]]");
  EXPECT_EQ(call.attributes["pads"].dump(), "[[1,2],[3]]");
  EXPECT_THAT(
      input_error_of([&] { definition.set_attribute(call, "pads", times(33, "[") + times(33, "]")); }),
      HasSubstr("more than 32 deep"));
}

TEST_F(OperatorProject, IsBuiltAgainWhenAHeaderChanges) {
  fs::copy(example, "my op", fs::copy_options::recursive);
  fs::create_directories("shared/inc/op_kernel");
  replace_file("shared/inc/op_kernel/extra.h", "#define EXTRA 1\n");
  edit("my op/op_kernel/scaled_add.cpp", "using namespace", "#include \"../inc/extra.h\"\nusing namespace");
  edit("my op/op_kernel/scaled_add.cpp", "plan.alpha", "plan.alpha + EXTRA + MORE");
  const std::string call = "op 'my op' --input f32:1 --input f32:10 --attr alpha=2 ";
  EXPECT_EQ(aivsim(call), 2);
  EXPECT_THAT(out, AllOf(HasSubstr("scaled_add.cpp:4"), HasSubstr("../inc/extra.h"), HasSubstr("with -I")));

  replace_file("shared/build.yaml", "include: [.]\ndefines: {MORE: 4}\n");
  ASSERT_EQ(aivsim(call + "--build shared/build.yaml"), 0) << out;
  EXPECT_THAT(out, HasSubstr("z: f32[1] = 71"));
  replace_file("shared/inc/op_kernel/extra.h", "#define EXTRA 2\n");
  ASSERT_EQ(aivsim(call + "--build shared/build.yaml"), 0) << out;
  EXPECT_THAT(out, HasSubstr("z: f32[1] = 81"));

  edit("my op/op_kernel/scaled_add_tiling.h", "SEL(Scales, 0, 1)", "SEL(Scales, 0)");
  EXPECT_EQ(aivsim(call + "--build shared/build.yaml"), 2);
  EXPECT_THAT(out, HasSubstr("no kernel for tiling key 1"));
  replace_file("shared/build.yaml", "includes: [.]\n");
  EXPECT_EQ(aivsim(call + "--build shared/build.yaml"), 2);
  EXPECT_THAT(out, HasSubstr("build.yaml:1:1: error: a build file has no key 'includes'"));
}

TEST_F(OperatorProject, PassesTheExamplesTable) {
  ASSERT_EQ(table(contents(example + "/tests/cases.csv"), "--junit j.xml"), 0) << out;
  EXPECT_THAT(out, AllOf(ContainsRegex("passed +ragged +[0-9]+ +none"), HasSubstr("\n4 passed\n")));
  EXPECT_THAT(contents("j.xml"), HasSubstr(R"(tests="4" failures="0" errors="0")"));

  EXPECT_EQ(table(contents("t.csv"), "--html r.html"), 2);
  ASSERT_EQ(table(contents("t.csv"), "--case ragged --html r.html"), 0) << out;
  EXPECT_THAT(contents("r.html"), HasSubstr("elements=33033"));
  ASSERT_EQ(table(contents("t.csv"), "--max-elements 5000 --first 2"), 0) << out;
  EXPECT_THAT(out, HasSubstr("2 passed, 2 skipped"));
}

TEST_F(OperatorProject, NamesRowsThatContradictThemselves) {
  EXPECT_EQ(table(header + row("good<&>") + row("one_type", "('float32',)") +
                      row("wide", "('float32', 'float32')", "((16,),)") +
                      row("mixed", "('float32', 'float16')") + row("broken", "('float32"),
                  "--junit j.xml"),
            1);
  EXPECT_THAT(out, AllOf(HasSubstr("t.csv:3: input_shapes has 2 tensors, but input_dtypes has 1"),
                         HasSubstr("t.csv:4: it gives z the shape (16,), but the golden gives it (8,)"),
                         HasSubstr("t.csv:5: ScaledAdd does not take the types"),
                         HasSubstr("t.csv:6: input_dtypes is not a Python literal"),
                         HasSubstr("1 passed, 4 invalid")));
  EXPECT_THAT(contents("j.xml"), AllOf(HasSubstr("errors=\"4\""), Not(HasSubstr("<&>"))));
  EXPECT_EQ(table(header + row("one_type", "('float32',)"), "--repeat-types"), 0) << out;
  EXPECT_EQ(table("name,shapes\na,b\n"), 2);
  EXPECT_THAT(out, HasSubstr("t.csv:1: error: a table's first row names its columns"));
}

TEST_F(OperatorProject, ReadsATableFromASpreadsheet) {
  ASSERT_EQ(table("\xef\xbb\xbftestcase_name;input_shapes;input_dtypes;output_shapes;output_dtypes;absolute_"
                  "precision;Is_Enabled;remark;\r\n"
                  "on;((8,), (8,));('float32', "
                  "'float32');((8,),);('float32',);1,00E-08;TRUE;\"\xb2\xe2\r\n\xca\xd4\";\r\n"
                  "off;((8,), (8,));('float32', 'float32');((9,),);('float32',);;FALSE;;\r\n;;;;;;;;\r\n"),
            0)
      << out;
  EXPECT_THAT(out, HasSubstr("1 passed, 1 skipped"));
}

TEST_F(OperatorProject, JudgesByTheRowsTolerances) {
  replace_file("g.py",
               "__golden__ = {'kernel': {'scaled_add': 'f'}}\ndef f(x, y, **kwargs):\n    z = x + y\n    "
               "z[3] = 3.3\n    return z\n");
  const auto with = [&](const char* tolerances) {
    return table("precision_tolerances,input_data_ranges," + header +
                     fmt::format("\"{}\",\"((1, 1), (2, 2))\",", tolerances) + row("r"),
                 "--golden g.py");
  };
  EXPECT_EQ(with("((0.05, 0.1),)"), 1);
  EXPECT_THAT(out, HasSubstr("z[3] is 3 for 3.3; 1 of 8 are beyond the tolerance"));
  EXPECT_EQ(with("((0.1, 0),)"), 0) << out;
  EXPECT_EQ(with("((0.05, 0.125),)"), 0) << out;
  replace_file("g.py", "def golden(x, y):\n    return 1 // 0\n");
  EXPECT_EQ(with(""), 1);
  EXPECT_THAT(out, HasSubstr("g.py:2: error: ZeroDivisionError"));
}

TEST_F(OperatorProject, GivesHostProgramsItsAclnnFunctions) {
  ASSERT_EQ(aivsim("op " + example + " --emit-aclnn api"), 0) << out;
  ASSERT_EQ(execute({build / "aivsim-c++", example + "/examples/call.cpp", "-Iapi/include",
                     fs::absolute("api/lib/libcust_opapi.so"), "-o", "call"}),
            0)
      << out;
  ASSERT_EQ(execute("env AIVSIM_OPTIONS= ./call"), 0) << out;
  EXPECT_THAT(out,
              AllOf(HasSubstr("z = 6 12 18 24"), HasSubstr("aclnnScaledAdd"), Not(HasSubstr("warning"))));

  ASSERT_EQ(aivsim("op " + blend_folder + " --emit-aclnn api"), 0) << out;
  EXPECT_THAT(
      join(split(contents("api/include/aclnn_blend.h"), " \n"), " "),
      HasSubstr("const aclTensorList* xs, const aclTensor* biasOptional, const aclIntArray* count, "
                "aclTensor* totalRef, "
                "const aclIntArray* weights, const char* mistakeOptional, const aclTensor* yOut, uint64_t*"));
}

TEST_F(OperatorProject, IsSweptOverShapesAndChipsAndKeptAsATrace) {
  replace_file("build.yaml", "type: ScaledAdd\n");
  replace_file(
      "s.yaml",
      fmt::format("workloads:\n- {{op: {}, build: build.yaml, inputs: ['zero:f32[$n]', 'zero:f32[$n]']}}\n"
                  "vary: {{n: [1024, 65536], chip.cores: [1, 8]}}\n",
                  example));
  ASSERT_EQ(aivsim("sweep s.yaml --out o"), 0) << out;
  std::vector<uint64_t> cycles;
  for (const std::string& line : split(contents("o/results.csv"), "\n")) {
    if (line.starts_with("scaled_add,")) cycles.push_back(std::stoull(split(line, ",")[3]));
  }
  ASSERT_EQ(cycles.size(), 4);
  EXPECT_EQ(cycles[0], cycles[1]);
  EXPECT_GT(cycles[2], cycles[3]);

  replace_file("a.case.yaml", "command: op " + example + " --build build.yaml --input f32:1 --input f32:2\n");
  ASSERT_EQ(aivsim("trace check . --update"), 0) << out;
  ASSERT_EQ(aivsim("trace check ."), 0) << out;
  EXPECT_THAT(out, HasSubstr("1 passed"));
}

}  // namespace
}  // namespace aivsim::testing
