#include "kernels/tiling/lanes.h"

#include "runtime/values.h"

namespace aivsim {
namespace {

using D = DType;

Reg between_integers(const Reg& value, DType to) {
  const DType from = value.dtype();
  if (bits_of(to) <= bits_of(from)) return vf::bit_cast(value, to);
  if (bits_of(from) < 32)
    return between_integers(vf::bit_cast(vf::astype(value, is_signed(from) ? D::kI32 : D::kU32), D::kI32),
                            to);
  if (from == D::kI32) return vf::bit_cast(vf::astype(value, D::kI64), to);
  // Under a mask of every other lane, the upper halves become zero.
  return vf::bit_cast(vf::or_(value, value, Lanes(set_of(D::kI64)).all()), to);
}

Reg to_f32(const Reg& value) {
  const DType from = value.dtype();
  if (from == D::kF32) return value;
  if (is_float(from)) return vf::astype(value, D::kF32);
  return vf::astype(between_integers(value, bits_of(from) == 64 || from == D::kU32 ? D::kI64 : D::kI32),
                    D::kF32);
}

}  // namespace

DType stored_type(DType type) { return type == D::kBool ? D::kU8 : type; }

Reg convert(const Reg& value, DType from, DType to) {
  if (from == to) return value;
  if (to == D::kBool) {
    const MaskReg nonzero = vf::ne(is_float(from) ? to_f32(value) : value, 0);
    return vf::select(vf::full(1, D::kU8), 0, nonzero);
  }
  if (!is_float(from) && !is_float(to)) return between_integers(value, to);
  if (from == D::kU64 || to == D::kU64)
    throw Refusal(Refusal::kInvalid, "there is no cast between ui64 and a float");
  const Reg single = to_f32(value);
  if (is_float(to)) return to == D::kF32 ? single : vf::astype(single, to);
  const DType whole = bits_of(to) == 64 || to == D::kU32 ? D::kI64 : D::kI32;
  return vf::bit_cast(vf::astype(single, whole, {.round_mode = vf::RoundMode::kTrunc, .saturate = true}), to);
}

Lanes::Lanes(DTypeSet types) : wide_((types & (sets::kInt64 | set_of(D::kU32))) != 0) {}

vf::Where Lanes::all(pl::Here here) const {
  return wide_ ? vf::Where(vf::create_mask(vf::MaskPattern::kVl32, D::kI64, here), here) : vf::Where(here);
}

MaskReg Lanes::first(const Amount& elements) const {
  const MaskReg mask = vf::first_lanes(elements, D::kI32);
  return wide_ ? vf::unpack(mask) : mask;
}

Reg Lanes::indices() const {
  const Reg numbers = vf::bit_cast(vf::arange(0, D::kI32), D::kU32);
  return wide_ ? vf::bit_cast(vf::unpack(numbers), D::kU32) : numbers;
}

Reg Lanes::load(const Ptr& tile, const Amount& offset) const {
  const DType type = tile.dtype();
  const unsigned bytes = bytes_of(type);
  if (bytes == (wide_ ? 8 : 4)) return vf::load_align(tile, offset);
  const Reg spread =
      vf::load_align(tile, offset, bytes == 1 ? vf::LoadDist::kUnpack4 : vf::LoadDist::kUnpack);
  return wide_ && bytes < 4 ? vf::bit_cast(vf::unpack(vf::bit_cast(spread, D::kU32)), type) : spread;
}

void Lanes::store(const Ptr& tile, const Amount& offset, const Reg& value) const {
  const DType type = tile.dtype();
  const unsigned bytes = bytes_of(type);
  if (bytes == (wide_ ? 8 : 4)) return vf::store_align(tile, offset, value);
  const vf::StoreDist dist = bytes == 1 ? vf::StoreDist::kPack4 : vf::StoreDist::kPack;
  if (!wide_ || bytes == 4) return vf::store_align(tile, offset, value, {}, dist);
  vf::store_align(tile, offset, vf::bit_cast(vf::pack(vf::bit_cast(value, D::kU64)), type),
                  vf::create_mask(vf::MaskPattern::kVl32, D::kI32), dist);
}

Reg Lanes::gather(const Ptr& tile, const Reg& offsets, const vf::Where& where) const {
  return vf::gather(tile, bytes_of(tile.dtype()) == 8 ? vf::bit_cast(offsets, D::kU64) : offsets, where);
}

void Lanes::scatter(const Ptr& tile, const Reg& offsets, const Reg& value, const vf::Where& where) const {
  const unsigned bytes = bytes_of(tile.dtype());
  if (bytes >= 4)
    return vf::scatter(tile, value, bytes == 8 ? vf::bit_cast(offsets, D::kU64) : offsets, where);
  // Narrow types take 16-bit offsets. Under a mask of whole slots, the low half of each offset serves.
  vf::scatter(tile, value, vf::bit_cast(offsets, D::kU16),
              where.mask.has_value() ? where : vf::Where(vf::create_mask(vf::MaskPattern::kAll, D::kI32)));
}

}  // namespace aivsim
