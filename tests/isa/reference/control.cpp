// References for pointers, special registers, synchronisation and control flow.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

void scalar_access(Case& c) {
  const bool in_gm = c.op.ends_with("_dev") || c.pick(2) == 0;
  const size_t base = c.width * c.below(100);
  const size_t offset = c.below(100);
  const std::string place =
      (in_gm ? c.gm_pointer(c.type, base) : c.ub_pointer(c.type, base)) + "[" + literal(offset) + "]";
  uint8_t* element = &(in_gm ? c.gm : c.ub)[base + offset * c.width];
  if (c.op.starts_with("pto.l")) {
    c.run(place, {number_of(c.type, unpack(Bytes(element, element + c.width), 8 * c.width)[0])});
    return;
  }
  const Number value = c.number(c.type);
  std::copy_n(pack({value.bits}, 8 * c.width).begin(), c.width, element);
  c.run(listed({value.name, place}));
}

void atomic_update(Case& c) {
  const std::string op =
      c.pick(is_float(c.type) ? "add sub max min exch cas" : "add sub max min exch cas and or xor inc dec");
  const size_t at = c.width * c.below(100);
  const uint64_t old = unpack(Bytes(&c.gm[at], &c.gm[at + c.width]), 8 * c.width)[0];
  const Number value = c.number(c.type, encode(static_cast<double>(c.below(100)), c.type));
  const Number expected = c.number(c.type, old ^ c.pick(2));
  const Real a = decode(old, c.type);
  const Real b = decode(value.bits, c.type);
  const std::map<std::string, uint64_t> results{{"add", encode(a + b, c.type)},
                                                {"sub", encode(a - b, c.type)},
                                                {"max", a < b ? value.bits : old},
                                                {"min", b < a ? value.bits : old},
                                                {"exch", value.bits},
                                                {"cas", old == expected.bits ? value.bits : old},
                                                {"and", old & value.bits},
                                                {"or", old | value.bits},
                                                {"xor", old ^ value.bits},
                                                {"inc", a < b ? old + 1 : 0},
                                                {"dec", a.zero() || b < a ? value.bits : old - 1}};
  std::copy_n(pack({results.at(op)}, 8 * c.width).begin(), c.width, &c.gm[at]);
  Names operands{in_quotes(op), c.gm_pointer(c.type, at), value.name};
  if (op == "cas") operands.push_back(expected.name);
  c.run(listed(operands), {number_of(c.type, old)});
}

void ctrl(Case& c) {
  c.emit("pto.get_ctrl", "", {number_of(D::kI64, 0x8)});
  const Number value = c.number(D::kI64, c.below(ones(64)));
  const size_t bit = c.below(64);
  c.emit("pto.sbitset0", listed({value.name, literal(bit)}),
         {number_of(D::kI64, value.bits & ~(uint64_t{1} << bit))});
  c.emit("pto.sbitset1", listed({value.name, literal(bit)}),
         {number_of(D::kI64, value.bits | uint64_t{1} << bit)});
  c.emit("pto.set_ctrl", value.name);
  c.emit("pto.get_ctrl", "", {number_of(D::kI64, value.bits)});
}

void copy_in(Case& c) {
  c.emit("pto.mte_gm_ub", "%gm, %ub, 0, 64 nburst(1, 0, 0)");
  std::copy_n(c.gm.begin(), 64, c.ub.begin());
}

/// Should carry what copy_in() brought, wherever in the text that stands.
void copy_out(Case& c) {
  c.emit("pto.mte_ub_gm", "%ub, " + c.gm_pointer(D::kU8, 1024) + ", 64 nburst(1, 0, 0)");
  std::copy_n(c.gm.begin(), 64, &c.gm[1024]);
}

/// The copy out comes first in the text, so only the flag can make it see the new data.
void flag(Case& c) {
  const std::string suffix = c.op.ends_with("_dyn") ? "_dyn" : "";
  const std::string id = literal(c.pick(8));
  const std::string which =
      fmt::format(R"(["PIPE_MTE2", "PIPE_MTE3", {}])", suffix.empty() ? in_quotes("EVENT_ID" + id) : id);
  c.emit("pto.wait_flag" + suffix, which);
  copy_out(c);
  copy_in(c);
  c.emit("pto.set_flag" + suffix, which);
}

/// A flag holds the copy in back, so only the buffer can keep the copy out behind it.
void buffer(Case& c) {
  const std::string id = literal(c.below(32));
  c.emit("pto.wait_flag", R"(["PIPE_S", "PIPE_MTE2", "EVENT_ID0"])");
  for (const std::string pipe : {"PIPE_MTE2", "PIPE_MTE3"}) {
    c.emit("pto.get_buf", listed({in_quotes(pipe), id, "0"}));
    pipe == "PIPE_MTE2" ? copy_in(c) : copy_out(c);
    c.emit("pto.rls_buf", listed({in_quotes(pipe), id, "0"}));
  }
  c.emit("pto.set_flag", R"(["PIPE_S", "PIPE_MTE2", "EVENT_ID0"])");
}

/// Without the barrier, the checker would report a race between the copies.
void barrier(Case& c) {
  copy_in(c);
  if (c.op == "pto.barrier") c.run(in_quotes("PIPE_ALL"));
  if (c.op == "pto.fence.barrier_all") c.run("#pto.fence_scope<" + c.pick("gm all") + ">");
  if (c.op == "pto.syncall")
    c.run("() mode = #pto.sync_all_mode<hard>, core_type = #pto.sync_core_type<aiv_only>");
  if (c.op == "aiv.sync_all") c.run("");
  copy_out(c);
}

void memory_barrier(Case& c) {
  const Vector a = c.vector(c.type);
  c.emit("pto.vsts", listed({a.name, "%ub[0]", c.mask(c.type, ~Bits()).name}));
  std::copy_n(a.bytes().begin(), 256, c.ub.begin());
  c.run(in_quotes("VST_VLD"));
  c.run(in_quotes(
      c.pick("VV_ALL VLD_VST VST_VST VS_ALL VST_LD VLD_ST VST_ST SV_ALL ST_VLD LD_VST ST_VST SS_ALL "
             "ST_LD LD_ST ST_ST")));
  c.emit("pto.vlds", "%ub[0]", {vector_of(c.type, a.lanes)});
}

/// These must leave memory and later copies as they would have been.
void without_effect(Case& c) {
  if (c.op == "pto.dsb") c.run(in_quotes(c.pick("ALL DDR UB SEQ")));
  if (c.op == "aiv.declare_buffer") c.run(listed({literal(0), literal(c.ub.size())}));
  if (c.op == "pto.set_ffts") c.run(c.gm_pointer(D::kI64, 0));
  if (c.op == "pto.set_store_atomic_cfg") c.run(c.number(D::kI64, 1).name);
  if (c.op == "pto.cmo.cacheinvalid")
    c.run(c.pick(2) == 0 ? "all #pto.address_space<gm>" : "%gm single_cache_line");
  if (c.op == "pto.dcci") {
    const std::string extent = in_quotes(c.pick("SINGLE_CACHE_LINE ENTIRE_DATA_CACHE"));
    const std::string domain = c.pick("none ALL UB OUT ATOMIC");
    c.run("%gm " + extent + (domain == "none" ? "" : ", " + in_quotes("CACHELINE_" + domain)));
  }
  c.emit("pto.mte_ub_gm", "%ub, %gm, 64 nburst(1, 0, 0)");
  std::copy_n(c.ub.begin(), 64, c.gm.begin());
}

void print(Case& c) {
  const char* format = is_float(c.type) ? "%+.2f" : "%03d";
  c.run(fmt::format(R"(ins("x\3D{}\n", {} : {}))", format, c.number(c.type, encode(1, c.type)).name,
                    spelled(c.type)));
  c.message = is_float(c.type) ? "x=+1.00" : "x=001";
}

/// Fibonacci numbers, whose two carried values change places on every trip.
void counted_loop(Case& c) {
  const int first = static_cast<int>(c.below(9)) - 4;
  const int limit = c.pick(4) == 0 ? first - 1 : static_cast<int>(c.below(40));
  const int step = 1 + static_cast<int>(c.below(3));
  uint64_t a = 0;
  uint64_t b = 1;
  for (int i = first; i < limit; i += step) a = std::exchange(b, a + b + i);
  const auto number = [&](int value) { return c.number(c.type, value).name; };
  c.line(fmt::format(
      R"(%r:2 = scf.for %i = {1} to {2} step {3} iter_args(%a = {4}, %b = {5}) -> ({0}, {0}) : {0} {{
  %sum = arith.addi %a, %b : {0}
  %next = arith.addi %sum, %i : {0}
  scf.yield %b, %next : {0}, {0}
}})",
      spelled(c.type), number(first), number(limit), number(step), number(0), number(1)));
  c.expect("%r#0", number_of(c.type, a));
  c.expect("%r#1", number_of(c.type, b));
}

/// Counts the steps of the Collatz sequence.
void conditional_loop(Case& c) {
  const uint64_t start = 1 + c.pick(8);
  uint64_t steps = 0;
  for (uint64_t n = start; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps;
  c.line(fmt::format(R"(%r:2 = scf.while (%n = {}, %count = {}) : (i64, i64) -> (i64, i64) {{
  %more = arith.cmpi ne, %n, 1
  scf.condition(%more) %count, %n : i64, i64
}} do {{
^bb0(%count: i64, %n: i64):
  %odd = arith.trunci %n : i64 to i1
  %next = scf.if %odd -> (i64) {{
    %triple = arith.muli %n, 3
    %up = arith.addi %triple, 1
    scf.yield %up : i64
  }} else {{
    %down = arith.divui %n, 2
    scf.yield %down : i64
  }}
  %counted = arith.addi %count, 1
  scf.yield %next, %counted : i64, i64
}})",
                     c.number(D::kI64, start).name, c.number(D::kI64, 0).name));
  c.expect("%r#0", number_of(D::kI64, steps));
  c.expect("%r#1", number_of(D::kI64, 1));
}

/// A section holds a strict scope, which calls a function that has a scope of its own.
void scopes_and_calls(Case& c) {
  c.functions = R"(func.func private @fill(%to: !pto.ptr<ui8, ub>, %value: ui8) -> !pto.ptr<ui8, ub> {
  pto.vecscope {
    %all = pto.pset_b8 "PAT_ALL" : !pto.mask<b8>
    %v = pto.vbr %value : ui8 -> !pto.vreg<256xui8>
    pto.vsts %v, %to[0], %all
  }
  %next = pto.addptr %to, 256
  return %next : !pto.ptr<ui8, ub>
})";
  const Number a = c.number(D::kU8);
  const Number b = c.number(D::kU8);
  c.line(fmt::format(R"(pto.section.vector {{
  %second = func.call @fill(%ub, {}) : (!pto.ptr<ui8, ub>, ui8) -> !pto.ptr<ui8, ub>
  pto.strict_vecscope(%second, {}) {{
  ^bb0(%ub: !pto.ptr<ui8, ub>, %value: ui8):
    %third = call @fill(%ub, %value) : (!pto.ptr<ui8, ub>, ui8) -> !pto.ptr<ui8, ub>
  }} : (!pto.ptr<ui8, ub>, ui8) -> ()
}})",
                     a.name, b.name));
  std::fill_n(c.ub.begin(), 256, a.bits);
  std::fill_n(&c.ub[256], 256, b.bits);
}

/// Each trip of two nested loops stores one byte at its loop offset.
void loop_offsets(Case& c) {
  const auto number = [&](D type, int value) { return c.number(type, value).name; };
  c.line(fmt::format(R"(scf.for %row = {0} to {2} step {1} : i16 {{
  scf.for %column = {0} to {2} step {1} : i16 {{
    %at = pto.vag {3}, {4} : i32, i32 -> !pto.vaddr<b8>
    %v = pto.vbr %column : i16 -> !pto.vreg<256xui8>
    %all = pto.pset_b8 "PAT_ALL" : !pto.mask<b8>
    pto.vast %v, %ub[%at], %all {{dist = "1PT_B8"}}
  }}
}})",
                     number(D::kI16, 0), number(D::kI16, 1), number(D::kI16, 3), number(D::kI32, 5),
                     number(D::kI32, 100)));
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < 3; ++column) c.ub[100 * row + 5 * column] = column;
  }
}

}  // namespace

void add_control(References& all) {
  all.add("pto.castptr pto.addptr", sets::kLanes, [](Case& c) {
    const int64_t offset = static_cast<int64_t>(c.below(200)) - 100;
    c.emit("pto.addptr", listed({c.ub_pointer(c.type, 1024), literal(offset)}),
           {pointer_of(c.type, 1024 + offset * c.width)});
  });
  all.add("pto.load_scalar pto.store_scalar pto.ld_dev pto.st_dev", sets::kNumbers, scalar_access);
  all.add("aiv.atomic", sets::kNumbers, atomic_update);
  all.add("pto.get_block_idx pto.get_subblock_idx pto.get_block_num pto.get_subblock_num", kUntyped,
          [](Case& c) { c.run("", {number_of(D::kI64, c.op.ends_with("num") ? 1 : 0)}); });
  all.add("pto.get_ctrl pto.set_ctrl pto.sbitset0 pto.sbitset1", kUntyped, ctrl);
  all.add("pto.set_flag pto.wait_flag pto.set_flag_dyn pto.wait_flag_dyn", kUntyped, flag);
  all.add("pto.get_buf pto.rls_buf", kUntyped, buffer);
  all.add("pto.barrier pto.fence.barrier_all pto.syncall aiv.sync_all", kUntyped, barrier);
  all.add("pto.mem_bar", kUntyped, memory_barrier);
  all.add("pto.dcci pto.dsb pto.cmo.cacheinvalid pto.set_ffts pto.set_store_atomic_cfg aiv.declare_buffer",
          kUntyped, without_effect);
  all.add("pto.print", sets::kNumbers | set_of(D::kBool, D::kF64), print);
  all.add("pto.trap", kUntyped, [](Case& c) {
    c.run("");
    c.fault = "trap";
  });
  all.add("scf.for scf.yield", set_of(D::kI16, D::kI32, D::kI64), counted_loop);
  all.add("scf.while scf.condition scf.if", kUntyped, conditional_loop);
  all.add("pto.vecscope pto.strict_vecscope pto.section.vector func.call func.return", kUntyped,
          scopes_and_calls);
  all.add("pto.vag", kUntyped, loop_offsets);
}

}  // namespace aivsim::reference
