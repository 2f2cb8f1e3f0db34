// The call that runs a kernel on the caller's own memory.
#include "sim/run.h"

#include <gmock/gmock.h>

#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// to[0] = from[0] + n
const Code& scalar_sum() {
  static const Code code =
      lower_kernel(R"(func.func @sum(%from: !pto.ptr<i8, gm>, %to: !pto.ptr<i8, gm>, %n: i8) {
  %c0 = arith.constant 0 : index
  %old = pto.load_scalar %from[%c0] : !pto.ptr<i8, gm> -> i8
  %new = arith.addi %old, %n : i8
  pto.store_scalar %new, %to[%c0] : !pto.ptr<i8, gm>, i8
  return
})",
                   kTestFile, "sum", config_with());
  return code;
}

LaunchResult run_sum(const HostBuffer& from, const HostBuffer& to) {
  return run_kernel(scalar_sum(), config_with(), {from, to, uint64_t{5}});
}

TEST(RunKernel, WorksInPlaceAtEachPointersOffset) {
  Bytes from{10, 20};
  Bytes to{0, 0, 0};
  EXPECT_FALSE(run_sum({.bytes = from, .offset = 1}, {.bytes = to, .offset = 2}).faulted());
  EXPECT_THAT(to, ElementsAre(0, 0, 25));
}

TEST(RunKernel, MakesOneBufferOfThoseThatOverlapAndOfNoOthers) {
  Bytes data{10, 20, 30, 40};
  const std::span<uint8_t> all(data);
  EXPECT_FALSE(run_sum({all.subspan(1)}, {all.first(2)}).faulted());
  EXPECT_THAT(data, ElementsAre(25, 20, 30, 40));
  const auto fault_of = [&](std::span<uint8_t> to) {
    return run_sum({all.first(2)}, {to, {}, to.size()}).diagnostics.at(0).message;
  };
  EXPECT_THAT(fault_of(all.subspan(1)), HasSubstr("bytes [4, 5) of %from and %to, which has 4 bytes"));
  EXPECT_THAT(fault_of(all.subspan(2)), HasSubstr("bytes [2, 3) of %to, which has 2 bytes"));
}

TEST(RunKernel, RefusesWhatDoesNotSuitTheKernel) {
  Bytes data(1);
  const RunArgument buffer = HostBuffer{data};
  const RunArgument number = uint64_t{1};
  const auto refusal = [](const std::vector<RunArgument>& arguments, uint64_t blocks = 1) {
    return input_error_of([&] { run_kernel(scalar_sum(), config_with(), arguments, {.blocks = blocks}); });
  };
  EXPECT_THAT(refusal({buffer, buffer}), HasSubstr("@sum takes 3 arguments, but got 2"));
  EXPECT_THAT(refusal({buffer, number, number}), HasSubstr("%to is !pto.ptr<i8, gm>, but got a number"));
  EXPECT_THAT(refusal({buffer, buffer, buffer}), HasSubstr("%n is i8, but got a buffer"));
  for (const uint64_t blocks : {uint64_t{0}, kMaxBlocks + 1})
    EXPECT_THAT(refusal({buffer, buffer, number}, blocks), HasSubstr("blocks must be from 1 to"));
  EXPECT_THAT(data, ElementsAre(0));
}

}  // namespace
}  // namespace aivsim::testing
