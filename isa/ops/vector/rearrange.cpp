// Instructions that fill a register or move lanes without changing them.
#include "isa/numerics/convert.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

constexpr AttrSpec kHalfAttr{"part", "LOWER HIGHER"};

void broadcast(Context& x) { x.out_v().fill(x.lane_value(0), x.width()); }

void duplicate(Context& x) {
  const bool scalar = x.inst->in[0].file == RegFile::kScalar;
  x.out_v().fill(scalar ? x.lane_value(0) : x.v(0).lane(x.attr(0) == 0 ? 0 : x.lanes() - 1, x.width()),
                 x.width());
  zero_inactive(x.out_v(), x.mask(1), x.width());
}

std::string check_duplicate(const Form& form, const Signature& types) {
  const Type& input = types.operands[0];
  const bool same_kind =
      input.element == form.type || (!is_float(input.element) && (!is_float(form.type) || form.width == 1));
  const bool fits = input.is(TypeKind::kVector) ? input.element == form.type : input.is_number() && same_kind;
  return fits ? ""
              : fmt::format("%input must be a scalar or vector of {}, not {}", name_of(form.type),
                            to_string(input));
}

void count_up(Context& x) {
  const double base = is_float(x.type()) ? to_double(x.s(0), x.type()) : 0;
  for (size_t i = 0; i < x.lanes(); ++i) {
    const size_t step = x.attr(0) == 0 ? i : x.lanes() - 1 - i;
    x.out_v().set_lane(
        i, x.width(),
        is_float(x.type()) ? from_double(base + static_cast<double>(step), x.type()) : x.s(0) + step);
  }
}

void select(Context& x) {
  VReg out = x.v(1);
  merge_lanes(out, x.v(0), x.mask(2), x.width());
  x.out_v() = out;
}

void select_by_index(Context& x) {
  VReg out;
  for (size_t i = 0; i < x.lanes(); ++i) {
    out.set_lane(i, x.width(), x.v(0).lane(x.indices(1).lane(i, x.width()) & (x.lanes() - 1), x.width()));
  }
  x.out_v() = out;
}

/// Gives both halves, or the one that `part` names.
template <bool Interleave>
void zip(Context& x) {
  std::array<VReg, 2> out;
  VectorPair pair;
  if constexpr (Interleave) {
    interleave(pair.data(), x.v(0), x.v(1), x.width());
    for (size_t half = 0; half < 2; ++half)
      std::memcpy(out[half].data(), &pair[half * kVectorBytes], kVectorBytes);
  } else {
    for (size_t half = 0; half < 2; ++half)
      std::memcpy(&pair[half * kVectorBytes], x.v(half).data(), kVectorBytes);
    deinterleave(out[0], out[1], pair.data(), x.width());
  }
  x.out_v() = out[x.has_result(1) ? 0 : x.attr(0)];
  if (x.has_result(1)) x.out_v(1) = out[1];
}

void squeeze(Context& x) {
  VReg out{};
  size_t count = 0;
  for (size_t i = 0; i < x.lanes(); ++i) {
    if (x.mask(1).lane(i, x.width())) out.set_lane(count++, x.width(), x.v(0).lane(i, x.width()));
  }
  x.vector_specials->squeezed_bytes = count * x.width();
  x.out_v() = out;
}

void unsqueeze(Context& x) {
  size_t count = 0;
  for (size_t i = 0; i < x.lanes(); ++i) {
    x.out_v().set_lane(i, x.width(), x.shadow ? 0 : count);
    count += x.mask(1).lane(i, x.width()) ? 1 : 0;
  }
  x.vector_specials->squeezed_bytes = count * x.width();
}

void pack(Context& x) {
  VReg out{};
  const size_t narrow = x.width() / 2;
  copy_elements(out.data() + x.attr(0) * (kVectorBytes / 2), narrow, x.v(0).data(), x.width(), x.lanes(),
                narrow);
  x.out_v() = out;
}

template <bool Signed>
void unpack(Context& x) {
  if (x.s(1) > 1)
    throw KernelFault(kinds::kInvalidOperand, "the part must be 0 or 1, not {}",
                      static_cast<int64_t>(x.s(1)));
  const size_t count = x.lanes() / 2;
  const uint64_t sign = Signed ? uint64_t{1} << (8 * x.width() - 1) : 0;
  VReg out;
  for (size_t i = 0; i < count; ++i)
    out.set_lane(i, 2 * x.width(), (x.v(0).lane(x.s(1) * count + i, x.width()) ^ sign) - sign);
  x.out_v() = out;
}

/// The second type must be an integer of Times / Over the width of the first.
template <unsigned Times, unsigned Over>
std::string check_width(const Form& form, const Signature& /*types*/) {
  const unsigned bits = bits_of(form.type) * Times / Over;
  return !is_float(form.type2) && bits_of(form.type2) == bits
             ? ""
             : fmt::format("expected a vector of {}-bit integers, not of {}", bits, name_of(form.type2));
}

OpInfo move(const char* name, const char* syntax, std::string_view timing, ExecFn exec,
            std::string_view summary, std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kLanes,
          .attrs = std::move(attrs),
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .exec = exec};
}

OpInfo indexed_select(const char* name, std::string_view summary, Accuracy accuracy) {
  OpInfo op = move(name, "%input:V, %indices:W -> V", "vselr", select_by_index, summary);
  op.check = check_width<1, 1>;
  op.accuracy = accuracy;
  return op;
}

template <bool Signed>
OpInfo unpack_op(const char* name, std::string_view summary) {
  return {.name = name,
          .syntax = "%input:V, %part:i -> W",
          .types = sets::kInts & ~sets::kInt64,
          .timing = "vpack",
          .flow = Flow::kMove,
          .summary = summary,
          .exec = unpack<Signed>,
          .check = check_width<2, 1>};
}

}  // namespace

OpList rearrange_ops() {
  constexpr const char* kTwoResults = "%lhs:V, %rhs:V -> V, V";
  constexpr const char* kOneHalf = "%lhs:V, %rhs:V, @part -> V";
  return {
      move("pto.vbr", "%scalar:S -> V", "vbr", broadcast, "The scalar in every lane"),
      {.name = "pto.vdup",
       .syntax = "%input:Y, %mask:M -> V",
       .types = sets::kLanes,
       .attrs = {{"position", "LOWEST HIGHEST", 0}},
       .flow = Flow::kMove,
       .summary = "A scalar, or the lowest or highest lane of a vector, in every active lane",
       .exec = duplicate,
       .check = check_duplicate,
       .timing_of = [](const Form& form) -> std::string_view { return form.vector_source ? "vdup" : "vbr"; }},
      {.name = "pto.vci",
       .syntax = "%base:S -> V",
       .types = sets::kInts | sets::kHalfAndSingle,
       .attrs = {{"order", "ASC DESC", 0}},
       .timing = "vci",
       .summary = "base + i, or with DESC the same values in reverse",
       .exec = count_up},
      move(
          "pto.vmov", "%input:V -> V", "vmov", [](Context& x) { x.out_v() = x.v(0); }, "A copy"),
      move("pto.vsel", "%on:V, %off:V, %mask:M -> V", "vsel", select,
           "`on` in active lanes, `off` elsewhere"),
      move("aiv.vmov_merge", "%input:V, %old:V, %mask:M -> V", "vsel", select,
           "The merging move: a select, as the compiler emits it"),
      indexed_select("pto.vselr", "input[indices[i] modulo the lane count]", Accuracy::kExact),
      indexed_select("pto.vselrv2", "As vselr, whose type rules the compiler applies to it",
                     Accuracy::kInferred),
      move("pto.vintlv", kTwoResults, "vintlv", zip<true>,
           "lhs[0], rhs[0], lhs[1], rhs[1], ... across two results"),
      move("pto.vdintlv", kTwoResults, "vintlv", zip<false>,
           "The even and the odd lanes of lhs followed by rhs"),
      move("pto.vintlvv2", kOneHalf, "vintlv", zip<true>, "One result of vintlv", {kHalfAttr}),
      move("pto.vdintlvv2", kOneHalf, "vintlv", zip<false>, "One result of vdintlv", {kHalfAttr}),
      {.name = "pto.vsqz",
       .syntax = "%input:V, %mask:M -> V",
       .types = sets::kLanes,
       .timing = "vsqz",
       .flow = Flow::kMove,
       .summary = "The active lanes packed to the front; records their size for vstur",
       .exec = squeeze,
       .pinned = true},
      {.name = "pto.vusqz",
       .syntax = "%unused:V, %mask:M -> V",
       .types = sets::kInts & ~sets::kInt64,
       .timing = "vusqz",
       .flow = Flow::kMove,
       .summary = "Lane i is the number of active lanes below i",
       .exec = unsqueeze,
       .pinned = true},
      {.name = "pto.vpack",
       .syntax = "%input:V, @part -> W",
       .types = sets::kInts & ~sets::kInt8,
       .attrs = {kHalfAttr},
       .timing = "vpack",
       .flow = Flow::kMove,
       .summary = "The low half of each lane, in one half of the result",
       .exec = pack,
       .check = check_width<1, 2>},
      unpack_op<true>("pto.vsunpack", "Sign-extends the lanes of half 0 or 1"),
      unpack_op<false>("pto.vzunpack", "Zero-extends the lanes of half 0 or 1"),
  };
}

}  // namespace aivsim
