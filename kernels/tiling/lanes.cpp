#include "kernels/tiling/lanes.h"

#include "runtime/acl/values.h"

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

/// The instruction casts two 4-bit floats at once, from or to the two bf16 of a slot. We use the lower.
DType pair_of(DType fp4) { return fp4 == D::kF4E2M1 ? D::kF4E2M1x2 : D::kF4E1M2x2; }

Reg from_nibbles(const Reg& value, DType type) {
  if (type == D::kI4) return vf::bit_cast(value, D::kI32) << 28 >> 28;
  return vf::astype(vf::bit_cast(value, pair_of(type)), D::kBF16);
}

Reg to_fp4(const Reg& single, DType type) {
  // Cutting to bf16 with a sticky bit keeps the value from being rounded twice.
  const Reg bits = vf::bit_cast(single, D::kU32);
  const Reg sticky = vf::min(bits & 0xffff, 1);
  return vf::bit_cast(vf::astype(vf::bit_cast(bits >> 16 | sticky, D::kBF16), pair_of(type)), D::kU8);
}

}  // namespace

DType stored_type(DType type) { return type == D::kBool || bits_of(type) == 4 ? D::kU8 : type; }

Reg convert(const Reg& value, DType from, DType to) {
  if (from == to) return value;
  if (bits_of(from) == 4) return convert(from_nibbles(value, from), to);
  if (to == D::kI4) return vf::bit_cast(convert(value, from, D::kI32), D::kU8);
  if (bits_of(to) == 4) return to_fp4(to_f32(value), to);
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

vf::Where Lanes::all(SourceLoc here) const {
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

Reg Lanes::load_nibbles(const Ptr& tile, const Amount& offset) {
  const Reg pairs = vf::bit_cast(vf::load_align(tile, offset, vf::LoadDist::kUnpack4), D::kU32);
  return vf::bit_cast(vf::interleave(pairs, pairs >> 4).first, D::kU8);
}

void Lanes::store_nibbles(const Ptr& tile, const Amount& offset, const Reg& value) {
  const Reg nibbles = vf::bit_cast(value, D::kU32) & 0xf;
  const auto [even, odd] = vf::de_interleave(nibbles, nibbles);
  vf::store_align(tile, offset, vf::bit_cast(even | odd << 4, D::kU8),
                  vf::create_mask(vf::MaskPattern::kH, D::kU32), vf::StoreDist::kPack4);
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
