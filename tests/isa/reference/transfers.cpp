// References for the instructions that work from memory to memory: DMA, sorting and transposition.
#include <algorithm>
#include <utility>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

struct Level {
  size_t count;
  size_t gm_stride;
  size_t ub_stride;
};

/// The bursts, then up to two loops; no two rows overlap.
std::vector<Level> random_levels(Case& c, size_t loops) {
  std::vector<Level> levels{{1 + c.below(3), 8 * (10 + c.below(8)), 32 * (5 + c.below(2))}};
  for (size_t i = 0; i < loops; ++i) {
    const Level inner = levels.back();
    levels.push_back(
        {2, inner.count * inner.gm_stride + 8 * c.below(4), inner.count * inner.ub_stride + 32 * c.below(2)});
  }
  return levels;
}

void for_each_row(std::vector<Level> levels, size_t gm, size_t ub,
                  const std::function<void(size_t, size_t)>& row) {
  if (levels.empty()) return row(gm, ub);
  const Level outer = levels.back();
  levels.pop_back();
  for (size_t i = 0; i < outer.count; ++i)
    for_each_row(levels, gm + i * outer.gm_stride, ub + i * outer.ub_stride, row);
}

std::string strides(const Level& level, bool inward) {
  return listed({literal(inward ? level.gm_stride : level.ub_stride),
                 literal(inward ? level.ub_stride : level.gm_stride)});
}

std::string group(const char* word, const Level& level, bool inward) {
  return std::string(" ") + word + "(" + literal(level.count) + ", " + strides(level, inward) + ")";
}

/// The older copies take their loops from these registers, which the grouped ones must ignore.
void set_loop_registers(Case& c, const std::vector<Level>& levels, bool inward) {
  const std::string direction = inward ? "outtoub" : "ubtoout";
  c.emit("pto.set_loop_size_" + direction, listed({literal(levels[1].count), literal(levels[2].count)}));
  c.emit("pto.set_loop1_stride_" + direction, strides(levels[1], inward));
  c.emit("pto.set_loop2_stride_" + direction, strides(levels[2], inward));
}

void transfer_in(Case& c) {
  const bool grouped = c.op == "pto.mte_gm_ub";
  const size_t padding = c.pick(3);
  const std::vector<Level> levels = random_levels(c, grouped ? c.pick(3) : 2);
  const size_t bytes = c.width * (1 + c.below(80 / c.width));
  const size_t left = padding == 2 ? c.below(4) : 0;
  const size_t right = padding == 2 ? c.below(4) : 0;
  const size_t gm = c.width * c.below(9);
  const Number value = c.number(c.type);
  for_each_row(levels, gm, 64, [&](size_t from, size_t to) {
    const size_t row = ((left + right) * c.width + bytes + 31) / 32 * 32;
    for (size_t at = 0; at < row; at += c.width) {
      std::copy_n(&c.gm[from], c.width, &c.ub[to + at]);
      if (padding != 0) c.write(to + at, c.width, value.bits);
    }
    std::copy_n(&c.gm[from], bytes, &c.ub[to + left * c.width]);
  });
  const std::string pointers = listed({c.gm_pointer(c.type, gm), c.ub_pointer(c.type, 64)});
  const std::string l2 = literal(c.below(5));
  set_loop_registers(c, grouped ? random_levels(c, 2) : levels, true);
  if (!grouped) {
    c.emit("pto.set_mov_pad_val", value.name);
    c.emit("pto.copy_gm_to_ubuf",
           listed({pointers, "0", literal(levels[0].count), literal(bytes), literal(left), literal(right),
                   c.number(D::kBool, padding != 0 ? 1 : 0).name, l2, strides(levels[0], true)}));
    return;
  }
  std::string text = listed({pointers, l2, literal(bytes)});
  for (const Level& level : levels) text += group(&level == levels.data() ? "nburst" : "loop", level, true);
  if (padding == 1) text += " pad(" + value.name + ")";
  if (padding == 2) text += " pad(" + listed({value.name, literal(left), literal(right)}) + ")";
  c.run(text);
}

void compact_copy(Case& c) {
  const bool inward = c.op == "aiv.copy_in_compact";
  const bool padded = inward && c.pick(2) == 1;
  std::vector<Level> levels = random_levels(c, 2);
  const Level bursts = std::exchange(levels[0], {1, 0, 0});
  const size_t bytes = c.width * (1 + c.below(80 / c.width));
  const size_t all_bytes = bursts.count * bytes;
  const size_t gm = c.width * c.below(9);
  const Number value = c.number(c.type);
  for_each_row(levels, gm, 64, [&](size_t in_gm, size_t in_ub) {
    for (size_t at = 0; at < all_bytes; ++at) {
      uint8_t& global = c.gm[in_gm + at / bytes * bursts.gm_stride + at % bytes];
      (inward ? c.ub[in_ub + at] : global) = inward ? global : c.ub[in_ub + at];
    }
    for (size_t at = all_bytes; inward && at % 32 != 0; at += c.width)
      c.write(in_ub + at, c.width, padded ? value.bits : ones(64));
  });
  const std::string global = c.gm_pointer(c.type, gm);
  const std::string local = c.ub_pointer(c.type, 64);
  const std::string sizes = listed({literal(bursts.count), literal(bytes)});
  const std::string rest = listed({literal(c.below(5)), literal(bursts.gm_stride)});
  set_loop_registers(c, levels, inward);
  c.emit("pto.set_mov_pad_val", value.name);
  c.run(inward ? listed({global, local, sizes, literal(padded ? 1 : 0), rest})
               : listed({local, global, sizes, rest}));
}

void copy_elements(Case& c) {
  struct Axis {
    size_t count;
    size_t left;
    size_t right;
    size_t gm_stride;
    size_t ub_stride = 0;
  };
  const bool has_value = c.pick(2) == 1;
  std::vector<Axis> axes(1 + c.pick(3));
  for (Axis& axis : axes)
    axis = {1 + c.below(3), c.below(2), c.below(3), c.below(2) == 0 ? c.below(3) : c.below(20)};
  // Any of the axes may be the densest in UB.
  const size_t densest = c.below(axes.size());
  size_t elements = 1;
  for (size_t i = 0, stride = 1 + c.below(2); i < axes.size(); ++i) {
    Axis& axis = axes[(densest + i) % axes.size()];
    axis.ub_stride = stride * elements;
    elements *= axis.left + axis.count + axis.right;
  }
  const Number value = c.number(c.type);
  const Lanes source = unpack(c.gm, 8 * c.width);
  for (size_t element = 0; element < elements; ++element) {
    size_t from = 1;
    size_t to = 3;
    size_t rest = element;
    bool is_padding = false;
    for (const Axis& axis : axes) {
      const size_t index = rest % (axis.left + axis.count + axis.right);
      rest /= axis.left + axis.count + axis.right;
      is_padding = is_padding || index < axis.left || index >= axis.left + axis.count;
      from += index < axis.left ? 0 : std::min(index - axis.left, axis.count - 1) * axis.gm_stride;
      to += index * axis.ub_stride;
    }
    c.write(to * c.width, c.width, is_padding && has_value ? value.bits : source[from]);
  }
  std::string text = listed({c.gm_pointer(c.type, c.width), c.ub_pointer(c.type, 3 * c.width), "0"});
  for (const Axis& axis : axes) {
    text += " loop(" +
            listed({literal(axis.count), literal(axis.gm_stride), literal(axis.ub_stride), literal(axis.left),
                    literal(axis.right)}) +
            ")";
  }
  c.run(has_value ? text + " pad(" + value.name + ")" : text);
}

/// `combine` gives what an element of GM becomes, from what it held and what arrives.
void copy_out(Case& c, bool grouped, const std::function<uint64_t(uint64_t, uint64_t)>& combine) {
  const std::vector<Level> levels = random_levels(c, grouped ? c.pick(3) : 2);
  const size_t bytes = c.width * (1 + c.below(80 / c.width));
  const size_t gm = c.width * c.below(9);
  Lanes elements = unpack(c.gm, 8 * c.width);
  for_each_row(levels, gm, 64, [&](size_t to, size_t from) {
    for (size_t at = 0; at < bytes; at += c.width)
      elements[(to + at) / c.width] = combine(elements[(to + at) / c.width], c.read(from + at, c.width));
  });
  c.gm = pack(elements, 8 * c.width);
  const std::string pointers = listed({c.ub_pointer(c.type, 64), c.gm_pointer(c.type, gm)});
  set_loop_registers(c, grouped ? random_levels(c, 2) : levels, false);
  if (!grouped) {
    // This form names the GM stride first, though GM is the destination.
    c.emit("pto.copy_ubuf_to_gm",
           listed({pointers, "0", literal(levels[0].count), literal(bytes), "0", strides(levels[0], true)}));
    return;
  }
  std::string text = listed({pointers, literal(bytes)}) + group("nburst", levels[0], false);
  if (c.pick(2) == 0) text += " l2_cache_ctl(" + literal(c.below(8)) + ")";
  for (size_t i = 1; i < levels.size(); ++i) text += group("loop", levels[i], false);
  c.emit("pto.mte_ub_gm", text);
}

void plain_copy_out(Case& c) {
  if (c.op == "pto.set_atomic_none") {
    c.emit("pto.set_atomic_f32", "");
    c.run("");
  }
  copy_out(c, c.op == "pto.mte_ub_gm", [](uint64_t, uint64_t arriving) { return arriving; });
}

std::string atomic_name(D type) {
  return "pto.set_atomic_" + std::string(is_float(type) ? "" : "s") +
         std::string(name_of(type).substr(is_float(type) ? 0 : 1));
}

void atomic_copy_out(Case& c) {
  const std::string how =
      c.op == atomic_name(c.type) ? c.pick("add max min") : c.op.substr(c.op.rfind('_') + 1);
  const bool saturate = c.type == D::kF16 && c.pick(2) == 1;
  if (saturate) c.set_ctrl(kCtrlDecides);
  c.emit(how == "max" ? "pto.set_atomic_min" : "pto.set_atomic_max", "");
  c.emit(atomic_name(c.type), "");
  c.emit("pto.set_atomic_" + how, "");
  copy_out(c, c.pick(2) == 0, [&](uint64_t held, uint64_t arriving) {
    const Real a = decode(held, c.type);
    const Real b = decode(arriving, c.type);
    return encode(how == "add" ? a + b : how == "max" ? max(a, b) : min(a, b), c.type, {'R', saturate});
  });
}

void copy_within(Case& c) {
  const size_t blocks = 1 + c.below(4);
  const size_t count = 1 + c.below(5);
  const size_t source_gap = c.below(4);
  const size_t dest_gap = c.below(4);
  for (size_t i = 0; i < count; ++i)
    std::copy_n(&c.ub[32 * i * (blocks + source_gap)], 32 * blocks,
                &c.ub[2048 + 32 * i * (blocks + dest_gap)]);
  const std::string pointers = listed({c.ub_pointer(c.type, 0), c.ub_pointer(c.type, 2048)});
  const std::string gaps = listed({literal(source_gap), literal(dest_gap)});
  c.run(c.op == "pto.mte_ub_ub"
            ? listed({pointers, literal(blocks)}) + " nburst(" + listed({literal(count), gaps}) + ")"
            : listed({pointers, "0", literal(count), literal(blocks), gaps}));
}

/// Stores values in UB before the instruction under test runs.
void place(Case& c, size_t address, D type, const Lanes& values) {
  const std::string pointer = c.ub_pointer(type, address);
  for (size_t i = 0; i < values.size(); ++i) {
    c.emit("pto.store_scalar", listed({c.number(type, values[i]).name, pointer + "[" + literal(i) + "]"}));
    c.write(address + i * bytes_of(type), bytes_of(type), values[i]);
  }
  c.emit("pto.barrier", in_quotes("PIPE_ALL"));
}

/// A record has its score in the low word and its index in the high one. Scores repeat, to show stability.
Lanes random_records(Case& c, size_t count) {
  Lanes records(count);
  for (uint64_t& record : records)
    record = encode(static_cast<double>(c.below(24)) / 4 - 3, c.type) | c.below(ones(32)) << 32U;
  return records;
}

Lanes descending(Lanes records, D type) {
  const auto score = [&](uint64_t record) { return decode(record & ones(bits_of(type)), type); };
  std::stable_sort(records.begin(), records.end(),
                   [&](uint64_t a, uint64_t b) { return score(b) < score(a); });
  return records;
}

void sort_groups(Case& c) {
  const size_t repeats = 1 + c.pick(3);
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    const Lanes records = random_records(c, 32);
    Lanes indices;
    for (const uint64_t record : records) indices.push_back(record >> 32U);
    place(c, 32 * repeat * c.width, c.type, records);
    place(c, 512 + 128 * repeat, D::kU32, indices);
    std::copy_n(pack(descending(records, c.type), 64).begin(), 256, &c.ub[1024 + 256 * repeat]);
  }
  c.run(listed(
      {c.ub_pointer(c.type, 1024), c.ub_pointer(c.type, 0), c.ub_pointer(D::kU32, 512), literal(repeats)}));
}

void merge(Case& c) {
  const std::string kind = c.op != "pto.vmrgsort4" ? "stops" : c.pick("once stops repeats");
  const size_t lists = kind == "repeats" ? 4 : 2 + c.pick(3);
  const size_t repeats = kind == "repeats" ? 3 : 1;
  Lanes lengths(4, 8);
  for (size_t list = 0; repeats == 1 && list < 4; ++list) lengths[list] = 1 + c.below(12);
  Names operands{c.ub_pointer(c.type, 2048)};
  Lanes taken(4);
  size_t source = 0;
  size_t dest = 2048;
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    Lanes all;
    std::map<uint64_t, size_t> list_of;
    for (size_t list = 0; list < 4; source += 8 * lengths[list++]) {
      const Lanes records = descending(random_records(c, lengths[list]), c.type);
      place(c, source, D::kU64, records);
      if (repeat == 0) operands.push_back(c.ub_pointer(c.type, source));
      for (const uint64_t record : records) list_of[record] = list;
      if (list < lists) all.insert(all.end(), records.begin(), records.end());
    }
    for (const uint64_t record : descending(all, c.type)) {
      c.write(dest, 8, record);
      dest += 8;
      if (kind == "stops" && ++taken[list_of[record]] == lengths[list_of[record]]) break;
    }
  }
  operands.push_back(literal(unpack(pack(lengths, 16), 64)[0]));
  operands.push_back(literal(repeats | ones(lists) << 8U | (kind == "stops" ? 1U << 12U : 0)));
  c.emit("pto.vmrgsort4", listed(operands));
  std::vector<Result> counts;
  for (const uint64_t count : taken) counts.push_back(number_of(D::kI16, count));
  c.after([&] {
    c.emit("pto.get_vms4_sr", "", counts);
    c.emit("aiv.get_merge_counts", "", {number_of(D::kI64, unpack(pack(taken, 16), 64)[0])});
  });
}

/// Rows are every second block from 3 down, and columns every second one from 64 up, in two repeats.
void transpose_blocks(Case& c) {
  const std::array<size_t, 2> halves{c.pick(2), c.pick(2)};
  const size_t bytes = c.width == 1 ? 16 : 32;
  Lanes blocks(32);
  for (size_t i = 0; i < 16; ++i) std::tie(blocks[i], blocks[16 + i]) = std::pair(64 + 2 * i, 33 - 2 * i);
  for (size_t repeat = 0; repeat < 2; ++repeat) {
    for (size_t at = 0; at < 16 * bytes; at += c.width) {
      const size_t row = at / c.width % 16;
      const size_t column = at / c.width / 16;
      const auto address = [&](size_t side, size_t block, size_t offset) {
        return 32 * (blocks[16 * side + block] + repeat) + (32 - bytes) * halves[side] + offset;
      };
      c.write(address(0, at / bytes, at % bytes), c.width,
              c.read(address(1, row, column * c.width), c.width));
    }
  }
  Names operands{c.ub_pointer(c.type, 0)};
  for (const uint64_t word : unpack(pack(blocks, 16), 64)) operands.push_back(c.number(D::kI64, word).name);
  for (const size_t number : {size_t{2}, size_t{1}, size_t{1}, halves[0], halves[1]})
    operands.push_back(literal(number));
  c.run(listed(operands));
}

}  // namespace

void add_transfers(References& all) {
  constexpr DTypeSet kWidths = set_of(D::kI8, D::kF16, D::kF32, D::kI64, D::kF8E4M3);
  constexpr DTypeSet kAtomic = sets::kFloats | set_of(D::kI8, D::kI16, D::kI32);
  all.add(
      "pto.mte_gm_ub pto.copy_gm_to_ubuf pto.set_mov_pad_val pto.set_loop_size_outtoub "
      "pto.set_loop1_stride_outtoub pto.set_loop2_stride_outtoub",
      kWidths, transfer_in);
  all.add(
      "pto.mte_ub_gm pto.copy_ubuf_to_gm pto.set_atomic_none pto.set_loop_size_ubtoout "
      "pto.set_loop1_stride_ubtoout pto.set_loop2_stride_ubtoout",
      kWidths, plain_copy_out);
  all.add("aiv.copy_in_compact aiv.copy_out_compact", kWidths, compact_copy);
  all.add("aiv.nddma", kWidths, copy_elements);
  all.add("pto.set_atomic_add pto.set_atomic_max pto.set_atomic_min", kAtomic, atomic_copy_out);
  for (const D type : members(kAtomic)) all.add(atomic_name(type), set_of(type), atomic_copy_out);
  all.add("pto.mte_ub_ub pto.copy_ubuf_to_ubuf", kWidths, copy_within);
  all.add("pto.vbitsort", sets::kHalfAndSingle, sort_groups);
  all.add("pto.vmrgsort4 pto.get_vms4_sr aiv.get_merge_counts", sets::kHalfAndSingle, merge);
  all.add("aiv.vnchwconv", sets::kLanes & ~sets::kInt64, transpose_blocks);
  all.add("pto.vtranspose", sets::kInt16 | set_of(D::kF16, D::kBF16), [](Case& c) {
    for (size_t row = 0; row < 16; ++row) {
      for (size_t column = 0; column < 16; ++column)
        c.write(1024 + 32 * row + 2 * column, 2, c.read(32 + 32 * column + 2 * row, 2));
    }
    c.run(listed({c.ub_pointer(c.type, 1024), c.ub_pointer(c.type, 32)}));
  });
}

}  // namespace aivsim::reference
