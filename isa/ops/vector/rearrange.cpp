// Instructions that fill a register or move lanes without changing them.
#include "isa/ops/vector/lanewise.h"
#include "isa/ops/vector/shuffle.h"

namespace aivsim {
namespace {

constexpr AttrSpec kHalfAttr{"part", "LOWER HIGHER"};

template <template <class> class Op>
Binding bind_by_width(const Form& form) {
  return visit_width(form.width, []<class T>(T) { return simd::dispatch<Op<T>::run>(); });
}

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

template <class L>
void count_up(Context& x) {
  using Value = typename L::Value;
  const Value base = L::load(static_cast<typename L::Stored>(x.s(0)));
  const int first = x.attr(0) == 0 ? 0 : kLanesOf<L> - 1;
  const int step = x.attr(0) == 0 ? 1 : -1;
  Values<L>::store(x.out_v(),
                   [&](size_t i) { return base + static_cast<Value>(first + step * static_cast<int>(i)); });
  if (std::is_same_v<L, F16Lane> && x.specials->ctrl.floats_saturate())
    saturate_halves(x.out_v(), F16Lane::kExponent);
}

void copy(Context& x) { assign(x.out_v(), x.v(0)); }

void select_by_mask(Context& x) { select_lanes(x.out_v(), x.v(0), x.v(1), x.mask(2), x.width()); }

template <class T>
struct SelectByIndex {
  static void run(Context& x) {
    const VReg& from = x.v(0);
    const VReg& indices = x.indices(1);
    set_each<T>(x.out_v(),
                [&](size_t i) { return from.get<T>(indices.get<T>(i) % (kVectorBytes / sizeof(T))); });
  }
};

/// Gives both halves, or the one that `part` names.
void give_halves(Context& x, const std::array<VReg, 2>& halves) {
  assign(x.out_v(), halves[x.has_result(1) ? 0 : x.attr(0)]);
  if (x.has_result(1)) assign(x.out_v(1), halves[1]);
}

template <class T>
struct Zip {
  static void run(Context& x) {
    std::array<VReg, 2> out;
    interleave<T>(out[0].data(), out[1].data(), x.v(0), x.v(1));
    give_halves(x, out);
  }
};

template <class T>
struct Unzip {
  static void run(Context& x) {
    std::array<VReg, 2> out;
    deinterleave<T>(out[0], out[1], x.v(0).data(), x.v(1).data());
    give_halves(x, out);
  }
};

/// Gives the size of the active lanes.
template <class T>
size_t pack_active(Context& x) {
  const VReg& from = x.v(0);
  VReg out;
  assign(out, kZeros);
  size_t count = 0;
  x.mask(1).for_each_lane(sizeof(T), [&](size_t at) { out.set(count++, load_as<T>(from.data() + at)); });
  assign(x.out_v(), out);
  return count * sizeof(T);
}

template <class T>
struct Squeeze {
  static void run(Context& x) { x.vector_specials->squeezed_bytes = pack_active<T>(x); }
};

template <class T>
struct SqueezeUnrecorded {
  static void run(Context& x) { pack_active<T>(x); }
};

template <class T>
struct Unsqueeze {
  static void run(Context& x) {
    VReg& out = x.out_v();
    size_t count = 0;
    size_t lane = 0;
    for (uint64_t word : x.mask(1).words) {
      for (size_t i = 0; i < 64 / sizeof(T); ++i, word >>= sizeof(T)) {
        out.set(lane++, static_cast<T>(count));
        count += word & 1U;
      }
    }
    if (x.shadow) assign(out, kZeros);
    x.vector_specials->squeezed_bytes = count * sizeof(T);
  }
};

template <class T>
struct Pack {
  static void run(Context& x) {
    VReg out;
    assign(out, kZeros);
    resize_elements<T, Unsigned<(sizeof(T) + 1) / 2>>(out.data() + x.attr(0) * (kVectorBytes / 2),
                                                      x.v(0).data(), kVectorBytes / sizeof(T));
    assign(x.out_v(), out);
  }
};

[[noreturn, gnu::noinline]] void refuse_part(int64_t part) {
  throw KernelFault(kinds::kInvalidOperand, "the part must be 0 or 1, not {}", part);
}

/// Extends as the signedness of T says.
template <class T>
struct Unpack {
  static void run(Context& x) {
    using Wide = Unsigned<std::min<size_t>(2 * sizeof(T), 8)>;
    if (x.s(1) > 1) refuse_part(static_cast<int64_t>(x.s(1)));
    VReg out;
    resize_elements<T, Wide>(out.data(), x.v(0).data() + x.s(1) * (kVectorBytes / 2),
                             kVectorBytes / sizeof(Wide));
    assign(x.out_v(), out);
  }
};

template <class T>
using SignedUnpack = Unpack<std::make_signed_t<T>>;

/// The second type must be an integer of Times / Over the width of the first.
template <unsigned Times, unsigned Over>
std::string check_width(const Form& form, const Signature& /*types*/) {
  const unsigned bits = bits_of(form.type) * Times / Over;
  return !is_float(form.type2) && bits_of(form.type2) == bits
             ? ""
             : fmt::format("expected a vector of {}-bit integers, not of {}", bits, name_of(form.type2));
}

OpInfo move(const char* name, const char* syntax, std::string_view timing, decltype(OpInfo::bind) bind,
            std::string_view summary, std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .types = sets::kLanes,
          .attrs = std::move(attrs),
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .bind = bind};
}

OpInfo indexed_select(const char* name, std::string_view summary, Accuracy accuracy) {
  OpInfo op = move(name, "%input:V, %indices:W -> V", "vselr", bind_by_width<SelectByIndex>, summary);
  op.check = check_width<1, 1>;
  op.accuracy = accuracy;
  return shuffling(Shuffle::kByIndices, op);
}

template <template <class> class Op>
OpInfo unpack_op(const char* name, std::string_view summary) {
  return {.name = name,
          .syntax = "%input:V, %part:i -> W",
          .types = sets::kInts & ~sets::kInt64,
          .timing = "vpack",
          .flow = Flow::kMove,
          .summary = summary,
          .bind = bind_by_width<Op>,
          .check = check_width<2, 1>,
          .shuffle = Shuffle::kUnpack};
}

}  // namespace

OpList rearrange_ops() {
  constexpr DTypeSet kCounted = sets::kInts | sets::kHalfAndSingle;
  constexpr const char* kTwoResults = "%lhs:V, %rhs:V -> V, V";
  constexpr const char* kOneHalf = "%lhs:V, %rhs:V, @part -> V";
  return {
      known_as(Algebra::kBroadcast,
               move("pto.vbr", "%scalar:S -> V", "vbr", simd::bind<broadcast>, "The scalar in every lane")),
      {.name = "pto.vdup",
       .syntax = "%input:Y, %mask:M -> V",
       .types = sets::kLanes,
       .attrs = {{"position", "LOWEST HIGHEST", 0}},
       .flow = Flow::kMove,
       .summary = "A scalar, or the lowest or highest lane of a vector, in every active lane",
       .bind = simd::bind<duplicate>,
       .check = check_duplicate,
       .timing_of = [](const Form& form) -> std::string_view {
         return form.vector_source ? "vdup" : "vdups";
       },
       .shuffle = Shuffle::kEndLane},
      {.name = "pto.vci",
       .syntax = "%base:S -> V",
       .types = kCounted,
       .attrs = {{"order", "ASC DESC", 0}},
       .timing = "vci",
       .summary = "base + i, or with DESC the same values in reverse",
       .bind =
           [](const Form& form) {
             return visit_lane<kCounted>(form.type, []<class L>(L) { return simd::dispatch<count_up<L>>(); });
           },
       .reads = state::kArithmeticMode},
      move("pto.vmov", "%input:V -> V", "vmov", simd::bind<copy>, "A copy"),
      move("pto.vsel", "%on:V, %off:V, %mask:M -> V", "vsel", simd::bind<select_by_mask>,
           "`on` in active lanes, `off` elsewhere"),
      move("aiv.vmov_merge", "%input:V, %old:V, %mask:M -> V", "vsel", simd::bind<select_by_mask>,
           "The merging move: a select, as the compiler emits it"),
      indexed_select("pto.vselr", "input[indices[i] modulo the lane count]", Accuracy::kExact),
      indexed_select("pto.vselrv2", "As vselr, whose type rules the compiler applies to it",
                     Accuracy::kInferred),
      shuffling(Shuffle::kInterleave, move("pto.vintlv", kTwoResults, "vintlv", bind_by_width<Zip>,
                                           "lhs[0], rhs[0], lhs[1], rhs[1], ... across two results")),
      shuffling(Shuffle::kDeinterleave, move("pto.vdintlv", kTwoResults, "vintlv", bind_by_width<Unzip>,
                                             "The even and the odd lanes of lhs followed by rhs")),
      move("pto.vintlvv2", kOneHalf, "vintlv", bind_by_width<Zip>, "One result of vintlv", {kHalfAttr}),
      move("pto.vdintlvv2", kOneHalf, "vintlv", bind_by_width<Unzip>, "One result of vdintlv", {kHalfAttr}),
      {.name = "pto.vsqz",
       .syntax = "%input:V, %mask:M -> V",
       .types = sets::kLanes,
       .timing = "vsqz",
       .flow = Flow::kMove,
       .summary = "The active lanes packed to the front; records their size for vstur",
       .bind = bind_by_width<Squeeze>,
       .pinned = true,
       .writes = state::kSqueezedBytes},
      move("aiv.vsqz_unrecorded", "%input:V, %mask:M -> V", "vsqz", bind_by_width<SqueezeUnrecorded>,
           "As vsqz, leaving the size for vstur as it was"),
      {.name = "pto.vusqz",
       .syntax = "%unused:V, %mask:M -> V",
       .types = sets::kInts & ~sets::kInt64,
       .timing = "vusqz",
       .flow = Flow::kMove,
       .summary = "Lane i is the number of active lanes below i",
       .bind = bind_by_width<Unsqueeze>,
       .pinned = true},
      {.name = "pto.vpack",
       .syntax = "%input:V, @part -> W",
       .types = sets::kInts & ~sets::kInt8,
       .attrs = {kHalfAttr},
       .timing = "vpack",
       .flow = Flow::kMove,
       .summary = "The low half of each lane, in one half of the result",
       .bind = bind_by_width<Pack>,
       .check = check_width<1, 2>,
       .shuffle = Shuffle::kPack},
      unpack_op<SignedUnpack>("pto.vsunpack", "Sign-extends the lanes of half 0 or 1"),
      unpack_op<Unpack>("pto.vzunpack", "Zero-extends the lanes of half 0 or 1"),
  };
}

}  // namespace aivsim
