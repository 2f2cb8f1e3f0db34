// Copies by bursts between global memory and UB, and within UB, and the table of all copies.
#include "isa/ops/memory/dma.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "isa/numerics/saturate.h"
#include "isa/ops/vector/lanewise.h"

namespace aivsim {
namespace {

constexpr uint64_t kMaxBurstBytes = uint64_t{1} << 21U;

struct Copy {
  Space from = Space::kUb;
  Space to = Space::kUb;
  uint64_t bytes = 0;
  std::vector<DmaLoop> loops{};  ///< Innermost first; the first is the bursts.
  bool bypass_l2 = false;
  bool padded = false;
  uint64_t pad_value = 0;
  uint64_t pad_left = 0;  ///< In elements.
  uint64_t pad_right = 0;
  bool compact = false;  ///< In UB each burst follows the last with no gap, so the bursts are one row.

  /// The hardware tells from the stride. With whole blocks it makes no difference.
  bool is_compact() const {
    const uint64_t ub_stride = to == Space::kUb ? loops.front().dest_stride : loops.front().source_stride;
    return compact || (loops.front().count > 1 && ub_stride == bytes && bytes % kBlockBytes != 0 &&
                       pad_left == 0 && pad_right == 0);
  }
};

template <class L>
void combine_row(uint8_t* to, const uint8_t* from, size_t bytes, unsigned op) {
  using Stored = typename L::Stored;
  for (size_t at = 0; at < bytes; at += sizeof(Stored)) {
    const auto a = L::load(load_as<Stored>(to + at));
    const auto b = L::load(load_as<Stored>(from + at));
    const auto extreme = op == 1 ? lane::maximum(a, b) : lane::minimum(a, b);
    store_as(to + at, L::store(op == 0 ? static_cast<typename L::Value>(a + b) : extreme));
  }
}

void accumulate_row(Ctrl ctrl, uint8_t* to, const uint8_t* from, const Span& dest) {
  using D = DType;
  constexpr std::array<D, 6> kTypes{D::kF32, D::kF16, D::kI16, D::kI32, D::kI8, D::kBF16};
  require_at_most(ctrl.atomic_type(), kTypes.size(), "the atomic type in CTRL");
  require_at_most(ctrl.atomic_op(), 2, "the atomic operation in CTRL");
  const DType type = kTypes[ctrl.atomic_type() - 1];
  if ((dest.address | dest.bytes | (dest.rows > 1 ? dest.stride : 0)) % bytes_of(type) != 0) {
    throw KernelFault(kinds::kMisaligned, "an atomic copy must move whole, aligned {} elements",
                      name_of(type));
  }
  visit_lane<sets::kFloats | set_of(D::kI8, D::kI16, D::kI32)>(
      type, [&]<class L>(L) { combine_row<L>(to, from, dest.bytes, ctrl.atomic_op()); });
  if (type != D::kF16 || !ctrl.floats_saturate()) return;
  for (size_t at = 0; at < dest.bytes; at += 2) store_as(to + at, saturated_f16(load_as<uint16_t>(to + at)));
}

void fill_margin(const Context& x, const Copy& copy, uint8_t* row, size_t begin, size_t end) {
  const uint64_t value = x.shadow ? 0 : copy.pad_value;
  for (size_t at = begin; at < end; ++at)
    row[at] = copy.padded ? static_cast<uint8_t>(value >> (at % x.form().scale * 8)) : kPoison;
}

/// Lays out the rows of a copy into UB: left padding, data, right padding, and the rest of the last block.
void fill_rows(const Context& x, const Copy& copy, const Span& source, Span dest) {
  const size_t element = x.form().scale;
  const size_t left = copy.pad_left * element;
  const auto row_bytes =
      static_cast<uint32_t>(round_up(left + copy.bytes + copy.pad_right * element, kBlockBytes));
  const uint8_t* from = x.touch(source);
  Span whole = dest;
  whole.bytes = row_bytes;
  whole.dirtied = !copy.padded;
  whole.repeats_first = !copy.padded && left == 0 && copy.pad_right == 0;
  // Without a pad value the margins are only filler, so the data gets a span of its own.
  if (copy.padded || row_bytes != copy.bytes) x.touch(whole);
  dest.address += left;
  uint8_t* to = (copy.padded ? x.ub + dest.address : x.touch(dest)) - left;
  for (size_t row = 0; row < dest.rows; ++row, to += dest.stride, from += source.stride) {
    fill_margin(x, copy, to, 0, left);
    std::memcpy(to + left, from, copy.bytes);
    fill_margin(x, copy, to, left + copy.bytes, row_bytes);
    for (size_t at = copy.bytes; whole.repeats_first && at < row_bytes; ++at) to[at] = to[at % element];
  }
}

void fill_compact_row(const Context& x, const Copy& copy, const Span& source, uint64_t address) {
  const uint64_t bytes = copy.bytes * source.rows;
  require_at_most(bytes, kMaxBurstBytes, "the length of all bursts");
  const uint8_t* from = x.touch(source);
  Span row{.address = address, .bytes = static_cast<uint32_t>(round_up(bytes, kBlockBytes)), .write = true};
  row.dirtied = !copy.padded;
  uint8_t* to = x.touch(row);
  if (!copy.padded) x.write(address, bytes, 1);
  for (size_t burst = 0; burst < source.rows; ++burst)
    std::memcpy(to + burst * copy.bytes, from + burst * source.stride, copy.bytes);
  fill_margin(x, copy, to, bytes, row.bytes);
}

void copy_bursts(const Context& x, const Copy& copy, uint64_t from_address, uint64_t to_address) {
  const DmaLoop& bursts = copy.loops.front();
  const Ctrl ctrl = x.specials->ctrl;
  const auto rows = static_cast<uint32_t>(bursts.count);
  const auto bytes = static_cast<uint32_t>(copy.bytes);
  const Span source{from_address, bursts.source_stride, bytes, rows, copy.from, false, false, copy.bypass_l2};
  const Span dest{to_address,
                  bursts.dest_stride,
                  bytes,
                  rows,
                  copy.to,
                  true,
                  copy.to == Space::kGm && ctrl.atomic_type() != 0,
                  copy.bypass_l2};
  for (const Span& span : {source, dest}) {
    if (span.space != Space::kUb) continue;
    x.require_aligned(span.address, kBlockBytes);
    if (rows > 1 && !copy.is_compact()) x.require_aligned(span.stride, kBlockBytes, "the UB row stride");
  }
  if (copy.from == Space::kGm && copy.is_compact()) return fill_compact_row(x, copy, source, to_address);
  if (copy.from == Space::kGm) return fill_rows(x, copy, source, dest);
  const uint8_t* from = x.touch(source);
  if (copy.to == Space::kGm && !dest.atomic && x.environment->copy_out(dest, from, source.stride))
    return x.spans->push_back(dest);
  uint8_t* to = x.touch(dest);
  for (size_t row = 0; row < rows; ++row) {
    if (dest.atomic) {
      accumulate_row(ctrl, to + row * dest.stride, from + row * source.stride, dest);
    } else {
      std::memmove(to + row * dest.stride, from + row * source.stride, bytes);
    }
  }
}

void run(const Context& x, const Copy& copy) {
  require_at_most(copy.bytes, kMaxBurstBytes, "the burst length");
  require_at_most(copy.pad_left, UINT8_MAX, "the left padding");
  require_at_most(copy.pad_right, UINT8_MAX, "the right padding");
  uint64_t rows = 1;
  for (const DmaLoop& loop : copy.loops) {
    require_at_most(loop.count, kMaxRows, "a repeat count");
    rows *= loop.count;
    require_at_most(rows, kMaxRows, "the number of bursts");
    if (loop.count <= 1) continue;
    require_at_most(loop.source_stride, kMaxStride, "a source stride");
    require_at_most(loop.dest_stride, kMaxStride, "a destination stride");
  }
  if (rows == 0 || copy.bytes == 0) return;
  for (uint64_t group = 0; group < rows / copy.loops.front().count; ++group) {
    uint64_t from = x.s(0);
    uint64_t to = x.s(1);
    uint64_t rest = group;
    for (auto loop = copy.loops.begin() + 1; loop != copy.loops.end(); rest /= loop->count, ++loop) {
      from += rest % loop->count * loop->source_stride;
      to += rest % loop->count * loop->dest_stride;
    }
    copy_bursts(x, copy, from, to);
  }
}

template <Space From, Space To>
void grouped_copy(Context& x) {
  Copy copy{From, To};
  for (size_t i = 2; i < x.operand_count(); ++i) {
    const std::string_view name = x.form().info->syntax.operands[x.form().slots[i]].name;
    if (name == "count") copy.loops.push_back({x.s(i), x.s(i + 1), x.s(i + 2)});
    if (name == "bytes") copy.bytes = x.s(i);
    if (name == "l2") copy.bypass_l2 = x.s(i) >= kFirstL2Bypass;
    if (name == "value") std::tie(copy.padded, copy.pad_value) = std::pair(true, x.s(i));
    if (name == "left") copy.pad_left = x.s(i);
    if (name == "right") copy.pad_right = x.s(i);
  }
  run(x, copy);
}

void copy_within_ub(const Context& x, uint64_t blocks, uint64_t count, size_t gaps) {
  for (const uint64_t field : {blocks, x.s(gaps), x.s(gaps + 1)})
    require_at_most(field, UINT16_MAX, "a length or gap in blocks");
  run(x, {.bytes = blocks * kBlockBytes,
          .loops = {{count, (blocks + x.s(gaps)) * kBlockBytes, (blocks + x.s(gaps + 1)) * kBlockBytes}}});
}

void older_copy_in(Context& x) {
  const auto& loops = x.specials->copy_in_loops;
  run(x, {Space::kGm,
          Space::kUb,
          x.s(4),
          {{x.s(3), x.s(9), x.s(10)}, loops[0], loops[1]},
          x.s(8) >= kFirstL2Bypass,
          x.s(7) != 0,
          x.specials->pad_value,
          x.s(5),
          x.s(6)});
}

void older_copy_out(Context& x) {
  const auto& loops = x.specials->copy_out_loops;
  run(x, {Space::kUb,
          Space::kGm,
          x.s(4),
          {{x.s(3), x.s(7), x.s(6)}, loops[0], loops[1]},
          x.s(5) >= kFirstL2Bypass});
}

void compact_copy_in(Context& x) {
  const auto& loops = x.specials->copy_in_loops;
  run(x, {.from = Space::kGm,
          .bytes = x.s(3),
          .loops = {{x.s(2), x.s(6), x.s(3)}, loops[0], loops[1]},
          .bypass_l2 = x.s(5) >= kFirstL2Bypass,
          .padded = x.s(4) != 0,
          .pad_value = x.specials->pad_value,
          .compact = true});
}

void compact_copy_out(Context& x) {
  const auto& loops = x.specials->copy_out_loops;
  run(x, {.to = Space::kGm,
          .bytes = x.s(3),
          .loops = {{x.s(2), x.s(3), x.s(5)}, loops[0], loops[1]},
          .bypass_l2 = x.s(4) >= kFirstL2Bypass,
          .compact = true});
}

template <auto Loops, size_t Level>
void set_strides(Context& x) {
  (x.specials->*Loops)[Level].source_stride = x.s(0);
  (x.specials->*Loops)[Level].dest_stride = x.s(1);
}

template <auto Loops>
void add_loop_registers(OpList& ops, const std::string& direction) {
  const auto add = [&](const char* stem, const char* syntax, ExecFn exec, std::string_view summary) {
    ops.push_back({.name = stem + direction,
                   .syntax = syntax,
                   .role = Role::kControl,
                   .summary = summary,
                   .exec = exec,
                   .writes = state::kCopySetup});
  };
  add(
      "pto.set_loop_size_", "%inner:I, %outer:I",
      [](Context& x) {
        for (size_t level = 0; level < 2; ++level) (x.specials->*Loops)[level].count = x.s(level);
      },
      "Counts of loops 1 and 2 around later copy_* operations; mte_* ignore them");
  add("pto.set_loop1_stride_", "%source:I, %dest:I", set_strides<Loops, 0>, "Byte strides of loop 1");
  add("pto.set_loop2_stride_", "%source:I, %dest:I", set_strides<Loops, 1>, "Byte strides of loop 2");
}

OpInfo transfer(Pipe pipe, const char* name, std::string syntax, ExecFn exec, std::string_view summary) {
  const bool in_ub = pipe == Pipe::kVector;
  return {.name = name,
          .syntax = std::move(syntax),
          .role = Role::kTransfer,
          .timing = in_ub ? "ub_copy" : "",
          .flow = in_ub ? Flow::kMove : Flow::kBySpans,
          .summary = summary,
          .exec = exec,
          .reads = pipe == Pipe::kMte3 ? state::kAtomicMode : StateSet{},
          .pipe = pipe};
}

}  // namespace

OpList dma_ops() {
  const std::string bursts = " nburst(%count:I, %src_stride:I, %dst_stride:I)";
  const std::string loops = " loop(%count:I, %src_stride:I, %dst_stride:I)*";
  OpList ops{
      transfer(
          Pipe::kMte2, "pto.mte_gm_ub",
          "%source:G, %dest:P, %l2:I, %bytes:I" + bursts + loops + " pad(%value:X, %left:I?, %right:I?)?",
          grouped_copy<Space::kGm, Space::kUb>,
          "GM to UB. Strides are bytes from start to start; padding counts elements and runs to a "
          "block's end; a UB stride equal to the length leaves no gaps; l2 of 4 or more bypasses L2"),
      transfer(Pipe::kMte3, "pto.mte_ub_gm",
               "%source:P, %dest:G, %bytes:I" + bursts + " l2_cache_ctl(%l2:I)?" + loops,
               grouped_copy<Space::kUb, Space::kGm>, "UB to GM; atomic if CTRL says so"),
      transfer(
          Pipe::kVector, "pto.mte_ub_ub",
          "%source:P, %dest:P, %blocks:I nburst(%count:I, %src_gap:I, %dst_gap:I)",
          [](Context& x) { copy_within_ub(x, x.s(2), x.s(3), 4); },
          "UB to UB on the vector pipe, in 32-byte blocks"),
      reading(state::kCopySetup,
              transfer(Pipe::kMte2, "pto.copy_gm_to_ubuf",
                       "%source:G, %dest:P, %sid:I, %count:I, %bytes:I, %left:I, %right:I, %pad:I, %l2:I, "
                       "%src_stride:I, %dst_stride:I",
                       older_copy_in, "The older form of mte_gm_ub")),
      reading(state::kCopySetup,
              transfer(Pipe::kMte3, "pto.copy_ubuf_to_gm",
                       "%source:P, %dest:G, %sid:I, %count:I, %bytes:I, %l2:I, %dst_stride:I, %src_stride:I",
                       older_copy_out, "The older form of mte_ub_gm")),
      transfer(
          Pipe::kVector, "pto.copy_ubuf_to_ubuf",
          "%source:P, %dest:P, %sid:I, %count:I, %blocks:I, %src_gap:I, %dst_gap:I",
          [](Context& x) { copy_within_ub(x, x.s(4), x.s(3), 5); }, "The older form of mte_ub_ub"),
      reading(
          state::kCopySetup,
          transfer(Pipe::kMte2, "aiv.copy_in_compact",
                   "%source:G, %dest:P, %count:I, %bytes:I, %pad:I, %l2:I, %src_stride:I", compact_copy_in,
                   "As copy_gm_to_ubuf, with no gaps in UB; only the last burst is padded")),
      reading(state::kCopySetup, transfer(Pipe::kMte3, "aiv.copy_out_compact",
                                          "%source:P, %dest:G, %count:I, %bytes:I, %l2:I, %dst_stride:I",
                                          compact_copy_out, "As copy_ubuf_to_gm, with no gaps in UB")),
      transfer(Pipe::kMte2, "aiv.nddma",
               "%source:G, %dest:P, %l2:I loop(%count:I, %src_stride:I, %dst_stride:I, %left:I, %right:I)* "
               "pad(%value:X)?",
               copy_elements,
               "GM to UB by elements, in up to 5 loops, the innermost first; padding without a value repeats "
               "the nearest element"),
      {.name = "pto.set_mov_pad_val",
       .syntax = "%value:X",
       .role = Role::kControl,
       .summary = "The pad value of copy_gm_to_ubuf",
       .exec = [](Context& x) { x.specials->pad_value = x.s(0); },
       .writes = state::kCopySetup},
  };
  add_loop_registers<&ScalarSpecials::copy_in_loops>(ops, "outtoub");
  add_loop_registers<&ScalarSpecials::copy_out_loops>(ops, "ubtoout");
  return ops;
}

}  // namespace aivsim
