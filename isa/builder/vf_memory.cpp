// The loads and stores of vf.h.
#include "isa/builder/scalar.h"
#include "isa/builder/vf_operands.h"

namespace aivsim::vf {
namespace {

using pl::emit;
using pl::emit_effect;

/// Also tells the vector function that it needs the tile's mutex.
ValueId address(const Ptr& tile, const SourceLoc& here) {
  if (tile.mutex != nullptr) pl::Recorder::current(here).used_mutexes.push_back(tile.mutex);
  return tile.value(here);
}

Type register_for(const Ptr& tile, const SourceLoc& here) { return Type::vector(tile.dtype(here)); }

/// A register of another type would be stored as if it were of the tile's.
ValueId stored(const Reg& value, const Ptr& tile, const SourceLoc& here) {
  if (value.dtype(here) == tile.dtype(here)) return value.value(here);
  throw InputError(here, "a register of {} cannot go into a tile of {}; use vf::astype or vf::bit_cast",
                   name_of(value.dtype(here)), name_of(tile.dtype(here)));
}

ValueId i16(const Amount& amount) { return amount.as(Type::scalar(DType::kI16)); }
ValueId i32(const Amount& amount) { return amount.as(Type::scalar(DType::kI32)); }

std::string load_token(LoadDist dist, unsigned bits) {
  constexpr std::array kTokens{"NORM", "BRC_B", "BRC_BLK", "US_B", "DS_B", "UNPK_B", "UNPK4", "E2B_B"};
  if (dist == LoadDist::kBroadcast && bits == 64) return "BRC";
  const std::string stem(token(kTokens, dist));
  return stem.ends_with("_B") ? stem + std::to_string(bits) : stem;
}

std::string store_token(StoreDist dist, unsigned bits) {
  if (dist == StoreDist::kPack) return fmt::format("PK_B{}", 2 * bits);
  if (dist == StoreDist::kPack4) return fmt::format("PK4_B{}", 4 * bits);
  const std::string stem = dist == StoreDist::kNorm ? "NORM" : "1PT";
  return bits == 64 ? stem : fmt::format("{}_B{}", stem, bits);
}

}  // namespace

Reg load_align(const Ptr& tile, const Amount& offset, LoadDist dist, SourceLoc here) {
  return Reg(emit("pto.vlds", {address(tile, here), offset.as(Type::index())}, register_for(tile, here), here,
                  {{"dist", load_token(dist, bits_of(tile.dtype(here)))}}));
}

void store_align(const Ptr& tile, const Amount& offset, const Reg& value, const Where& where,
                 StoreDist dist) {
  const SourceLoc& here = where.here;
  const DType type = tile.dtype(here);
  emit_effect(
      "pto.vsts",
      {stored(value, tile, here), address(tile, here), offset.as(Type::index()), mask_operand(where, type)},
      here, {{"dist", store_token(dist, bits_of(type))}});
}

std::pair<Reg, Reg> load_align_pair(const Ptr& tile, const Amount& offset) {
  const SourceLoc& here = offset.here;
  const Type type = register_for(tile, here);
  const auto results = emit_many(
      "pto.vldsx2", {address(tile, here), offset.as(Type::index())}, {type, type}, here,
      {{"dist", bits_of(type.element) == 64 ? "DINTLV" : with_mask_width("DINTLV_B", type.element)}});
  return {Reg(results[0]), Reg(results[1])};
}

void store_align_pair(const Ptr& tile, const Amount& offset, const Reg& even, const Reg& odd) {
  const SourceLoc& here = offset.here;
  const DType type = tile.dtype(here);
  emit_effect("pto.vstsx2",
              {stored(even, tile, here), odd.value(here), address(tile, here), offset.as(Type::index()),
               mask_operand(here, type)},
              here, {{"dist", bits_of(type) == 64 ? "INTLV" : with_mask_width("INTLV_B", type)}});
}

Reg load_blocks(const Ptr& tile, const Amount& block_stride, const Where& where) {
  const SourceLoc& here = where.here;
  return Reg(emit("pto.vsldb",
                  {address(tile, here), i16(block_stride), i16(0), mask_operand(where, tile.dtype(here))},
                  register_for(tile, here), here));
}

void store_blocks(const Ptr& tile, const Amount& block_stride, const Reg& value, const Where& where) {
  const SourceLoc& here = where.here;
  emit_effect("pto.vsstb",
              {stored(value, tile, here), address(tile, here), i16(block_stride), i16(0),
               mask_operand(where, tile.dtype(here))},
              here);
}

MaskReg load_mask(const Ptr& tile, const Amount& offset, DType type) {
  return MaskReg(emit("pto.plds", {address(tile, offset.here), offset.as(Type::index())}, Type::mask(type),
                      offset.here, {{"dist", "NORM"}}));
}

void store_align(const Ptr& tile, const Amount& offset, const MaskReg& value) {
  const SourceLoc& here = offset.here;
  emit_effect("pto.psts", {value.value(here), address(tile, here), offset.as(Type::index())}, here,
              {{"dist", "NORM"}});
}

Reg gather(const Ptr& tile, const Reg& indices, const Where& where) {
  const SourceLoc& here = where.here;
  const bool spread = bits_of(indices.dtype(here)) == 32 && bits_of(tile.dtype(here)) < 32;
  return Reg(emit(spread ? "pto.vgather2_bc" : "pto.vgather2",
                  {address(tile, here), indices.value(here), mask_operand(where, indices.dtype(here))},
                  register_for(tile, here), here));
}

Reg gather_blocks(const Ptr& tile, const Reg& offsets, const Where& where) {
  const SourceLoc& here = where.here;
  return Reg(emit("pto.vgatherb",
                  {address(tile, here), offsets.value(here), mask_operand(where, DType::kU32)},
                  register_for(tile, here), here));
}

void scatter(const Ptr& tile, const Reg& value, const Reg& indices, const Where& where) {
  const SourceLoc& here = where.here;
  emit_effect("pto.vscatter",
              {stored(value, tile, here), address(tile, here), indices.value(here),
               mask_operand(where, indices.dtype(here))},
              here);
}

Scalar create_addr_reg(const std::vector<std::pair<Amount, Amount>>& counters_and_strides, SourceLoc here) {
  Scalar offset = pl::scalar({0, here});
  for (const auto& [counter, stride] : counters_and_strides) offset = Amount(offset, here) + counter * stride;
  return offset;
}

void mem_bar(MemBarMode mode, SourceLoc here) {
  constexpr std::array kKinds{"VST_VLD", "VLD_VST", "VST_VST", "VST_LD", "VST_ST", "VLD_ST",
                              "ST_VLD",  "ST_VST",  "LD_VST",  "VV_ALL", "VS_ALL", "SV_ALL"};
  emit_effect("pto.mem_bar", {}, here, {{"kind", token(kKinds, mode)}});
}

UnalignReg load_unalign_pre(const Ptr& tile, SourceLoc here) {
  return UnalignReg(emit("pto.vldas", {address(tile, here)}, Type::align(), here));
}

Reg load_unalign(Ptr& tile, UnalignReg& state, const Amount& stride) {
  const SourceLoc& here = stride.here;
  const auto results = emit_many("pto.vldus", {address(tile, here), state.value(here)},
                                 {register_for(tile, here), Type::align()}, here);
  state = UnalignReg(results[1]);
  tile = tile + stride;
  return Reg(results[0]);
}

UnalignReg unalign_reg_for_store(SourceLoc here) {
  return UnalignReg(emit("pto.init_align", {}, Type::align(), here));
}

void store_unalign(Ptr& tile, const Reg& value, UnalignReg& state, const Amount& count) {
  const SourceLoc& here = count.here;
  state = UnalignReg(emit("pto.vstus",
                          {state.value(here), i32(count), stored(value, tile, here), address(tile, here)},
                          Type::align(), here));
  tile = tile + count;
}

void store_unalign(Ptr& tile, const MaskReg& value, UnalignReg& state, SourceLoc here) {
  const auto results = emit_many("pto.pstu", {state.value(here), value.value(here), address(tile, here)},
                                 {Type::align(), tile.type(here)}, here);
  state = UnalignReg(results[0]);
  tile = Ptr(results[1], tile.mutex);
}

void store_unalign_post(const Ptr& tile, const UnalignReg& state, SourceLoc here) {
  emit_effect("pto.vstas", {state.value(here), address(tile, here), i32(0)}, here);
}

void store_squeezed(const Ptr& tile, const Reg& value, UnalignReg& state, SourceLoc here) {
  state = UnalignReg(emit("pto.vstur", {state.value(here), stored(value, tile, here), address(tile, here)},
                          Type::align(), here, {{"mode", "POST_UPDATE"}}));
}

void store_squeezed_post(const Ptr& tile, const UnalignReg& state, SourceLoc here) {
  emit_effect("pto.vstar", {state.value(here), address(tile, here)}, here);
}

void clear_spr(SourceLoc here) { emit_effect("pto.sprclr", {}, here, {{"spr", "AR"}}); }

Reg load(const Ptr& tile, const Amount& offset) {
  const SourceLoc& here = offset.here;
  return Reg(
      emit("pto.uvld", {address(tile, here), offset.as(Type::index())}, register_for(tile, here), here));
}

void store(const Ptr& tile, const Reg& value, const Amount& count) {
  Ptr end = tile;
  UnalignReg state = unalign_reg_for_store(count.here);
  store_unalign(end, value, state, count);
  store_unalign_post(end, state, count.here);
}

}  // namespace aivsim::vf
