// The built-ins of vector functions, each against its instruction in `.pto`.
#include "tests/ascendc/twins.h"

namespace aivsim::testing {
namespace {

using builtins::typed;
using Floats = Each<half, float>;
using Signed = Each<int16_t, float>;
using Numbers = Each<uint16_t, int32_t, bfloat16_t, float>;
using Integers = Each<int16_t, uint32_t>;
using Widths = Each<uint8_t, half, int32_t>;
using U8 = Each<uint8_t>;
using U16 = Each<uint16_t>;
using U32 = Each<uint32_t>;
using F16 = Each<half>;
using F32 = Each<float>;

#define UNARY(Types, name) \
  VECTOR_TWIN(Types, "%r = pto." #name " %a, %m : V, M -> V", name(r, a, m, MODE_ZEROING))
#define BINARY(Types, scope, name) \
  VECTOR_TWIN(Types, "%r = " #scope "." #name " %a, %b, %m : V, V, M -> V", name(r, a, b, m))
#define WITH_SCALAR(Types, name, type) \
  VECTOR_TWIN(Types, "%r = pto." #name " %a, #3:" #type ", %m : V, " #type ", M -> V", name(r, a, 3, m))

TEST(VectorBuiltins, OneSource) {
  UNARY(Signed, vabs);
  UNARY(Signed, vneg);
  UNARY(Floats, vrelu);
  UNARY(Floats, vexp);
  UNARY(Floats, vln);
  UNARY(Floats, vsqrt);
  UNARY(Widths, vnot);
  VECTOR_TWIN(Floats, R"(%r = pto.vtrc %a, %m, "F" : V, M -> V)", vtrc(r, a, ROUND_F, m));
}

TEST(VectorBuiltins, TwoSources) {
  BINARY(Numbers, pto, vadd);
  BINARY(Signed, pto, vsub);
  BINARY(Signed, pto, vmul);
  BINARY(Floats, pto, vdiv);
  BINARY(Integers, aiv, vmod);
  BINARY(Numbers, pto, vmax);
  BINARY(Signed, pto, vmin);
  BINARY(Floats, aiv, vabsdif);
  BINARY(Floats, pto, vprelu);
  BINARY(Widths, pto, vand);
  BINARY(Integers, pto, vor);
  BINARY(Integers, pto, vxor);
  VECTOR_TWIN(Integers, "%r = pto.vshl %a, %i, %m : V, V_index, M -> V", vshl(r, a, i, m));
  VECTOR_TWIN(Integers, "%r = pto.vshr %a, %i, %m : V, V_index, M -> V", vshr(r, a, i, m));
  VECTOR_TWIN(Floats, R"(%r = pto.vexpdif %a, %b, %m, "EVEN" : V, V, M -> V_f32)",
              vexpdif(typed<float>(r), a, b, m, PART_EVEN));
}

TEST(VectorBuiltins, WithAScalar) {
  WITH_SCALAR(Numbers, vadds, T);
  WITH_SCALAR(Signed, vmuls, T);
  WITH_SCALAR(Signed, vmaxs, T);
  WITH_SCALAR(Signed, vmins, T);
  WITH_SCALAR(Floats, vlrelu, T);
  WITH_SCALAR(Integers, vshls, i16);
  WITH_SCALAR(Integers, vshrs, i16);
}

TEST(VectorBuiltins, ThoseThatReadTheirDestination) {
  VECTOR_TWIN(Signed, "%r = pto.vmula %c, %a, %b, %m : V, V, V, M -> V", vmula(r, a, b, m));
  VECTOR_TWIN(Floats, "%r = pto.vmadd %c, %a, %b, %m : V, V, V, M -> V", vmadd(r, a, b, m));
  VECTOR_TWIN(Floats, "%r = pto.vaxpy %a, %c, #3:T, %m : V, V, T, M -> V", vaxpy(r, a, 3, m));
  VECTOR_TWIN(Numbers,
              "%t = pto.vadd %a, %b, %m : V, V, M -> V\n%r = aiv.vmov_merge %t, %c, %m : V, V, M -> V",
              vadd(r, a, b, m, MODE_MERGING));
  VECTOR_TWIN(Widths, "%r = aiv.vmov_merge %a, %c, %m : V, V, M -> V", vmov(r, a, m, MODE_MERGING));
}

TEST(VectorBuiltins, CarriesAndWideProducts) {
  VECTOR_TWIN(U32, "%r, %p = pto.vaddc %a, %b, %m : V, V, M -> V, M", vaddc(p, r, a, b, m));
  VECTOR_TWIN(U32, "%r, %p = pto.vsubc %a, %b, %m : V, V, M -> V, M", vsubc(p, r, a, b, m));
  VECTOR_TWIN(U32, "%r, %p = pto.vaddcs %a, %b, %n, %m : V, V, M, M -> V, M", vaddcs(p, r, a, b, n, m));
  VECTOR_TWIN(U32, "%r, %p = pto.vsubcs %a, %b, %n, %m : V, V, M, M -> V, M", vsubcs(p, r, a, b, n, m));
  VECTOR_TWIN(U32, "%r, %s = pto.vmull %a, %b, %m : V, V, M -> V, V", vmull(r, s, a, b, m));
}

// The operands are small, so that some are equal.
#define COMPARISON(with_vector, with_scalar, test)                                                   \
  VECTOR_TWIN(U8, "%p = pto.vcmp %i, %b, %m, \"" test "\" : V, V, M -> M", with_vector(p, i, b, m)); \
  VECTOR_TWIN(U16, "%p = pto.vcmps %i, #9:T, %m, \"" test "\" : V, T, M -> M", with_scalar(p, i, 9, m))

TEST(VectorBuiltins, Comparisons) {
  COMPARISON(vcmp_eq, vcmps_eq, "eq");
  COMPARISON(vcmp_ne, vcmps_ne, "ne");
  COMPARISON(vcmp_lt, vcmps_lt, "lt");
  COMPARISON(vcmp_le, vcmps_le, "le");
  COMPARISON(vcmp_gt, vcmps_gt, "gt");
  COMPARISON(vcmp_ge, vcmps_ge, "ge");
}

TEST(VectorBuiltins, Reductions) {
  UNARY(Floats, vcadd);
  UNARY(Signed, vcmax);
  UNARY(Signed, vcmin);
  UNARY(Floats, vcgadd);
  UNARY(Signed, vcgmax);
  UNARY(Signed, vcgmin);
  UNARY(Floats, vcpadd);
  VECTOR_TWIN(U16, "%r = pto.vcadd %a, %m : V, M -> V_ui32", vcadd(typed<uint32_t>(r), a, m));
  VECTOR_TWIN(Signed, "%r, %p = pto.vcbmax %a, %m : V, M -> V, M", vcbmax(r, p, a, m));
  VECTOR_TWIN(Signed, "%r, %p = pto.vcbmin %a, %m : V, M -> V, M", vcbmin(r, p, a, m));
  const std::string bins = "%t = pto.vbitcast %c : V -> V_ui16\n";
  VECTOR_TWIN(U8, bins + "%r = pto.dhistv2 %t, %a, %m, #1 : V_ui16, V, M, i64 -> V_ui16",
              dhistv2(r, a, m, Bin_N1));
  VECTOR_TWIN(U8, bins + "%r = pto.chistv2 %t, %a, %m, #0 : V_ui16, V, M, i64 -> V_ui16",
              chistv2(r, a, m, Bin_N0));
}

TEST(VectorBuiltins, Casts) {
  const auto cast = [](const std::string& modes, const std::string& to) {
    return "%r = pto.vcvt %a, %m {" + modes + "} : V, M -> V_" + to;
  };
  VECTOR_TWIN(F32, cast(R"(rnd = "O", sat = "SAT", part = "ODD")", "f16"),
              vcvt(typed<half>(r), a, m, ROUND_O, RS_ENABLE, PART_ODD));
  VECTOR_TWIN(F32, cast(R"(rnd = "C", sat = "NOSAT")", "i32"),
              vcvt(typed<int32_t>(r), a, m, ROUND_C, RS_DISABLE));
  VECTOR_TWIN(F32, cast(R"(rnd = "A", sat = "SAT", part = "P2")", "hif8"),
              vcvt(typed<hifloat8_t>(r), a, m, ROUND_A, RS_ENABLE, PART_P2, MODE_ZEROING));
  VECTOR_TWIN(F16, cast(R"(part = "ODD")", "f32"), vcvt(typed<float>(r), a, m, PART_ODD));
  VECTOR_TWIN(U8, cast(R"(part = "P3")", "ui32"), vcvt(typed<uint32_t>(r), a, m, PART_P3));
  VECTOR_TWIN(F16, cast(R"(rnd = "Z", sat = "SAT", part = "P2")", "i4"),
              vcvt_f162s4(r, a, m, ROUND_Z, RS_ENABLE, PART_P2));
  VECTOR_TWIN(Each<int16_t>, cast(R"(sat = "SAT", part = "ODD")", "i4"),
              vcvt_s162s4(r, a, m, RS_ENABLE, PART_P1));
  const auto widen = [](const std::string& to) {
    return "%t = pto.vbitcast %a : V -> V_i4\n%r = pto.vcvt %t, %m {part = \"P2\"} : V_i4, M -> V_" + to;
  };
  VECTOR_TWIN(U8, widen("f16"), vcvt_s42f16(r, a, m, PART_P2));
  VECTOR_TWIN(U8, widen("bf16"), vcvt_s42bf16(r, a, m, PART_P2));
  VECTOR_TWIN(U8, widen("i16"), vcvt_s42s16(r, a, m, PART_P2));
  VECTOR_TWIN(F32, R"(%r = pto.vmulscvt %a, #3:T, %m, "A", "ODD" : V, T, M -> V_f16)",
              vmulscvt(r, a, 3, m, PART_ODD));
}

TEST(VectorBuiltins, FillsAndMoves) {
  VECTOR_TWIN(Widths, "%r = pto.vbr #3:T : T -> V", vbr(r, 3));
  VECTOR_TWIN(Widths, "%r = pto.vdup #3:T, %m : T, M -> V", vdup(r, 3, m));
  VECTOR_TWIN(Widths, R"(%r = pto.vdup %a, %m {position = "HIGHEST"} : V, M -> V)",
              vdup(r, a, m, POS_HIGHEST));
  VECTOR_TWIN(Signed, R"(%r = pto.vci #3:T {order = "DESC"} : T -> V)", vci(r, 3, DEC_ORDER));
  VECTOR_TWIN(Widths, "%r = pto.vmov %a : V -> V", vmov(r, a));
  VECTOR_TWIN(Widths, "%r = pto.vsel %a, %b, %m : V, V, M -> V", vsel(r, a, b, m));
  VECTOR_TWIN(U16, "%r = pto.vselr %a, %b : V, V -> V", vselr(r, a, b));
  VECTOR_TWIN(Widths, "%r, %s = pto.vintlv %a, %b : V, V -> V, V", vintlv(r, s, a, b));
  VECTOR_TWIN(Widths, "%r, %s = pto.vdintlv %a, %b : V, V -> V, V", vdintlv(r, s, a, b));
  VECTOR_TWIN(Widths, "%r = aiv.vsqz_unrecorded %a, %m : V, M -> V", vsqz(r, a, m, MODE_NO_STORED));
  VECTOR_TWIN(Integers, "%r = pto.vusqz %c, %m : V, M -> V", vusqz(r, m));
  VECTOR_TWIN(U32, R"(%r = pto.vpack %a, "HIGHER" : V -> V_ui16)", vpack(typed<uint16_t>(r), a, HIGHER));
  VECTOR_TWIN(U16, "%r = pto.vzunpack %a, #1:index : V -> V_ui32", vunpack(typed<uint32_t>(r), a, HIGHER));
  VECTOR_TWIN(Each<int8_t>, "%r = pto.vsunpack %a, #0:index : V -> V_i16",
              vunpack(typed<int16_t>(r), a, LOWER));
}

#define PATTERN(Types, name, pattern) \
  VECTOR_TWIN(Types, "%p = pto." #name " \"" #pattern "\" : M", p = name(pattern))
#define LEADING(Types, name)                                                                                \
  VECTOR_TWIN(Types,                                                                                        \
              "%t, %k = pto." #name " #300:i32 : i32 -> M, i32\n%p, %l = pto." #name " %k : i32 -> M, i32", \
              uint32_t count = 300;                                                                         \
              name(count, POST_UPDATE); p = name(count, POST_UPDATE))
#define SHUFFLE(Types, name) \
  VECTOR_TWIN(Types, "%p, %q = pto." #name " %m, %n : M, M -> M, M", name(p, q, m, n))
#define LOGIC(name)                                                                                \
  VECTOR_TWIN(U8, "%t = pto.pset_b8 \"PAT_M3\" : M\n%p = pto." #name " %m, %n, %t : M, M, M -> M", \
              name(p, m, n, pset_b8(PAT_M3)))

TEST(VectorBuiltins, Masks) {
  PATTERN(U8, pset_b8, PAT_VL128);
  PATTERN(U16, pset_b16, PAT_Q);
  PATTERN(U32, pset_b32, PAT_M4);
  PATTERN(U8, pge_b8, PAT_H);
  PATTERN(U16, pge_b16, PAT_VL3);
  PATTERN(U32, pge_b32, PAT_ALLF);
  LEADING(U8, plt_b8);
  LEADING(U16, plt_b16);
  LEADING(U32, plt_b32);
  SHUFFLE(U8, pintlv_b8);
  SHUFFLE(U16, pintlv_b16);
  SHUFFLE(U32, pintlv_b32);
  SHUFFLE(U8, pdintlv_b8);
  SHUFFLE(U16, pdintlv_b16);
  SHUFFLE(U32, pdintlv_b32);
  LOGIC(pand);
  LOGIC(por);
  LOGIC(pxor);
  LOGIC(psel);
  VECTOR_TWIN(U8, "%p = pto.pnot %m, %n : M, M -> M", pnot(p, m, n));
  VECTOR_TWIN(U8, "%p = aiv.pmov %m : M -> M", pmov(p, m));
  VECTOR_TWIN(U16, R"(%p = pto.ppack %m, "HIGHER" : M -> M_8)", ppack(p, m, HIGHER));
  VECTOR_TWIN(U8, R"(%p = pto.punpack %m, "HIGHER" : M -> M_16)", punpack(p, m, HIGHER));
  VECTOR_TWIN(U16, "%p = aiv.movvp %a, #5 : V, i64 -> M", movvp(p, a, 5));
  VECTOR_TWIN(U16, "%p = aiv.get_mask_spr : M", p = movp_b16());
  VECTOR_TWIN(U32, "%p = aiv.get_mask_spr : M", p = movp_b32());
}

#define LOAD(Types, dist, token) \
  VECTOR_TWIN(Types, "%r = pto.vlds %u[#64:index] {dist = \"" token "\"} : P -> V", vlds(r, u, 64, dist))
#define STORE(Types, dist, token)                                                       \
  VECTOR_TWIN(Types, "pto.vsts %a, %u[#64:index], %m {dist = \"" token "\"} : V, P, M", \
              vsts(a, u, 64, dist, m))

TEST(VectorBuiltins, EveryDistributionOfALoad) {
  LOAD(Widths, NORM, "NORM");
  LOAD(U8, BRC_B8, "BRC_B8");
  LOAD(U16, BRC_B16, "BRC_B16");
  LOAD(U32, BRC_B32, "BRC_B32");
  LOAD(U8, US_B8, "US_B8");
  LOAD(U16, US_B16, "US_B16");
  LOAD(U8, DS_B8, "DS_B8");
  LOAD(U16, DS_B16, "DS_B16");
  LOAD(U8, UNPK_B8, "UNPK_B8");
  LOAD(U16, UNPK_B16, "UNPK_B16");
  LOAD(U32, UNPK_B32, "UNPK_B32");
  LOAD(U8, UNPK4_B8, "UNPK4");
  LOAD(U16, BLK, "BRC_BLK");
  LOAD(U16, E2B_B16, "E2B_B16");
  LOAD(U32, E2B_B32, "E2B_B32");
  LOAD(U8, SPLT4CHN_B8, "SPLT4CHN");
  LOAD(U8, SPLT2CHN_B8, "SPLT2CHN_B8");
  LOAD(U16, SPLT2CHN_B16, "SPLT2CHN_B16");
  VECTOR_TWIN(U16, R"(%r, %s = pto.vldsx2 %u[#64], "DINTLV_B16" : P, i64 -> V, V)",
              vlds(r, s, u, 64, DINTLV_B16));
  VECTOR_TWIN(U32, R"(%r, %s = pto.vldsx2 %u[#64], "BDINTLV" : P, i64 -> V, V)", vlds(r, s, u, 64, BDINTLV));
  VECTOR_TWIN(U32, R"(%p = pto.plds %u[#64], "US" : P, i64 -> M)", plds(p, u, 64, US));
}

TEST(VectorBuiltins, EveryDistributionOfAStore) {
  STORE(U8, NORM_B8, "NORM_B8");
  STORE(U16, NORM_B16, "NORM_B16");
  STORE(U32, NORM_B32, "NORM_B32");
  STORE(U8, ONEPT_B8, "1PT_B8");
  STORE(U16, ONEPT_B16, "1PT_B16");
  STORE(U32, ONEPT_B32, "1PT_B32");
  STORE(U16, PK_B16, "PK_B16");
  STORE(U32, PK_B32, "PK_B32");
  STORE(U32, PK_B64, "PK_B64");
  STORE(U32, PK4_B32, "PK4_B32");
  STORE(U8, MRG4CHN_B8, "MRG4CHN_B8");
  STORE(U8, MRG2CHN_B8, "MRG2CHN_B8");
  STORE(U16, MRG2CHN_B16, "MRG2CHN_B16");
  VECTOR_TWIN(U32, R"(pto.vstsx2 %a, %b, %u[#64], "INTLV_B32", %m : V, V, P, i64, M)",
              vsts(a, b, u, 64, INTLV_B32, m));
  VECTOR_TWIN(U8, R"(pto.psts %m, %u[#64], "PK" : M, P, i64)", psts(m, u, 64, PK));
}

TEST(VectorBuiltins, PostUpdatesAndAddressRegisters) {
  VECTOR_TWIN(Widths, "%r = pto.vlds %u[#0:index] : P -> V\npto.vsts %a, %u[#64:index], %m : V, P, M",
              vlds(r, u, 64, NORM, POST_UPDATE);
              vsts(a, u, 0, NORM, m, POST_UPDATE));
  // An address register counts the trips of the loop around it.
  const auto in_last_trip = [](auto access) {
    uint16_t trip = 0;
    for (native::Loop loop; loop.trip(trip < 3); ++trip) access();
  };
  VECTOR_TWIN(U8, "%r = pto.vlds %u[#128:index] : P -> V",
              in_last_trip([&, &r = r, &u = u] { vld(r, u, vag_b8(64), NORM); }));
  VECTOR_TWIN(U16, R"(%p = pto.plds %u[#128], "NORM" : P, i64 -> M)",
              in_last_trip([&, &p = p, &u = u] { pld(p, u, vag_b8(64), NORM); }));
  VECTOR_TWIN(U16, "pto.vsts %a, %u[#0:index], %m : V, P, M",
              in_last_trip([&, &a = a, &u = u, &m = m] { vst(a, u, vag_b16(0), NORM, m); }));
  VECTOR_TWIN(U32, R"(pto.psts %m, %u[#0], "NORM" : M, P, i64)",
              in_last_trip([&, &m = m, &u = u] { pst(m, u, vag_b32(0), NORM); }));
}

TEST(VectorBuiltins, BlocksAndIndices) {
  VECTOR_TWIN(Widths, "%r = pto.vsldb %u, #3, #2, %m : P, i64, i64, M -> V", vsldb(r, u, 3U << 16U | 2U, m));
  VECTOR_TWIN(Widths, "pto.vsstb %a, %u, #3, #2, %m : V, P, i64, i64, M", vsstb(a, u, 3U << 16U | 2U, m));
  const std::string spread = "%t = pto.vshls %i, #2:i16, %m : V_index, i16, M -> V_index\n";
  VECTOR_TWIN(Floats, spread + "%r = pto.vgather2 %u, %t, %m : P, V_index, M -> V", vshls(i, i, 2, m);
              vgather2(r, u, i, m));
  VECTOR_TWIN(U32, spread + "%r = pto.vgather2_bc %u, %t, %m : P, V, M -> V", vshls(i, i, 2, m);
              vgather2_bc(r, u, i, m));
  VECTOR_TWIN(Floats, spread + "pto.vscatter %a, %u, %t, %m : V, P, V_index, M", vshls(i, i, 2, m);
              vscatter(a, u, i, m));
  VECTOR_TWIN(U32,
              "%t = pto.vshls %i, #6:i16, %m : V, i16, M -> V\n%r = pto.vgatherb %u, %t, %m : P, V, M -> V",
              vshls(i, i, 6, m);
              vgatherb(r, u, i, m));
  VECTOR_TWIN(U8, R"(pto.mem_bar "VLD_VST")", mem_bar(VLD_VST));
}

TEST(VectorBuiltins, UnalignedStreams) {
  const std::string odd = "%o = pto.addptr %u, #3:index : P -> P\n";
  const std::string load = odd + "%t = pto.vldas %o : P -> A\n%r, %k = pto.vldus %o, %t : P, A -> V, A";
  VECTOR_TWIN(Widths, load, vector_align t; vldas(t, u + 3); vldus(r, t, u + 3));
  VECTOR_TWIN(U16, load, vector_align t; vector_address at{6}; vlda(t, u, at); vldu(r, t, at, u, 256));
  const std::string begun = odd + "%t = pto.init_align : A\n";
  const auto store = [&](const std::string& count) {
    return begun + "%k, %e = pto.vstus %t, " + count +
           ", %a, %o : A, i64, V, P -> A, P\npto.vstas %k, %e, #0 : A, P, i64";
  };
  VECTOR_TWIN(Widths, store("#41"), vector_align t; u += 3; vstus(t, 41, a, u, POST_UPDATE); vstas(t, u, 0));
  VECTOR_TWIN(U16, store("#128"), vector_align t; vector_address at{6}; vstu(t, at, a, u, POST_UPDATE);
              vsta(t, u, at));
  VECTOR_TWIN(U32,
              "%t = pto.init_align : A\n%k, %e = pto.pstu %t, %m, %u : A, M, P -> A, P\npto.vstas %k, %e, #0 "
              ": A, P, i64",
              vector_align t;
              pstu(t, m, u); vstas(t, u, 0));
  VECTOR_TWIN(U32, begun + R"(pto.sprclr "AR"
%z = pto.vsqz %a, %m : V, M -> V
%k = pto.vstur %t, %z, %o, "POST_UPDATE" : A, V, P -> A
pto.vstar %k, %o : A, P
pto.sprsts "AR", %w[#0] : P, i64)",
              vector_align t;
              sprclr(SPR_AR); vsqz(r, a, m, MODE_STORED); vstur(t, r, u + 3, POST_UPDATE); vstar(t, u + 3);
              sprsts(SPR_AR, w, 0));
}

}  // namespace
}  // namespace aivsim::testing
