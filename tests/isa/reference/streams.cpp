// References for unaligned streams and the AR register. Each case runs a whole stream of three steps.
#include "tests/isa/reference/case.h"

namespace aivsim::reference {
namespace {

using D = DType;

constexpr size_t kSteps = 3;

Result align() { return unchecked("!pto.align"); }
Result loop_address() { return unchecked("!pto.vaddr<b32>"); }
size_t any_element(Case& c) { return c.width * (64 + c.below(32)); }

Result loaded(const Case& c, size_t address) {
  Lanes lanes(c.lanes);
  for (size_t i = 0; i < c.lanes; ++i) lanes[i] = c.read(address + i * c.width, c.width);
  return vector_of(c.type, lanes);
}

/// Gives the address after the last.
size_t append(Case& c, size_t address, const Lanes& lanes, size_t count) {
  for (size_t i = 0; i < count; ++i) c.write(address + i * c.width, c.width, lanes[i]);
  return address + count * c.width;
}

void load_stream(Case& c) {
  size_t address = any_element(c);
  std::string pointer = c.ub_pointer(c.type, address);
  std::string state = c.emit("pto.vldas", pointer, {align()})[0];
  for (size_t step = 0; step < kSteps; ++step) {
    const Names next = c.emit("pto.vldus", listed({pointer, state, literal(c.lanes)}),
                              {loaded(c, address), align(), pointer_of(c.type, address + 256)});
    state = next[1];
    pointer = next[2];
    address += 256;
  }
  c.emit("pto.vldus", listed({pointer, state}), {loaded(c, address), align()});
}

void load_stream_in_loop(Case& c) {
  const std::string pointer = c.ub_pointer(c.type, 64);
  const size_t first = any_element(c);
  std::string offset = c.loop_offset(first);
  std::string state = c.emit("pto.valda", pointer + "[" + offset + "]", {align()})[0];
  for (size_t step = 0; step < kSteps; ++step) {
    const Names next = c.emit("pto.valdu", listed({pointer + "[" + offset + "]", state, "256"}),
                              {loaded(c, 64 + first + 256 * step), align(), loop_address()});
    state = next[1];
    offset = next[2];
  }
}

void store_stream(Case& c) {
  size_t address = any_element(c);
  std::string pointer = c.ub_pointer(c.type, address);
  std::string state = c.emit("pto.init_align", "", {align()})[0];
  const size_t ending = c.pick(3);
  for (size_t step = 0; step < kSteps; ++step) {
    const Vector a = c.vector(c.type);
    const size_t count = std::array<size_t, 3>{c.below(3), c.below(c.lanes), c.lanes}[c.below(3)];
    const std::string operands = listed({state, c.number(D::kI32, count).name, a.name, pointer});
    address = append(c, address, a.lanes, count);
    if (step + 1 == kSteps && ending == 0) {
      state = c.emit("pto.vstus", operands, {align()})[0];
      c.emit("pto.vstas", listed({state, pointer, literal(count)}));
      return;
    }
    const Names next = c.emit("pto.vstus", operands, {align(), pointer_of(c.type, address)});
    state = next[0];
    pointer = next[1];
  }
  if (ending == 1) c.emit("pto.vstas", listed({state, pointer, "0"}));
  if (ending == 2)
    c.emit("pto.vstas", listed({state, pointer, "40"}), {pointer_of(c.type, address + 40 * c.width)});
}

void store_stream_in_loop(Case& c) {
  const std::string pointer = c.ub_pointer(c.type, 64);
  size_t address = 64 + any_element(c);
  Names state{"", c.loop_offset(address - 64)};
  state[0] = c.emit("pto.init_align", "", {align()})[0];
  for (size_t step = 0; step < kSteps; ++step) {
    const Vector a = c.vector(c.type);
    address = append(c, address, a.lanes, c.lanes);
    state = c.emit("pto.vastu", listed({state[0], state[1], a.name, pointer, in_quotes("POST_UPDATE")}),
                   {align(), loop_address()});
  }
  c.emit("pto.vasta", listed({state[0], pointer + "[" + state[1] + "]"}));
}

void squeezed_stream(Case& c) {
  const size_t base = 32 * c.below(8);
  const std::string pointer = c.ub_pointer(c.type, base);
  c.emit("pto.sprclr", in_quotes("AR"));
  std::string state = c.emit("pto.init_align", "", {align()})[0];
  size_t address = base;
  for (size_t step = 0; step < kSteps; ++step) {
    const Vector a = c.vector(c.type);
    const Predicate mask = c.mask(c.type);
    Lanes kept;
    for (size_t i = 0; i < c.lanes; ++i) {
      if (mask[i]) kept.push_back(a.lanes[i]);
    }
    const std::string squeezed =
        c.emit("pto.vsqz", listed({a.name, mask.name}), {vector_of(c.type, kept)})[0];
    state = c.emit("pto.vstur", listed({state, squeezed, pointer, in_quotes("POST_UPDATE")}), {align()})[0];
    address = append(c, address, kept, kept.size());
  }
  c.emit("pto.vstar", listed({state, pointer}));

  const std::string words = c.ub_pointer(D::kU32, 2048);
  c.emit("pto.sprsts", listed({in_quotes("AR"), words + "[12]"}));
  c.emit("pto.sprsti", listed({in_quotes("AR"), words + "[-2]"}));
  c.emit("pto.sprsts", listed({in_quotes("AR"), words + "[8]"}), {pointer_of(D::kU32, 2056)});
  c.emit("pto.sprsti", listed({in_quotes("AR"), c.ub_pointer(D::kU32, 2080) + "[3]"}),
         {pointer_of(D::kU32, 2092)});
  for (const size_t word : {2060, 2040, 2048, 2080}) c.write(word, 4, address - base);
  const bool cleared = c.pick(2) == 1;
  if (cleared) c.emit("pto.sprclr", in_quotes("AR"));
  c.after([&] { c.emit("aiv.get_ar", "", {number_of(D::kI64, cleared ? 0 : address - base)}); });
}

/// Without the update AR stays 0, and a whole vector leaves nothing to flush.
void squeezed_store(Case& c) {
  if (c.pick(2) == 0) return squeezed_stream(c);
  const Vector a = c.vector(c.type);
  const std::string squeezed =
      c.emit("pto.vsqz", listed({a.name, c.mask(c.type, ~Bits()).name}), {vector_of(c.type, a.lanes)})[0];
  const std::string state = c.emit("pto.init_align", "", {align()})[0];
  c.run(listed({state, squeezed, c.ub_pointer(c.type, 96), in_quotes("NO_POST_UPDATE")}), {align()});
  append(c, 96, a.lanes, c.lanes);
  c.after([&] { c.emit("aiv.get_ar", "", {number_of(D::kI64, 0)}); });
}

void mask_stream(Case& c) {
  size_t address = c.lanes / 8 * c.below(16);
  Names state{c.emit("pto.init_align", "", {align()})[0], c.ub_pointer(c.type, address)};
  for (size_t step = 0; step < kSteps; ++step) {
    const Predicate mask = c.mask(c.type);
    Lanes bits(c.lanes);
    for (size_t i = 0; i < c.lanes; ++i) bits[i] = mask[i] ? 1 : 0;
    for (const uint8_t byte : pack(bits, 1)) c.ub[address++] = byte;
    state = c.run(listed({state[0], mask.name, state[1]}), {align(), pointer_of(c.type, address)});
  }
  c.emit("pto.vstas", listed({state[0], state[1], "0"}));
}

}  // namespace

void add_streams(References& all) {
  using sets::kLanes;
  all.add("pto.vldas pto.vldus", kLanes, load_stream);
  all.add("pto.valda pto.valdu", kLanes, load_stream_in_loop);
  all.add("pto.uvld", kLanes, [](Case& c) {
    const size_t base = any_element(c);
    const size_t offset = c.below(50);
    c.run(c.ub_pointer(c.type, base) + "[" + literal(offset) + "]", {loaded(c, base + offset * c.width)});
  });
  all.add("pto.vstus pto.vstas", kLanes, store_stream);
  all.add("pto.init_align", kUntyped, store_stream);
  all.add("pto.vastu pto.vasta", kLanes, store_stream_in_loop);
  all.add("pto.vstur", kLanes, squeezed_store);
  all.add("pto.vstar pto.sprclr pto.sprsts pto.sprsti aiv.get_ar", kGranularities, squeezed_stream);
  all.add("pto.pstu", set_of(D::kU16, D::kU32), mask_stream);
}

}  // namespace aivsim::reference
