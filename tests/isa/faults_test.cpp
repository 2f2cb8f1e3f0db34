// Operands that an instruction refuses while it runs.
#include <gmock/gmock.h>

#include "tests/isa/snippet.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

struct Fault {
  std::string body;
  const char* kind;
  const char* message;
};

TEST(Faults, NameTheirKindLineAndCause) {
  using kinds::kInvalidOperand;
  using kinds::kMisaligned;
  using kinds::kOutOfBounds;
  const std::string stream = "%a = pto.init_align : !pto.align %b = pto.vstus %a, 3, %x, %ub -> !pto.align ";
  const std::string offsets = "%i = pto.vci 65530 -> !pto.vreg<64xi32> ";
  const std::vector<Fault> faults{
      {scoped("%y = pto.vlds %ub[%c1] -> !v"), kMisaligned, "0x4 is not a multiple of 32"},
      {scoped("%y = pto.vlds %ub[65480] -> !v"), kOutOfBounds, "reads UB bytes [0x3ff20, 0x40020)"},
      {scoped("%y = pto.vlds %ub[-8] -> !v"), kOutOfBounds, "reads UB bytes [-0x20"},
      {scoped("pto.vsts %x, %ub[%c4], %all"), kMisaligned, "0x10 is not a multiple of 32"},
      {scoped("pto.vsts %x, %ub[65536], %all"), kOutOfBounds, "writes UB bytes"},
      {scoped(R"(%y, %z = pto.vldsx2 %ub[%c4], "DINTLV_B32" -> !v, !v)"), kMisaligned, "multiple of 32"},
      {scoped(R"(%y = pto.plds %ub[8], "US" -> !m)"), kMisaligned, "multiple of 16"},
      {scoped(R"(pto.psts %all, %ub[16], "NORM")"), kMisaligned, "multiple of 32"},
      {scoped(offsets + "%y = pto.vgather2 %ub, %i, %all -> !v"), kOutOfBounds, "lane 6 (offset 65536)"},
      {scoped(offsets + "pto.vscatter %x, %ub, %i, %all"), kOutOfBounds, "lane 6 (offset 65536)"},
      {scoped(offsets + "%y = pto.vgatherb %ub, %i, %all -> !v"), kMisaligned, "lane 0 (offset 65530)"},
      {scoped(offsets + "%y = pto.vzunpack %i, 2 -> !pto.vreg<32xi64>"), kInvalidOperand, "must be 0 or 1"},
      {scoped(offsets + "%y = aiv.movvp %i, 32 -> !m"), kInvalidOperand, "must be below 32"},
      {scoped(stream + "%c = pto.vstus %b, 1, %x, %far -> !pto.align"), kInvalidOperand, "flush it"},
      {scoped(stream + "%c = pto.vstus %b, 65, %x, %ub -> !pto.align"), kInvalidOperand,
       "stores 65 elements"},
      {scoped(stream + "pto.vstas %b, %far, 0"), kInvalidOperand, "the stream has reached 0xc"},
      {"%p = pto.addptr %ub, %c1 pto.mte_gm_ub %gm, %p, 0, %n nburst(1, 0, 0)", kMisaligned,
       "multiple of 32"},
      {"pto.mte_gm_ub %gm, %ub, 0, %n nburst(2, 32, 40)", kMisaligned, "row stride"},
      {"pto.mte_gm_ub %gm, %ub, 0, %n nburst(3, 32, 32)", kOutOfBounds, "%gm"},
      {"pto.mte_gm_ub %gm, %ub, 0, %n nburst(-1, 0, 0)", kInvalidOperand, "a repeat count is -1"},
      {"pto.set_atomic_f32 pto.mte_ub_gm %ub, %gm, 6 nburst(1, 0, 0)", kMisaligned, "whole, aligned f32"},
      {"%a = pto.load_scalar %gm[16] -> f32", kOutOfBounds, "%gm"},
      {"%a = arith.divsi %c4, %c0", kInvalidOperand, "divides by zero"},
      {"scf.for %i = %c0 to %c4 step %c0 { }", kInvalidOperand, "would never end"},
      {R"(pto.get_buf "PIPE_V", %n, 0)", kInvalidOperand, "buffer id 32"},
      {"pto.vbitsort %far, %ub, %ub, 256", kInvalidOperand, "from 0 to 255"},
      {"%z = arith.subf %one, %one pto.store_scalar %z, %ub[0] pto.store_scalar %one, %ub[2] "
       "pto.barrier <PIPE_ALL> pto.vmrgsort4 %far, %ub, %ub, %ub, %ub, 2, 0x101",
       kInvalidOperand, "list 0 is not in descending order at record 1"},
  };
  for (const Fault& fault : faults) {
    const Outcome outcome =
        run_text(snippet(fault.body), {.buffers = {Bytes(64)}, .options = {.check = false}});
    ASSERT_EQ(outcome.result.diagnostics.size(), 1) << fault.body << "\n" << outcome.diagnostics();
    const Diagnostic& found = outcome.result.diagnostics[0];
    EXPECT_EQ(found.severity, Severity::kError) << fault.body;
    EXPECT_EQ(found.kind, fault.kind) << fault.body;
    EXPECT_THAT(found.message, ::testing::HasSubstr(fault.message));
    EXPECT_EQ(found.locations.at(0).line, kSnippetLine) << fault.body;
  }
}

TEST(Faults, SpareInactiveLanesAndBlocksBeyondTheEndOfUsableUb) {
  const Outcome outcome = run_text(snippet(scoped(R"(%first = pto.pset_b32 "PAT_VL8" : !m
                                                     %last = pto.addptr %ub, 63480
                                                     pto.vsts %x, %last[%c0], %first
                                                     pto.vsstb %x, %last, 1, 0, %first
                                                     %y = pto.vsldb %last, 1, 0, %first -> !v)")),
                                   {.buffers = {Bytes(64)}, .options = {.check = false}});
  EXPECT_EQ(outcome.diagnostics(), "");
}

}  // namespace
}  // namespace aivsim::testing
