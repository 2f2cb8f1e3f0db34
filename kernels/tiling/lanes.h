// Elements of mixed widths in step with each other.
//
// A register is a row of slots of 4 or 8 bytes, and each element lies at the low end of its slot, whatever
// its type. So a cast never moves an element to another register, and loads and stores do all the packing.
#pragma once

#include "isa/builder/builder.h"

namespace aivsim {

using pl::Amount;
using pl::MaskReg;
using pl::Ptr;
using pl::Reg;
using pl::Scalar;

/// What memory and registers hold for a type: a bool is a ui8, and so is a 4-bit value, of which
/// memory holds two in a byte and a register one in the low bits of a slot.
DType stored_type(DType type);

/// As PyTorch casts: integers wrap, floats truncate to integers and round to nearest floats, and whatever is
/// not zero is true. `from` is needed only for the types that are stored as ui8.
Reg convert(const Reg& value, DType from, DType to);
inline Reg convert(const Reg& value, DType to) { return convert(value, value.dtype(), to); }

class Lanes {
 public:
  /// Wide enough for all these types and the casts between them.
  explicit Lanes(DTypeSet types);

  /// Elements in a register.
  int64_t count() const { return wide_ ? 32 : 64; }
  /// The lanes that hold elements, for an instruction that must not see the bytes between them.
  vf::Where all(SourceLoc here = pl::Here()) const;
  MaskReg first(const Amount& elements) const;
  /// 0, 1, 2, ... as ui32.
  Reg indices() const;

  /// The offset is a multiple of count(). A load may read up to kOverread bytes past its elements.
  Reg load(const Ptr& tile, const Amount& offset) const;
  void store(const Ptr& tile, const Amount& offset, const Reg& value) const;
  /// The same for 4-bit values. The offset counts bytes, and the lanes must not be wide.
  static Reg load_nibbles(const Ptr& tile, const Amount& offset);
  static void store_nibbles(const Ptr& tile, const Amount& offset, const Reg& value);
  /// Offsets are ui32, as indices() makes them. To scatter a type of 8 or 16 bits, they must be below 65,536.
  Reg gather(const Ptr& tile, const Reg& offsets, const vf::Where& where) const;
  void scatter(const Ptr& tile, const Reg& offsets, const Reg& value, const vf::Where& where) const;

  static constexpr int64_t kOverread = 64;

 private:
  bool wide_;
};

}  // namespace aivsim
