// Loops that a front end asks to have unrolled.
#include <gmock/gmock.h>

#include "isa/text/reader.h"
#include "sim/run.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

Code lower_unrolled(const std::string& text, uint32_t copies) {
  Program program = read_program(text, kTestFile);
  walk(program.functions[0].body, [&](Operation& op) {
    if (op.is(Structure::kFor)) op.hints.unroll = copies;
  });
  return lower(program, program.entry(), config_with().target());
}

/// Folds `10 * i + j` into a hash, in order, for each i below `limit` and each j below 3.
std::string hashing_kernel(const std::string& limit) {
  return R"(func.func @kernel(%out: !pto.ptr<i64, gm>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %hash = scf.for %i = %c0 to )" +
         limit + R"( step %c1 iter_args(%outer = %c1) -> (index) {
    %tens = arith.muli %i, %c10 : index
    %row = scf.for %j = %c0 to %c3 step %c1 iter_args(%inner = %outer) -> (index) {
      %scaled = arith.muli %inner, %c3 : index
      %term = arith.addi %tens, %j : index
      %next = arith.xori %scaled, %term : index
      scf.yield %next : index
    }
    scf.yield %row : index
  }
  %wide = arith.index_cast %hash : index to i64
  pto.store_scalar %wide, %out[%c0] : !pto.ptr<i64, gm>, i64
  return
})";
}

uint64_t hash_of_trips(int64_t trips) {
  uint64_t hash = 1;
  for (int64_t i = 0; i < trips; ++i) {
    for (int64_t j = 0; j < 3; ++j) hash = hash * 3 ^ (10 * i + j);
  }
  return hash;
}

uint64_t run_hashing(const Code& code, int64_t trips) {
  Bytes out(sizeof(uint64_t));
  const std::vector<RunArgument> arguments{HostBuffer{out}, static_cast<uint64_t>(trips)};
  EXPECT_THAT(run_kernel(code, config_with(), arguments).diagnostics, ::testing::IsEmpty());
  return values_from<uint64_t>(out)[0];
}

size_t count_named(const Code& code, std::string_view name) {
  return std::count_if(code.insts.begin(), code.insts.end(),
                       [&](const Inst& inst) { return inst.form.info->name == name; });
}

TEST(Unrolling, KeepsEveryTripAndItsOrder) {
  for (const uint32_t copies : {1, 2, 3, 4, 7, 8}) {
    EXPECT_EQ(run_hashing(lower_unrolled(hashing_kernel("%c7"), copies), 0), hash_of_trips(7)) << copies;
    const Code code = lower_unrolled(hashing_kernel("%n"), copies);
    for (int64_t trips = -3; trips < 18; ++trips)
      EXPECT_EQ(run_hashing(code, trips), hash_of_trips(trips)) << copies << " copies, " << trips << " trips";
  }
}

TEST(Unrolling, WritesOutTheTripsLeftOverOnlyIfTheyAreKnown) {
  // The inner loop becomes 3 copies. The outer becomes 4, and then 3 more or a loop of one.
  EXPECT_EQ(count_named(lower_unrolled(hashing_kernel("%c7"), 4), "arith.xori"), 3 * (4 + 3));
  EXPECT_EQ(count_named(lower_unrolled(hashing_kernel("%n"), 4), "arith.xori"), 3 * (4 + 1));
  EXPECT_EQ(count_named(lower_unrolled(hashing_kernel("%n"), 1000), "arith.xori"), 3 * (64 + 1));
}

}  // namespace
}  // namespace aivsim::testing
