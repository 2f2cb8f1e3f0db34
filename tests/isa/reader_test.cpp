// What the reader accepts, and how it says what it does not.
#include "isa/text/reader.h"

#include <random>

#include <gmock/gmock.h>

#include "isa/text/printer.h"
#include "tests/isa/generic_form.h"
#include "tests/isa/snippet.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Pair {
  std::string text;
  std::string expected;
};

std::string printed(const std::string& text) {
  std::string result;
  const std::string error = input_error_of([&] { result = print_program(read_program(text, kTestFile)); });
  EXPECT_EQ(error, "") << text;
  return result;
}

std::string error_of(const std::string& text, const std::vector<std::string>& settings = {}) {
  return input_error_of([&] { lower_text(text, settings); });
}

TEST(Reader, GivesTheCompilersSpellingsTheirMeaning) {
  const std::vector<Pair> same{
      {R"(pto.set_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID3>])",
       R"(pto.set_flag["PIPE_MTE2", "PIPE_V", "EVENT_ID3"])"},
      {R"(pto.wait_flag[#pto.pipe<PIPE_V>, #pto.pipe<PIPE_S>, #pto.event<EVENT_ID0>])",
       R"(pto.wait_flag["PIPE_V", "PIPE_S", "EVENT_ID0"])"},
      {R"(pto.pipe_barrier "PIPE_MTE3")", "pto.barrier <PIPE_MTE3>"},
      {"pto.get_buf_dyn [TLOAD, %c1, 0]", R"(pto.get_buf "PIPE_MTE2", %c1, 0)"},
      {R"(pto.rls_buf %n, "PIPE_V", %n : i64, i64)", R"(pto.rls_buf "PIPE_V", %n, %n)"},
      {R"("pto.get_buf"() <{buf_id = 3 : i32, mode = 0 : i32, op_type = #pto.pipe_event_type<TVEC>}> : () -> ())",
       R"(pto.get_buf "PIPE_V", 3, 0)"},
      {"pto.dcci %gm #pto.dcci_cache_line<ENTIRE_DATA_CACHE> : !pto.ptr<f32, gm>",
       R"(pto.dcci %gm "ENTIRE_DATA_CACHE")"},
      {"pto.cmo.cacheinvalid %gm single_cache_line : !pto.ptr<f32, gm> {note}",
       "pto.cmo.cacheinvalid %gm single_cache_line"},
      {"%a = pto.constant -2.5e+00 : f32", "%a = arith.constant 0xC0200000 : f32"},
      {"%a = pto.addi %n, %n overflow<nsw, nuw> : i64", "%a = arith.addi %n, %n : i64"},
      {"%a = pto.mulf %one, %one fastmath<nnan,ninf> : f32", "%a = arith.mulf %one, %one : f32"},
      {"%a = pto.ceildiv %c4, %c1 signed : index", "%a = arith.ceildivsi %c4, %c1 : index"},
      {"%a = pto.shr %n, %n unsigned : i64", "%a = arith.shrui %n, %n : i64"},
      {"%a = pto.cmpi le %n, %n unsigned : i64", "%a = arith.cmpi ule, %n, %n : i64"},
      {"%a = pto.cmpi gt %c4, %c1 signed : index", "%a = arith.cmpi sgt, %c4, %c1 : index"},
      {"%a = pto.cmpf ne %one, %one : f32", "%a = arith.cmpf one, %one, %one : f32"},
      {"%a = pto.absi %n unsigned : i64", "%a = arith.maxui %n, %n : i64"},
      {"%a = pto.maxf %one, %one : f32", "%a = arith.maxnumf %one, %one : f32"},
      {"%a = pto.pow %one, %one : f32, f32 -> f32", "%a = math.powf %one, %one : f32"},
      {"%a = pto.fma %one, %one, %one : f32, f32, f32 -> f32", "%a = math.fma %one, %one, %one : f32"},
      {"%a = pto.ftof %one round(z) fastmath<nnan> : f32 -> f16",
       "%a = arith.truncf %one toward_zero : f32 to f16"},
      {R"(%a = "arith.truncf"(%one) <{roundingmode = 1 : i32}> : (f32) -> f16)",
       "%a = arith.truncf %one downward : f32 to f16"},
      {"%a = pto.ftoi %one unsigned : f32 -> i32", "%a = arith.fptoui %one : f32 to i32"},
      {"%a = pto.index_cast %n unsigned : i64 -> index", "%a = arith.index_castui %n : i64 to index"},
      {"%a, %b = pto.mul_extended %n, %n signed : i64", "%r:2 = arith.mulsi_extended %n, %n : i64"},
      {"%a = builtin.unrealized_conversion_cast %n : i64 to ui64", "%a = arith.bitcast %n : i64 to ui64"},
      {"%a = pto.addptr %ub, %c4 : <f32, ub> -> <f32, ub>", "%a = pto.addptr %ub, %c4"},
      {"%a = pto.castptr %n : i64 -> !pto.ptr<f16, #pto.address_space<vec>>",
       "%a = pto.castptr %n : i64 -> !pto.ptr<f16, ub>"},
      {R"("pto.store_scalar"(%gm, %c4, %one) : (!pto.ptr<f32, gm>, index, f32) -> ())",
       "pto.store_scalar %one, %gm[%c4] : !pto.ptr<f32>, f32"},
      {R"("pto.mte_ub_ub"(%ub, %far, %c1, %c4, %c0, %n) : (!p, !p, index, index, index, i64) -> ())",
       "pto.mte_ub_ub %ub, %far, %c4 nburst(%c1, %c0, %n)"},
      {R"("pto.mte_gm_ub"(%gm, %ub, %c0, %n, %c1, %n, %n, %c1, %c4, %c64, %c0, %n, %c1, %one)
            <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 0, 0>}> : () -> ())",
       "pto.mte_gm_ub %gm, %ub, %c0, %n nburst(%c1, %n, %n) loop(%c1, %c64, %n) loop(%c4, %c0, %c1) "
       "pad(%one)"},
      {R"("pto.mte_ub_gm"(%ub, %gm, %n, %c1, %n, %n, %c0, %c4, %c64, %n)
            <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1>}> : () -> ())",
       R"(pto.mte_ub_gm %ub, %gm, %n
            nburst(%c1, %n, %n) l2_cache_ctl(%c0)
            loop(%c4, %c64, %n) : !p, !pto.ptr<f32, gm>, i64, index, i64, i64, index, loop index, index, i64)"},
      {scoped(
           R"(%y = pto.vcvt %x, %all {round_mode = "ROUND_Z", sat = "RS_ENABLE", part = "PART_ODD"} -> !pto.vreg<128xf16>)"),
       scoped(
           R"(%y = pto.vcvt %x, %all {part = "ODD", rnd = "Z", sat = "SAT"} : !v, !m -> !pto.vreg<128xf16>)")},
      {scoped(
           R"(%y = pto.vabs %x, %all {hint = 3 : i32, nested = {a = [1, 2]}} : !v, !m -> !v loc(fused["a.py":1:2, callsite(#a at #b)]))"),
       scoped("%y = pto.vabs %x, %all")},
      {R"(scf.for %i = %c0 to %c1 step %c1 { pto.mem_bar "VV_ALL" } {llvm.loop.aivector_scope})",
       R"(pto.vecscope { scf.for %i = %c0 to %c1 step %c1 { pto.mem_bar #pto.membar<VV_ALL> scf.yield } })"},
  };
  for (const Pair& pair : same)
    EXPECT_EQ(printed(snippet(pair.text)), printed(snippet(pair.expected))) << pair.text;
}

TEST(Reader, NamesTheLineAndCauseOfAMistake) {
  const std::vector<Pair> mistakes{
      {"%a = arith.addi %n, %missing : i64", "%missing is not defined here"},
      {"%n = arith.constant 1 : i64", "%n is already defined"},
      {"%a = arith.addi %n, %c1 : i64", "%rhs must be i64, not index"},
      {"%a = arith.addi %n, %n : i32", "the type list has i32, but %n is i64"},
      {"%a = arith.addf %n, %n : i64", "does not take i64"},
      {"%a, %b = arith.addi %n, %n : i64", "2 results are named, but there is 1"},
      {scoped("%y = pto.vlds %ub[%c0]"), "give the types, as in `: ... -> TYPE`"},
      {"%a = arith.constant 256 : i8", "256 is not a value of type i8"},
      {"%a = arith.constant 1 : i33", "unknown type 'i33'"},
      {"%a = arith.constant ; 1", "unexpected byte 0x3b"},
      {"pto.barrier \"PIPE_V", "the string does not end"},
      {"%a = = pto.get_block_idx", "expected an operation, found '='"},
      {"%a = pto.vaad %n", "unknown operation 'pto.vaad'; did you mean 'pto.vadd'?"},
      {R"(pto.set_flag["PIPE_V", "PIPE_S", "EVENT_ID8"])", "'EVENT_ID8' is not a valid event_id"},
      {"pto.mte_gm_ub %ub, %gm, 0, %n nburst(1, 0, 0)", "%source must be a GM pointer"},
      {"pto.mte_ub_gm %ub, %gm, %n", "the operands do not fit"},
      {"%a = pto.castptr %gm -> !p", "cannot move a pointer between GM and UB"},
      {"%a = pto.load_scalar %gm[%c0] -> f16", "the pointer's elements have 4 bytes"},
      {"%a = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %n) -> (i64) { scf.yield %i : index }",
       "must be (i64), not (index)"},
      {"scf.if %n { }", "the condition must be (i1)"},
      {"func.call @absent() : () -> ()", "there is no function @absent"},
      {"func.call @kernel(%gm) : (!pto.ptr<f32, gm>) -> ()", "@kernel calls itself"},
      {R"(pto.print ins("%d", %one : f32))", "is not a printf format for one f32"},
      {R"(pto.print ins("%99999999d", %n : i64))", "a width or precision must be"},
      {"pto.strict_vecscope() { %y = pto.vlds %ub[0] -> !v } : () -> ()", "%ub is not defined here"},
      {scoped("%y = pto.vlds %ub[%c0] -> !pto.vreg<32xf32>"), "a vector of f32 has 64 lanes, not 32"},
      {scoped("%y = pto.vlds %gm[%c0] -> !v"), "%source must be a UB pointer"},
      {scoped(R"(%y = pto.vlds %ub[%c0] {dist = "SIDEWAYS"} -> !v)"), "'SIDEWAYS' is not a valid dist"},
      {scoped("%y = pto.vadd %x, %x"), "the operands do not fit '%lhs:V, %rhs:V, %mask:M -> V'"},
      {scoped("%h = pto.vbitcast %x -> !pto.vreg<128xf16> %y = pto.vabs %h, %all"),
       "%mask must be !pto.mask<b16>"},
      {scoped("%y = pto.vusqz %x, %all"), "does not take f32"},
      {scoped("%y = pto.vcvt %x, %all -> !pto.vreg<256xi8>"), "there is no cast from f32 to i8"},
      {scoped(R"(%y = pto.vcvt %x, %all {rnd = "O"} -> !pto.vreg<128xbf16>)"),
       "rounds only by one of the modes RAFCZ"},
      {scoped(R"(%y = pto.vcvt %x, %all {part = "P2"} -> !pto.vreg<128xf16>)"), "has 2 parts"},
      {scoped("%y = aiv.get_mask_spr : !pto.mask<b8>"), "does not take !pto.mask<b8>"},
      {scoped(R"(pto.barrier "PIPE_V")"), "cannot stand inside a vector function"},
      {scoped("%a = pto.vag %n -> !pto.vaddr<b32>"), "stands in 0 scf.for loops"},
      // What is out of scope is refused by name.
      {"pto.mad %ub, %ub, %ub", "'pto.mad' is not supported: it is part of the cube (matrix) unit"},
      {"pto.mte_ub_l1 %ub, %ub", "cube (matrix) unit"},
      {"pto.set_intra_block %n, %n : i64, i64", "cube (matrix) unit"},
      {"pto.section.cube { }", "cube (matrix) unit"},
      {R"(pto.set_flag["PIPE_FIX", "PIPE_V", "EVENT_ID0"])", "PIPE_FIX belongs to the cube (matrix) unit"},
      {"%a = pto.castptr %n -> !pto.ptr<f16, l0a>", "memory space 'l0a' is not supported"},
      {"pto.syncall() mode = #pto.sync_all_mode<hard>, core_type = #pto.sync_core_type<mix>",
       "cube (matrix) unit"},
      {"%a = pto.get_tid_x : i32", "SIMT mode"},
      {"%a = pto.constant dense<1.0> : vector<4xf32>", "builtin vectors"},
      {"pto.tadd ins(%a, %b) outs(%c)", "tile-level PTO"},
      {"%a = pto.castptr %n -> !pto.tile_buf<vec, 16x16xf32>", "tile-level PTO"},
      {"%a = pto.vmi.vadd %b, %c", "pto.vmi"},
      {"pto.ub.vadd %ub, %ub, %ub", "the older A2/A3 cores"},
      {"%a = pto.vmulconv %b, %c", "no published semantics"},
  };
  for (const Pair& mistake : mistakes) {
    EXPECT_THAT(
        error_of(snippet(mistake.text)),
        AllOf(StartsWith(fmt::format("{}:{}:", kTestFile, kSnippetLine)), HasSubstr(mistake.expected)));
  }
}

TEST(Reader, RefusesFilesThatHoldNothingToRun) {
  const std::string empty = "func.func @f() { return }";
  const std::vector<Pair> files{
      {"", "there is no function"},
      {"func.func @f() {", "the file ends"},
      {"func.func @f() { }", "must end with return"},
      {empty + " func.func @g() { return }", "choose a kernel with --entry: f, g"},
      {empty + "\n" + empty, "@f is already defined on line 1"},
      {"module attributes {pto.kernel_kind = #pto.kernel_kind<cube>} { " + empty + " }",
       "cube (matrix) unit"},
      {"module attributes {pto.target_arch = \"a3\"} { " + empty + " }", "older A2/A3 cores"},
      {"func.func @f() attributes {pto.simt_entry} { return }", "SIMT mode"},
      {"func.func @f(%v: !pto.mask<b8>) { return }", "cannot take a parameter of type !pto.mask<b8>"},
      {"!t = i32 !t = i64", "!t is already defined"},
      {"\xff\xfem", "unexpected byte 0xff"},
  };
  for (const Pair& file : files) EXPECT_THAT(error_of(file.text), HasSubstr(file.expected));
  std::string deep;
  for (int i = 0; i < 5000; ++i) deep += "scf.if %yes {";
  EXPECT_THAT(error_of(snippet(deep)), HasSubstr("nest more than"));
}

TEST(Reader, FindsTheKernelAmongNestedModulesAndHelpers) {
  const std::string text = R"(#source = loc("a.py":1:1)
#count = 4 : i32
module @outer attributes {pto.target_arch = "a5", dlti.spec = #dlti.spec<"NPU" : #hacc.device<[1, 2]>>} {
  module attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {
    func.func @mixed(%gm: !pto.ptr<f16, gm>) attributes {pto.kernel} { pto.mad %gm, %gm
      return }
  }
  module attributes {pto.kernel_kind = #pto.kernel_kind<vector>} {
    func.func private @declared(i32) -> i32
    func.func @helper() { return loc(#source) } loc(#source)
    func.func @mixed(%gm: !pto.ptr<f16, gm> {llvm.noalias} loc(#source)) attributes {MARK} {
      call @helper() : () -> ()
      return
    }
  } loc(#source)
})";
  for (const std::string mark : {"pto.kernel", "pto.aicore", "unmarked"}) {
    const Program program = read_program(std::string(text).replace(text.find("MARK"), 4, mark), kTestFile);
    EXPECT_EQ(program.entry().name, "mixed") << mark;
    EXPECT_EQ(program.entry().body.ops.size(), 2);
    EXPECT_EQ(program.entry("helper").name, "helper");
  }
}

TEST(Reader, RefusesWhatAConfigSaysItsChipLacks) {
  const std::string counts =
      snippet(scoped("%i = pto.vbitcast %x -> !pto.vreg<64xi32> %y = pto.vusqz %i, %all"));
  const std::string narrows = snippet(scoped("%y = pto.vcvt %x, %all -> !pto.vreg<256xf8E4M3FN>"));
  const std::string points = "func.func @f(%gm: !pto.ptr<f8E4M3FN, gm>) { return }";
  const std::vector<std::string> older{"chip.missing_types=[f8E4M3FN]",
                                       "chip.missing_instructions=[pto.vusqz]"};
  EXPECT_EQ(error_of(counts) + error_of(narrows) + error_of(points), "");
  EXPECT_THAT(error_of(counts, older),
              AllOf(HasSubstr(":14:"), HasSubstr("lacks the instruction pto.vusqz")));
  EXPECT_THAT(error_of(narrows, older), AllOf(HasSubstr(":14:"), HasSubstr("lacks the type f8E4M3FN")));
  EXPECT_THAT(error_of(points, older), HasSubstr("lacks the type f8E4M3FN"));
}

std::vector<std::string> example_kernels() {
  std::vector<std::string> texts;
  for (const std::string name : {"add", "softmax", "unsqueeze", "compare_unsqueeze"})
    texts.push_back(source_file("kernels/" + name + ".pto"));
  return texts;
}

TEST(Printer, GivesBackEveryExampleKernel) {
  for (const std::string& text : example_kernels()) {
    const std::string once = printed(text);
    EXPECT_EQ(printed(once), once);
    EXPECT_EQ(printed(print_generic(read_program(text, kTestFile))), once);
    EXPECT_EQ(lower_text(once).insts.size(), lower_text(text).insts.size());
  }
}

/// Any exception but InputError, or a crash, fails the test.
TEST(Reader, AnswersDamagedTextWithAnErrorAndItsPlace) {
  std::mt19937 random(1);
  size_t refused = 0;
  for (const std::string& source : example_kernels()) {
    for (const std::string& text : {printed(source), print_generic(read_program(source, kTestFile))}) {
      for (int round = 0; round < 250; ++round) {
        std::string damaged = text;
        damaged.replace(random() % text.size(), random() % 12,
                        text.substr(random() % text.size(), random() % 12));
        const std::string error = error_of(damaged);
        refused += error.empty() ? 0 : 1;
        // One example says in `loc` which line of Python each operation comes from.
        ASSERT_TRUE(error.empty() || error.starts_with(kTestFile) || error.starts_with("kernel.py:"))
            << error;
      }
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace aivsim::testing
