// The built-ins outside vector functions, each against its instruction in `.pto` or a formula.
#include "isa/base/strings.h"
#include "tests/ascendc/twins.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using Widths = Each<uint8_t, half, int32_t>;
using U8 = Each<uint8_t>;
using I64 = Each<int64_t>;
using F32 = Each<float>;

/// An instruction on two pointers and some numbers.
std::string with_numbers(const std::string& head, const std::string& pointers, const std::string& numbers) {
  std::string operands;
  std::string types;
  for (const std::string& number : split(numbers)) {
    operands += ", #" + number;
    types += ", i64";
  }
  return head + operands + " : " + pointers + types + "\n";
}

std::string copy_in(const std::string& numbers) {
  return with_numbers("pto.copy_gm_to_ubuf %g, %u", "G, P", numbers);
}
std::string copy_out(const std::string& numbers) {
  return with_numbers("pto.copy_ubuf_to_gm %u, %g", "P, G", numbers);
}

TEST(ScalarBuiltins, Copies) {
  SCALAR_TWIN(Widths, "pto.set_mov_pad_val #5 : i64\n" + copy_in("0 3 44 1 2 1 0 100 128"),
              set_mov_pad_val(5);
              copy_gm_to_ubuf_align_v2(u, g, 0, 3, 44, 1, 2, true, 0, 100, 128));
  SCALAR_TWIN(U8, "pto.set_mov_pad_val #9 : i64\n" + copy_in("0 1 7 0 3 1 0 0 0"), set_pad_val_outtoub(9);
              copy_gm_to_ubuf_align_v2(u, g, 0, 1, 7, 0, 3, true, 0, 0, 0));
  SCALAR_TWIN(Widths, copy_out("0 3 44 0 100 128"), copy_ubuf_to_gm_align_v2(g, u, 0, 3, 44, 0, 100, 128));
  SCALAR_TWIN(Widths, with_numbers("aiv.copy_in_compact %g, %u", "G, P", "3 44 0 0 100"),
              copy_gm_to_ubuf_align_v2(u, g, 0, 3, 44, 0, 0, false, 0, 100, 44));
  SCALAR_TWIN(Widths, with_numbers("aiv.copy_out_compact %u, %g", "P, G", "3 44 0 100"),
              copy_ubuf_to_gm_align_v2(g, u, 0, 3, 44, 0, 100, 44));
  SCALAR_TWIN(U8, copy_in("0 3 64 0 0 0 0 96 160"), copy_gm_to_ubuf(u, g, 0, 3, 2, 1, 3));
  SCALAR_TWIN(U8, copy_out("0 3 64 0 160 96"), copy_ubuf_to_gm(g, u, 0, 3, 2, 1, 3));
  SCALAR_TWIN(U8, with_numbers("pto.copy_ubuf_to_ubuf %u, %w", "P, P", "0 3 2 1 3"),
              copy_ubuf_to_ubuf(w, u, 0, 3, 2, 1, 3));
}

TEST(ScalarBuiltins, LoopsAroundCopies) {
  constexpr uint64_t kSizes = 2 | 3U << 21U;
  constexpr uint64_t kInner = 100 | uint64_t{64} << 40U;
  constexpr uint64_t kOuter = 400 | uint64_t{256} << 40U;
  SCALAR_TWIN(U8, R"(pto.set_loop_size_outtoub #2, #3 : i64, i64
pto.set_loop1_stride_outtoub #100, #64 : i64, i64
pto.set_loop2_stride_outtoub #400, #256 : i64, i64
)" + copy_in("0 1 32 0 0 0 0 32 32"),
              set_loop_size_outtoub(kSizes);
              set_loop1_stride_outtoub(kInner); set_loop2_stride_outtoub(kOuter);
              copy_gm_to_ubuf(u, g, 0, 1, 1, 0, 0));
  SCALAR_TWIN(U8, R"(pto.set_loop_size_ubtoout #2, #3 : i64, i64
pto.set_loop1_stride_ubtoout #64, #100 : i64, i64
pto.set_loop2_stride_ubtoout #256, #400 : i64, i64
)" + copy_out("0 1 32 0 32 32"),
              set_loop_size_ubtoout(kSizes);
              set_loop1_stride_ubtoout(kInner); set_loop2_stride_ubtoout(kOuter);
              copy_ubuf_to_gm(g, u, 0, 1, 1, 0, 0));
}

TEST(ScalarBuiltins, CopiesByElements) {
  std::string text = "aiv.nddma %g, %u, #0";
  std::string types = " : G, P, i64";
  for (const char* loop : {"#3, #2, #1, #1, #0", "#2, #7, #4, #0, #1", "#2, #20, #12, #0, #0",
                           "#2, #50, #24, #0, #0", "#2, #110, #48, #0, #0"}) {
    text += fmt::format(" loop({})", loop);
    types += ", loop i64, i64, i64, i64, i64";
  }
  text += " pad(#5)" + types + ", pad i64";
  const auto set_up = [] {
    nd_dma_dci();
    set_loop0_stride_nddma(2U << 20U | 1U);
    set_loop1_stride_nddma(7U << 20U | 4U);
    set_loop2_stride_nddma(20U << 20U | 12U);
    set_loop3_stride_nddma(50U << 20U | 24U);
    set_loop4_stride_nddma(110U << 20U | 48U);
    set_pad_cnt_nddma(1U << 8U);
    set_pad_val_nddma(5);
  };
  SCALAR_TWIN(U8, text, set_up(); nddma_out_to_ub_b8(u, g, 0, 3, 2, 2, 2, 2, 1, 0, true, 0));
  SCALAR_TWIN(Each<int16_t>, text, set_up(); nddma_out_to_ub_b16(u, g, 0, 3, 2, 2, 2, 2, 1, 0, true, 0));
  SCALAR_TWIN(Each<int32_t>, text, set_up(); nddma_out_to_ub_b32(u, g, 0, 3, 2, 2, 2, 2, 1, 0, true, 0));
}

#define ATOMIC_COPY(type, operation)                                                             \
  SCALAR_TWIN(U8, "pto." #type "\npto." #operation "\n" + copy_out("0 1 256 0 256 256"), type(); \
              operation(); copy_ubuf_to_gm(g, u, 0, 1, 8, 0, 0))

TEST(ScalarBuiltins, AtomicCopies) {
  ATOMIC_COPY(set_atomic_f32, set_atomic_add);
  ATOMIC_COPY(set_atomic_f16, set_atomic_max);
  ATOMIC_COPY(set_atomic_bf16, set_atomic_min);
  ATOMIC_COPY(set_atomic_s8, set_atomic_add);
  ATOMIC_COPY(set_atomic_s16, set_atomic_max);
  ATOMIC_COPY(set_atomic_s32, set_atomic_min);
  ATOMIC_COPY(set_atomic_s32, set_atomic_none);
}

#define ATOMIC(name, operation)                                                \
  SCALAR_TWIN(Each<uint32_t>,                                                  \
              "%x = aiv.atomic \"" operation                                   \
              "\", %g, #77:T : G, T -> T\npto.st_dev %x, %g[#1:index] : T, G", \
              st_dev(name(g, 77), g, 4))

TEST(ScalarBuiltins, ScalarAccessesToGm) {
  ATOMIC(atomicAdd, "add");
  ATOMIC(atomicSub, "sub");
  ATOMIC(atomicMax, "max");
  ATOMIC(atomicMin, "min");
  ATOMIC(atomicExch, "exch");
  ATOMIC(atomicAnd, "and");
  ATOMIC(atomicOr, "or");
  ATOMIC(atomicXOr, "xor");
  ATOMIC(atomicInc, "inc");
  ATOMIC(atomicDec, "dec");
  SCALAR_TWIN(I64, "%y = pto.ld_dev %g[#0:index] : G -> T\n%x = aiv.atomic \"cas\", %g, #77, %y : G, T -> T",
              atomicCAS(g, ld_dev(g, 0), 77));
  SCALAR_TWIN(F32, "pto.set_store_atomic_cfg #1 : i64\n%x = aiv.atomic \"add\", %g, #77:T : G, T -> T",
              set_st_atomic_cfg(ATOMIC_F32, ATOMIC_SUM);
              st_atomic<float>(77, g));
}

TEST(ScalarBuiltins, AtomicsFollowTheirFormulas) {
  std::vector<uint32_t> x{5, 5, 5, 5, 5, 5, 5, 5, 9, 5, 0, 5, 5};
  const auto kernel = [](uint32_t* at) {
    EXPECT_EQ(atomicAdd(at, 3), 5);
    atomicSub(at + 1, 3);
    atomicMax(at + 2, 9);
    atomicMin(at + 3, 3);
    atomicExch(at + 4, 1);
    atomicAnd(at + 5, 6);
    atomicOr(at + 6, 6);
    atomicXOr(at + 7, 6);
    atomicInc(at + 8, 9);
    atomicInc(at + 9, 9);
    atomicDec(at + 10, 9);
    atomicCAS(at + 11, 5, 1);
    atomicCAS(at + 12, 4, 1);
  };
  ASSERT_TRUE(run_kernel({}, kernel, x).is_clean());
  EXPECT_EQ(x, (std::vector<uint32_t>{8, 2, 9, 3, 1, 4, 7, 3, 0, 6, 9, 1, 5}));
}

TEST(ScalarBuiltins, SpecialRegisters) {
  const std::string kept = "\npto.st_dev %x, %g[#0:index] : T, G";
  const std::string control = "\n%x = pto.get_ctrl : i64" + kept;
  SCALAR_TWIN(I64, "pto.set_ctrl #1024 : i64" + control, set_ctrl(1024); st_dev(get_ctrl(), g, 0));
  SCALAR_TWIN(I64, "pto.set_ctrl #72057594037927936 : i64" + control, set_mask_count();
              st_dev(get_ctrl(), g, 0));
  SCALAR_TWIN(I64, "pto.set_ctrl #0 : i64" + control, set_mask_count(); set_mask_norm();
              st_dev(get_ctrl(), g, 0));
  SCALAR_TWIN(I64, "%x = aiv.get_ar : i64" + kept, st_dev(get_ar(), g, 0));
  SCALAR_TWIN(U8, R"(aiv.set_mask_bits #5, #77 : i64, i64
pto.vecscope {
%p = aiv.get_mask_spr : M_16
pto.psts %p, %u[#0], "NORM" : M_16, P, i64
})",
              set_vector_mask(5, 77);
              const native::VectorScope scope; psts(movp_b16(), u, 0, NORM));
  SCALAR_TWIN(Each<half>, R"(%x = arith.truncf #1.0001:f32 {roundingmode = "to_odd"} : f32 to f16
pto.store_scalar %x, %g[#0:index] : G, T)",
              builtins::store_element({g, 0, 2, false}, conv_f322f16o(1.0001F).bits));
}

TEST(ScalarBuiltins, Synchronisation) {
  SCALAR_TWIN(U8, R"(pto.set_flag_dyn ["PIPE_V", "PIPE_MTE3", #3:index]
pto.wait_flag_dyn ["PIPE_V", "PIPE_MTE3", #3:index]
pto.get_buf "PIPE_MTE2", #7, #0 : i64, i64
pto.rls_buf "PIPE_MTE2", #7, #0 : i64, i64
pto.barrier #pto.pipe<PIPE_MTE2>
aiv.sync_all
pto.dcci %g "SINGLE_CACHE_LINE", "CACHELINE_OUT" : G
pto.dsb "DDR")",
              set_flag(PIPE_V, PIPE_MTE3, EVENT_ID3);
              wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID3); get_buf(PIPE_MTE2, 7, false);
              rls_buf(PIPE_MTE2, 7, false); pipe_barrier(PIPE_MTE2);
              ffts_cross_core_sync(PIPE_MTE3, 1 | 2U << 8U); wait_flag_dev(2); dcci(g, SINGLE_CACHE_LINE);
              dci(); dsb(DSB_DDR));
  EXPECT_TRUE(run_kernel({}, [] { trap(); }).says("trap"));
  EXPECT_TRUE(run_kernel({}, [] { set_flag(PIPE_M, PIPE_V, EVENT_ID0); }).says("cube (matrix) unit"));
  EXPECT_TRUE(run_kernel({}, [] { wait_flag_dev(2); }).says("[deadlock]"));
}

TEST(ScalarBuiltins, SortsAndTransposes) {
  const std::string sort =
      "%k = pto.castptr #0 : i64 -> P_ui32\npto.vbitsort %w, %u, %k, #4 : P, P, P_ui32, i64\n";
  const auto indices = [] { return reinterpret_cast<uint32_t*>(native::block().ub); };
  SCALAR_TWIN(Each<half>, sort, vbs(w, u, indices(), uint64_t{4} << 56U));
  // Lists 0 and 1 of 32 and 16 records, until one ends.
  SCALAR_TWIN(F32, sort + R"(%l = pto.addptr %w, #64:index : P -> P
pto.vmrgsort4 %u, %w, %l, %w, %w, #1048608, #4865 : P, P, P, P, P, i64, i64
%x = aiv.get_merge_counts : i64
%h = pto.castptr %g : G -> G_i64
pto.st_dev %x, %h[#0:index] : i64, G_i64)",
              vbitsort(w, u, indices(), 4);
              const std::array lists{w, w + 64}; vmrgsort4(u, lists.data(), 1, 32, 16, 0, 0, true, 3);
              st_dev(get_vms4_sr(), reinterpret_cast<int64_t*>(g), 0));
  SCALAR_TWIN(Each<half>, "pto.vtranspose %w, %u : P, P", vtranspose(w, u));

  // Blocks 128 to 143 get the blocks 64 to 79.
  const auto transpose = [](const std::string& halves) {
    std::string numbers;
    for (const uint64_t block : {128, 132, 136, 140, 64, 68, 72, 76})
      numbers += std::to_string(block * 0x0001'0001'0001'0001 + 0x0003'0002'0001'0000) + " ";
    return with_numbers("aiv.vnchwconv %base", "P", numbers + "2 16 17 " + halves);
  };
  const auto list_blocks = [] {
    std::array<uint64_t, 16> to{};
    for (size_t i = 0; i < to.size(); ++i) to[i] = 32 * (128 + i);
    set_va_reg_sb(VA0, to.data());
    set_va_reg_sb(VA1, to.data() + 8);
    const uint64_t spare = 16384;
    for (int64_t i = 0; i < 16; ++i)
      builtins::store_element({native::block().ub + spare, 2 * i, 2, true}, 64 + i);
    ldva(VA2, spare, false);
    ldva(VA3, spare, true);
  };
  SCALAR_TWIN(U8, transpose("1 0"), list_blocks(); scatter_vnchwconv_b8(VA0, VA2, 2, 16, 17, true, false));
  SCALAR_TWIN(Each<half>, transpose("0 0"), list_blocks(); scatter_vnchwconv_b16(VA0, VA2, 2, 16, 17));
  SCALAR_TWIN(F32, transpose("0 0"), list_blocks(); scatter_vnchwconv_b32(VA0, VA2, 2, 16, 17));
}

TEST(ScalarBuiltins, ThoseWithNoInstructionFollowTheirFormulas) {
  EXPECT_EQ(sbitset1(1, 4), 17);
  EXPECT_EQ(sbitset0(17, 4), 1);
  EXPECT_EQ(bcnt1(0b1011), 3);
  EXPECT_EQ(bcnt0(0b1011), 61);
  EXPECT_EQ(clz(0b1011), 60);
  EXPECT_EQ(sff1(0b1100), 2);
  EXPECT_EQ(sff0(0b1011), 2);
  EXPECT_EQ(sff1(0), -1);
  EXPECT_EQ(sflbits(-3), 61);
  EXPECT_EQ((std::array{conv_f322s32r(-2.5F), conv_f322s32a(-2.5F), conv_f322s32f(-2.5F),
                        conv_f322s32c(-2.5F), conv_f322s32z(3e9F)}),
            (std::array{-2, -3, -3, -2, INT32_MAX}));
  std::vector<int64_t> seen(3);
  const auto kernel = [](int64_t* at) { st_dev(10 * get_block_num() + get_block_idx(), at, 8 * block_idx); };
  ASSERT_TRUE(run_kernel({.blocks = 3}, kernel, seen).is_clean());
  EXPECT_EQ(seen, (std::vector<int64_t>{30, 31, 32}));
}

TEST(ScalarBuiltins, TheCounterSeesHowLongAPipeWorks) {
  std::vector<int64_t> data(16384);
  int64_t elapsed = 0;
  const auto kernel = [&](int64_t* from) {
    const int64_t start = get_sys_cnt();
    copy_gm_to_ubuf(native::block().ub, from, 0, 1, 4096, 0, 0);
    pipe_barrier(PIPE_ALL);
    elapsed = get_sys_cnt() - start;
  };
  const NativeOutcome outcome = run_kernel({.flags = "--set chip.clock_mhz=1000"}, kernel, data);
  const NativeOutcome empty = run_kernel({.flags = "--set chip.clock_mhz=1000"}, [] {});
  EXPECT_GT(elapsed, 500);
  EXPECT_NEAR(elapsed, outcome.cycles - empty.cycles, 20);
}

TEST(ScalarBuiltins, EachBuiltinWithAnInstructionHasATest) {
  const std::string tests = source_file("tests/ascendc/builtins_vector_test.cpp") +
                            source_file("tests/ascendc/builtins_scalar_test.cpp") +
                            source_file("tests/tools/programs/threads.asc");
  std::set<std::string> words;
  for (std::string& word : split(tests, " ,;()<>*\n")) words.insert(std::move(word));
  size_t count = 0;
  for (const std::string& line : split(source_file("docs/builtins.md"), "\n")) {
    if (!line.starts_with("| `") || line.find("` | `") == std::string::npos) continue;
    EXPECT_TRUE(words.contains(line.substr(3, line.find('(') - 3))) << line;
    ++count;
  }
  EXPECT_GT(count, 150);
}

}  // namespace
}  // namespace aivsim::testing
