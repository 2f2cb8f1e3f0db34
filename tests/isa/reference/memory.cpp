// References for loads and stores between UB and registers, other than streams.
#include <algorithm>

#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

struct Place {
  std::string operand;
  size_t address;
  std::vector<Result> updated;

  std::vector<Result> after(std::vector<Result> results) const {
    results.insert(results.end(), updated.begin(), updated.end());
    return results;
  }
};

/// `%base[%offset]`, plain, post-updating or with a loop offset, as the instruction allows.
Place place(Case& c, size_t alignment, size_t unit) {
  const size_t base = 512 + alignment * (2 * c.below(8) + 1);
  const size_t step = std::max(alignment, unit);
  const std::string pointer = c.ub_pointer(c.type, base);
  if (c.op.starts_with("pto.va") || c.op.starts_with("pto.pa")) {
    const size_t bytes = step * c.below(16);
    return {pointer + "[" + c.loop_offset(bytes) + "]", base + bytes, {}};
  }
  const int64_t bytes = static_cast<int64_t>(step) * (static_cast<int64_t>(c.below(16)) - 4);
  const std::string operand = pointer + "[" + literal(bytes / static_cast<int64_t>(unit)) + "]";
  if (c.pick(2) == 0) return {operand, base + bytes, {}};
  return {operand, base, {pointer_of(c.type, base + bytes)}};
}

/// The element size that a distribution's `_Bn` names, or that of the instruction's type.
size_t element_of(const Case& c, const std::string& dist) {
  const size_t suffix = dist.rfind("_B");
  return suffix == std::string::npos || dist == "BRC_BLK" ? c.width : std::stoul(dist.substr(suffix + 2)) / 8;
}

Result vector_from(const Case& c, const Lanes& elements, size_t size) {
  return vector_of(c.type, unpack(pack(elements, 8 * size), bits_of(c.type)));
}

void load(Case& c) {
  const std::string dist = c.pick(
      "NORM BRC BRC_B8 BRC_B16 BRC_B32 BRC_BLK US_B8 US_B16 DS_B8 DS_B16 UNPK_B8 UNPK_B16 UNPK_B32 UNPK4 "
      "E2B_B16 E2B_B32 SPLT2CHN_B8 SPLT2CHN_B16 SPLT4CHN");
  const std::string family = dist == "BRC_BLK" ? dist : dist.substr(0, dist.find('_'));
  const size_t size = family == "UNPK4" || family == "SPLT4CHN" ? 1 : element_of(c, dist);
  const size_t in_block = 32 / size;
  const Place at = place(c, family == "BRC" ? size : dist == "E2B_B16" ? 16 : 32, c.width);
  Lanes out(256 / size);
  for (size_t i = 0; i < out.size(); ++i) {
    size_t from = i;
    if (family == "BRC") from = 0;
    if (family == "BRC_BLK") from = i % in_block;
    if (family == "US" || family == "UNPK") from = i / 2;
    if (family == "UNPK4") from = i / 4;
    if (family == "DS") from = 2 * i;
    if (family == "E2B") from = i / in_block;
    if (family.starts_with("SPLT")) {
      const size_t channels = family[4] - '0';
      const size_t plane = in_block / channels;
      from = i - i % in_block + i % plane * channels + i % in_block / plane;
    }
    const bool gap = (family == "UNPK" && i % 2 != 0) || (family == "UNPK4" && i % 4 != 0);
    out[i] = gap ? 0 : c.read(at.address + from * size, size);
  }
  c.run(at.operand + " {dist = " + in_quotes(dist) + "}", at.after({vector_from(c, out, size)}));
}

void load_two(Case& c) {
  const std::string dist = c.pick("DINTLV DINTLV_B8 DINTLV_B16 DINTLV_B32 BDINTLV");
  const size_t size = dist == "BDINTLV" ? 32 : element_of(c, dist);
  const Place at = place(c, 32, c.width);
  std::array<Lanes, 2> out;
  for (size_t byte = 0; byte < 512; ++byte) out[byte / size % 2].push_back(c.ub[at.address + byte]);
  c.run(listed({at.operand, in_quotes(dist)}),
        at.after({vector_from(c, out[0], 1), vector_from(c, out[1], 1)}));
}

void store(Case& c) {
  const std::string dist = c.pick(
      "NORM NORM_B8 NORM_B16 NORM_B32 1PT 1PT_B8 1PT_B16 1PT_B32 PK_B16 PK_B32 PK_B64 PK4_B32 MRG2CHN_B8 "
      "MRG2CHN_B16 MRG4CHN_B8");
  const std::string family = dist.substr(0, dist.find('_'));
  const size_t size = element_of(c, dist);
  const Place at = place(c, family == "1PT" ? size : 32, c.width);
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  const Lanes elements = unpack(a.bytes(), 8 * size);
  if (family == "1PT") c.write(at.address, size, elements[0]);
  for (size_t i = 0; family != "1PT" && i < elements.size(); ++i) {
    if (family.starts_with("MRG")) {
      const size_t channels = family[3] - '0';
      const size_t in_block = 32 / size;
      const size_t from = i - i % in_block + i % channels * (in_block / channels) + i % in_block / channels;
      if (mask.bits[i / channels * channels * size]) c.write(at.address + i * size, size, elements[from]);
    } else if (mask.bits[i * size]) {
      const size_t kept = family == "PK" ? size / 2 : family == "PK4" ? 1 : size;
      c.write(at.address + i * kept, kept, elements[i]);
    }
  }
  c.run(listed({a.name, at.operand, mask.name}) + " {dist = " + in_quotes(dist) + "}", at.updated);
}

void store_two(Case& c) {
  const std::string dist = c.pick("INTLV INTLV_B8 INTLV_B16 INTLV_B32");
  const size_t size = element_of(c, dist);
  const Place at = place(c, 32, c.width);
  const Vector even = c.vector(c.type);
  const Vector odd = c.vector(c.type);
  const std::array<Lanes, 2> elements{unpack(even.bytes(), 8 * size), unpack(odd.bytes(), 8 * size)};
  for (size_t i = 0; i < 512 / size; ++i) c.write(at.address + i * size, size, elements[i % 2][i / 2]);
  c.run(listed({even.name, odd.name, at.operand, in_quotes(dist), c.mask(c.type).name}), at.updated);
}

void load_mask(Case& c) {
  const std::string dist = c.pick("NORM US DS");
  const size_t alignment = dist == "US" ? 16 : 32;
  const Place at = place(c, alignment, c.op.ends_with('i') ? alignment : 1);
  Bits out;
  for (size_t i = 0; i < 256; ++i) {
    const size_t from = dist == "US" ? i / 2 : dist == "DS" ? 2 * i : i;
    out[i] = ((c.ub[at.address + from / 8] >> (from % 8)) & 1U) != 0;
  }
  c.run(listed({at.operand, in_quotes(dist)}), at.after({mask_of(c.type, out)}));
}

void store_mask(Case& c) {
  const std::string dist = c.pick("NORM PK");
  const size_t bytes = dist == "PK" ? 16 : 32;
  const Place at = place(c, bytes, c.op.ends_with('i') ? bytes : 1);
  const Predicate a = c.mask(c.type);
  Lanes kept;
  for (size_t i = 0; i < 256; i += 32 / bytes) kept.push_back(a.bits[i] ? 1 : 0);
  std::copy_n(pack(kept, 1).begin(), bytes, &c.ub[at.address]);
  c.run(listed({a.name, at.operand, in_quotes(dist)}), at.updated);
}

void strided(Case& c) {
  const bool updates = c.pick(2) == 1;
  const size_t base = 32 * c.below(8);
  const size_t block_stride = c.below(6) + (c.op == "pto.vsstb" ? 1 : 0);
  const size_t repeat_stride = c.below(8);
  const Vector a = c.vector(c.type);
  const Predicate mask = c.mask(c.type);
  const size_t in_block = c.lanes / 8;
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) {
    const size_t block = i / in_block;
    const size_t address =
        base + 32 * ((updates ? 0 : repeat_stride) + block * block_stride) + i % in_block * c.width;
    bool any = false;
    for (size_t lane = 0; lane < in_block; ++lane) any = any || mask[block * in_block + lane];
    if (any) out[i] = c.read(address, c.width);
    if (c.op == "pto.vsstb" && mask[i]) c.write(address, c.width, a.lanes[i]);
  }
  Place at{listed({c.ub_pointer(c.type, base), c.number(D::kI16, block_stride).name,
                   c.number(D::kI16, repeat_stride).name, mask.name}),
           base,
           {}};
  if (updates) at.updated.push_back(pointer_of(c.type, base + 32 * repeat_stride));
  if (c.op == "pto.vsstb") {
    c.run(listed({a.name, at.operand}), at.updated);
  } else {
    c.run(at.operand, at.after({vector_of(c.type, out)}));
  }
}

/// Inactive lanes point far outside UB, which must not matter.
void indexed(Case& c) {
  const bool by_block = c.op == "pto.vgatherb";
  const size_t natural = c.width == 8 ? 4 << c.pick(2) : std::max<size_t>(c.width, 2);
  const D index_type = integer_of(c.op == "pto.vgather2_bc" || by_block ? 4 : natural);
  const size_t base = 32 * c.below(8);
  const Predicate mask = c.mask(index_type);
  Lanes offsets(lanes_of(index_type));
  for (size_t i = 0; i < offsets.size(); ++i)
    offsets[i] = !mask[i] ? ones(bits_of(index_type)) : by_block ? 32 * c.below(64) : c.below(300);
  const Vector a = c.vector(c.type);
  // An element narrower than its offset lies at the low end of the offset's lane.
  const size_t spread = std::max<size_t>(c.lanes / offsets.size(), 1);
  Lanes out(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) {
    const size_t request = by_block ? i / (c.lanes / 8) : i / spread;
    if (!mask[request] || (!by_block && i % spread != 0)) continue;
    const size_t address =
        base + (by_block ? offsets[request] + i * c.width % 32 : offsets[request] * c.width);
    out[i] = c.read(address, c.width);
    if (c.op == "pto.vscatter") c.write(address, c.width, a.lanes[i]);
  }
  const std::string operands =
      listed({c.ub_pointer(c.type, base), c.vector(index_type, offsets).name, mask.name});
  if (c.op == "pto.vscatter") {
    c.run(listed({a.name, operands}));
  } else if (c.op == "pto.vgather2" && c.width == 1 && c.pick(2) == 0) {
    c.run(operands, {vector_of(D::kU16, unpack(pack(out, 8), 16))});
  } else {
    c.run(operands, {vector_of(c.type, out)});
  }
}

}  // namespace

void add_memory(References& all) {
  using sets::kLanes;
  all.add("pto.vlds pto.vald", kLanes, load);
  all.add("pto.vldsx2 pto.valdx2", kLanes, load_two);
  all.add("pto.vsts pto.vast", kLanes, store);
  all.add("pto.vstsx2 pto.vastx2", kLanes, store_two);
  all.add("pto.plds pto.pldi pto.pald", kGranularities, load_mask);
  all.add("pto.psts pto.psti pto.past", kGranularities, store_mask);
  all.add("pto.vsldb pto.vsstb", kLanes, strided);
  all.add("pto.vgather2 pto.vgather2_bc pto.vgatherb pto.vscatter", kLanes, indexed);
}

}  // namespace aivsim::reference
