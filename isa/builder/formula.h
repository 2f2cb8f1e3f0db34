// C++ operators on registers, so that a formula reads as one. Each is a call of vf.h on all lanes.
#pragma once

#include "isa/builder/vf.h"

namespace aivsim::pl {

inline Reg operator+(const Reg& a, const vf::Operand& b) { return vf::add(a, b, b.here); }
inline Reg operator-(const Reg& a, const vf::Operand& b) { return vf::sub(a, b, b.here); }
inline Reg operator*(const Reg& a, const vf::Operand& b) { return vf::mul(a, b, b.here); }
inline Reg operator/(const Reg& a, const vf::Operand& b) { return vf::div(a, b, b.here); }
inline Reg operator&(const Reg& a, const vf::Operand& b) { return vf::and_(a, b, b.here); }
inline Reg operator|(const Reg& a, const vf::Operand& b) { return vf::or_(a, b, b.here); }
inline Reg operator^(const Reg& a, const vf::Operand& b) { return vf::xor_(a, b, b.here); }
inline Reg operator<<(const Reg& a, const vf::Operand& b) { return vf::shift_left(a, b, b.here); }
inline Reg operator>>(const Reg& a, const vf::Operand& b) { return vf::shift_right(a, b, b.here); }

inline Reg operator+(const Amount& a, const Reg& b) { return b + a; }
inline Reg operator*(const Amount& a, const Reg& b) { return b * a; }
inline Reg operator-(const Amount& a, const Reg& b) {
  return vf::sub(vf::full(a, b.dtype(a.here), a.here), b, a.here);
}
inline Reg operator/(const Amount& a, const Reg& b) {
  return vf::div(vf::full(a, b.dtype(a.here), a.here), b, a.here);
}

}  // namespace aivsim::pl
