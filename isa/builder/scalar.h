// Arithmetic, pointers and memory on the scalar unit.
//
// Two Scalars in one operation have the same type, or are both integers, and then the wider decides.
// Comparisons give an i1. Integer arithmetic on constants is done at once.
#pragma once

#include "isa/builder/values.h"

namespace aivsim::pl {

/// A variable that starts at `value`.
Scalar scalar(const Amount& value);
Scalar scalar(const Amount& value, DType type);
/// Between any two of the integers and floats. Floats truncate.
Scalar cast(const Amount& value, DType type);

Scalar operator+(const Amount& a, const Amount& b);
Scalar operator-(const Amount& a, const Amount& b);
Scalar operator*(const Amount& a, const Amount& b);
Scalar operator/(const Amount& a, const Amount& b);
Scalar operator%(const Amount& a, const Amount& b);
Scalar operator&(const Amount& a, const Amount& b);
Scalar operator|(const Amount& a, const Amount& b);
Scalar operator<<(const Amount& a, const Amount& b);
Scalar operator>>(const Amount& a, const Amount& b);
Scalar operator==(const Amount& a, const Amount& b);
Scalar operator!=(const Amount& a, const Amount& b);
Scalar operator<(const Amount& a, const Amount& b);
Scalar operator<=(const Amount& a, const Amount& b);
Scalar operator>(const Amount& a, const Amount& b);
Scalar operator>=(const Amount& a, const Amount& b);
Scalar min(const Amount& a, const Amount& b);
Scalar max(const Amount& a, const Amount& b);
Scalar ceil_div(const Amount& a, const Amount& b);
Scalar select(const Amount& condition, const Amount& on, const Amount& off);

Scalar get_block_idx(SourceLoc here = Here());
Scalar get_block_num(SourceLoc here = Here());
/// AR: the bytes that squeezed stores have written.
Scalar get_spr(SourceLoc here = Here());
/// Writes the mask SPR, in bit mode or in counter mode.
void set_vec_mask(const Amount& high, const Amount& low);
void set_mask_count(const Amount& count);
/// Faults, as a kernel does when it meets an index out of range.
void trap(SourceLoc here = Here());

/// Advances by elements.
Ptr operator+(const Ptr& base, const Amount& elements);
/// The same address, for another type of element.
Ptr make_ptr(const Ptr& base, DType type, SourceLoc here = Here());
/// One element of GM or UB. Outside a vector function these take the tile's mutex.
Scalar getval(const Ptr& base, const Amount& offset);
void setval(const Ptr& base, const Amount& offset, const Amount& value);

}  // namespace aivsim::pl
