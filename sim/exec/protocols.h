// Instructions that must be followed by another: a stream's flush, a squeeze's store, and the reset of a
// mode.
#pragma once

#include <map>

#include "isa/ops/context.h"

namespace aivsim {

class Protocols {
 public:
  /// The vendor's compiler for `.pto` decides by itself which squeezes record their size.
  explicit Protocols(bool is_compiled) : is_compiled_(is_compiled) {}

  static bool concerns(const Inst& inst) {
    const OpInfo& info = *inst.form.info;
    return info.writes != 0 || (info.role == Role::kStore && inst.in[0].file == RegFile::kAlign);
  }
  /// Call around each instruction that it concerns.
  void before(const Context& x);
  void after(const Context& x);

  /// Each warns through the context of what is left open.
  void end_function(const Context& x);
  void end_block(const Context& x, const ScalarSpecials& specials);

 private:
  bool is_compiled_;
  /// The stores whose last bytes a stream still holds, by where those end.
  std::map<uint64_t, const Inst*> unflushed_;
  const Inst* squeeze_ = nullptr;  ///< The latest, if no store has followed it.
  const Inst* lost_squeeze_ = nullptr;
  ScalarSpecials previous_;
  /// For each bit of CTRL that is not as the block found it, what changed it.
  std::map<unsigned, const Inst*> changed_bits_;
  std::array<const Inst*, 2> loop_setters_{};
};

}  // namespace aivsim
