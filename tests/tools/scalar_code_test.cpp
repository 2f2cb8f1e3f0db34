// The scalar code of compiled kernels on the simulator: its time, its accesses and its faults. The kernels
// are in programs/cases.asc.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/command_line.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class ScalarCode : public CommandLine {
 protected:
  static constexpr const char* kSource = AIVSIM_SOURCE_DIR "/tests/tools/programs/cases.asc";

  /// The program must go on to its end, whatever its kernel does.
  void launch(const std::string& name, int64_t number, const std::string& flags = "") {
    std::filesystem::remove("report.json");
    EXPECT_EQ(execute({"env", "AIVSIM_OPTIONS=--report report.json " + flags, program, name,
                       std::to_string(number)}),
              0)
        << name << "\n"
        << out;
    report = nlohmann::json::parse(contents("report.json"));
  }

  void expect_words(const std::string& name, int64_t number, const std::string& words,
                    const std::string& flags = "") {
    launch(name, number, flags);
    EXPECT_THAT(out, HasSubstr("status 0: " + words)) << name;
    EXPECT_THAT(report["diagnostics"], ::testing::IsEmpty()) << name;
  }

  /// The first finding is at the line with the comment, and has all the `texts`.
  void expect_error(const std::string& name, int64_t number, const std::string& comment,
                    const std::string& kind, const Words& texts) {
    launch(name, number, "--max-instructions 3000000");
    SCOPED_TRACE(name + "\n" + out);
    EXPECT_THAT(out, HasSubstr("status 5070"));
    const nlohmann::json& finding = report["diagnostics"].at(0);
    EXPECT_EQ(finding["kind"], kind);
    EXPECT_EQ(finding["locations"][0]["line"], line_of(comment));
    for (const std::string& text : texts) EXPECT_THAT(finding["message"], HasSubstr(text));
  }

  static int line_of(const std::string& comment) { return line_with(kSource, "// " + comment + "\n"); }

  int64_t estimated_cycles(const std::string& comment, const std::string& pipe) const {
    int64_t cycles = 0;
    for (const nlohmann::json& line : report["lines"]) {
      if (line["line"] == line_of(comment) && line["pipe"] == pipe)
        cycles += line["estimated_cycles"].get<int64_t>();
    }
    return cycles;
  }

  std::string program = build / "cases";
  nlohmann::json report;
};

TEST_F(ScalarCode, ALoopTakesTimeForEachTripAtItsLine) {
  constexpr int kRepeats = 100'000;
  uint32_t state = 1;
  for (uint32_t i = 0; i < kRepeats; ++i) state = (state ^ i) * 16777619U;
  launch("scalar_loop", 1);
  const int64_t one_trip = report["cycles"];
  expect_words("scalar_loop", kRepeats, std::to_string(static_cast<int32_t>(state)));
  // An exclusive or, a product, a step and a branch, and perhaps a comparison.
  const int64_t added = report["cycles"].get<int64_t>() - one_trip;
  EXPECT_THAT(added, AllOf(::testing::Ge(4 * (kRepeats - 1)), ::testing::Le(6 * kRepeats)));
  EXPECT_NEAR(estimated_cycles("the scalar loop", "PIPE_S"), added, 20);
  EXPECT_THAT(out, HasSubstr("Scalar code is an estimate"));
}

TEST_F(ScalarCode, ALoopInAVectorFunctionHoldsUpTheVectorPipe) {
  constexpr int kRounds = 500;
  int32_t number = 1000;
  for (int i = 0; i < kRounds; ++i) number = number * 7 % (kRounds + 1009);
  expect_words("scalar_loop_in_function", 0, "1000");
  EXPECT_EQ(estimated_cycles("the loop in the function", "PIPE_V"), 0);
  const int64_t without = report["vector_functions"][0]["cycles"];
  expect_words("scalar_loop_in_function", kRounds, std::to_string(number));
  const int64_t estimated = estimated_cycles("the loop in the function", "PIPE_V");
  EXPECT_GE(estimated, 10 * kRounds * 3);
  EXPECT_GE(report["vector_functions"][0]["cycles"].get<int64_t>() - without, estimated);
}

TEST_F(ScalarCode, TheUsersOptimisationAndDebugFlagsChangeNoCycle) {
  const auto cycles = [&] {
    std::vector<int64_t> all;
    for (const char* name :
         {"scalar_loop", "scalar_loop_in_function", "references", "sixteen_branches", "queue"}) {
      launch(name, 40);
      all.push_back(report["cycles"]);
    }
    return all;
  };
  const std::vector<int64_t> plain = cycles();
  ASSERT_EQ(execute({"env", std::string("AIVSIM_CXX=") + AIVSIM_HOST_COMPILER, build / "aivsim-c++", "-O3",
                     "-g", kSource, "-o", "other"}),
            0)
      << out;
  program = "./other";
  EXPECT_EQ(cycles(), plain);
}

TEST_F(ScalarCode, RawAccessesAreCheckedForRaces) {
  expect_words("raw_load", 1, "5");
  expect_error("raw_load", 0, "the raw load", "race",
               {"SetFlag<HardEvent::V_S>", fmt::format("line {}", line_of("the vector store"))});
  expect_words("raw_stores_of_two_blocks", 512, "7");
  expect_error("raw_stores_of_two_blocks", 0, "the store of each block", "race", {"block 1"});
}

TEST_F(ScalarCode, ARawStoreChangesNothingThatCameBefore) {
  expect_words("raw_store_after_gather", 1'000'000, "1000000");
}

TEST_F(ScalarCode, RawAccessesAreTimedAndBounded) {
  expect_words("raw_struct", 1014, "0 3 3 3 3 3 3 3");
  EXPECT_EQ(report["bytes_in"], 40);
  EXPECT_EQ(report["bytes_out"], 40);
  EXPECT_GE(report["counters"]["scalar.cache_misses"], 1);
  expect_error("raw_struct", 1015, "the load of a struct", "out-of-bounds", {"of x, which has 4096 bytes"});
  expect_words("raw_store", 1023, "0");
  expect_error("raw_store", 1040, "the store to GM", "out-of-bounds",
               {"bytes [4160, 4164) of x", "block 0 of raw_store"});
  expect_error("raw_store", -2, "the store to GM", "out-of-bounds", {"bytes [-8, -4) of x"});
  expect_error("raw_store_to_ub", 65536, "the store to UB", "out-of-bounds", {"UB bytes [0x40000, 0x40004)"});
  expect_error("raw_store_to_ub", 65535, "the store to UB", "out-of-bounds", {"reserved for the compiler"});
}

TEST_F(ScalarCode, ATraceHasWhatARawStoreWrote) {
  launch("raw_store_after_gather", 1, "--trace one");
  launch("raw_store_after_gather", 2, "--trace two");
  EXPECT_EQ(run("trace diff one one"), 0) << out << err;
  EXPECT_EQ(run("trace diff one two"), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("store_scalar"));
}

TEST_F(ScalarCode, ReferencesToElementsGetTheirFlags) {
  // Each round: b = a + 1 after a[0] = a[1] + 3, then b[1] += b[0], and x[3] = x[1].
  expect_words("references", 2, "9 15 2 15 2 2 2 2");
}

TEST_F(ScalarCode, AWildPointerIsAFault) {
  expect_error("wild_pointer", 0, "the wild load", "out-of-bounds", {"null", "block 0 of wild_pointer"});
  for (const int shift : {34, 57})
    expect_error("wild_pointer", shift, "the wild load", "out-of-bounds", {"wild pointer"});
  expect_error("wild_call", 64, "the wild call", "out-of-bounds", {"wild pointer", "0x40"});
  expect_error("host_pointer", 0, "the store to GM", "out-of-bounds", {"is a host pointer"});
}

TEST_F(ScalarCode, ADivisionByZeroIsAFaultOfItsBlock) {
  expect_error("divide", 1, "the division", "invalid-operand", {"divided by zero", "block 1 of divide"});
}

TEST_F(ScalarCode, AFullStackIsAFault) {
  expect_words("recursion", 1000, "0");
  expect_error("recursion", -1, "the call", "stack-overflow", {"block 0 of recursion"});
  expect_words("large_array", 1000, "1");
  expect_error("large_array", 100'000'000, "the array", "stack-overflow", {"block 0 of large_array"});
}

TEST_F(ScalarCode, AKernelCannotEndTheProgram) {
  expect_error("give_up", 0, "the exit", "aborted", {"exit(3)", "block 0 of give_up"});
  expect_error("give_up", 1, "the abort", "aborted", {"abort()"});
  expect_error("give_up", 2, "the trap", "aborted", {"traps"});
}

TEST_F(ScalarCode, ALoopOfAnyFormThatNeverEndsIsAFault) {
  for (int form = 0; form < 6; ++form)
    expect_error("endless", form, fmt::format("endless {}", form), "instruction-limit",
                 {"block 0 of endless"});
}

TEST_F(ScalarCode, ABlockSeesWhatALaterOnePublishes) {
  for (const char* flags : {"--no-check", "--no-check --no-timing"})
    expect_words("poll_later_block", 42, "42", flags);
}

TEST_F(ScalarCode, SixteenBranchesInALoopRunOnEveryPath) {
  constexpr int kRepeats = 1 << 16;
  expect_words("sixteen_branches", kRepeats, std::to_string(8 * kRepeats));
  // A mask, a fill and a store, and an addition for each bit that is set.
  EXPECT_EQ(report["vector_instructions"], 3 + 8 * kRepeats);
}

TEST_F(ScalarCode, AnArrayOfRegistersSpillsOnlyWhatDoesNotFit) {
  expect_words("register_array", 2, "80");
  // Forty rows and the sum, in 32 registers.
  EXPECT_EQ(
      report["vector_functions"][0]["spills"].get<int>() + report["vector_functions"][1]["spills"].get<int>(),
      9);
}

TEST_F(ScalarCode, ARaceOnAQueuesTensorAsksForTheQueuesCalls) {
  expect_words("queue", 1, "21");
  expect_error("queue", 0, "the use of the input", "race", {"EnQue", "DeQue"});
  EXPECT_THAT(out, HasSubstr("note: in AscendC::Adds"));
}

TEST_F(ScalarCode, ALineIsChosenByItsFile) {
  const int line = line_of("the vector store");
  launch("raw_load", 1, fmt::format("--watch cases.asc:{0} --pipeline programs/cases.asc:{0}", line));
  EXPECT_THAT(out, AllOf(HasSubstr(fmt::format("cases.asc:{}: note: vsts.i32", line)), HasSubstr("5 5 5 5")));
  launch("raw_load", 1, fmt::format("--watch other.asc:{}", line));
  EXPECT_THAT(out, AllOf(HasSubstr("other.asc"), ::testing::Not(HasSubstr("vsts.i32"))));
}

}  // namespace
}  // namespace aivsim::testing
