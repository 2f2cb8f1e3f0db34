// What the executor needs to run the ordinary instructions of a vector function in few steps.
#pragma once

#include <vector>

#include "isa/lower/code.h"

namespace aivsim {

/// One bit for each vector or mask register, though several share one.
constexpr uint64_t register_bit(RegId reg) {
  if (reg.file == RegFile::kVector) return uint64_t{1} << (reg.index % 48);
  return reg.file == RegFile::kMask ? uint64_t{1} << (48 + reg.index % 16) : 0;
}

struct Shortcut {
  enum class Kind : uint8_t {
    kFolded,   ///< Scalar arithmetic that makes no event.
    kCompute,  ///< Registers to registers.
    kAccess,   ///< A load or store whose addresses come from scalars.
    kNone,     ///< Any other Step::kRun.
    kControl,  ///< Any other step.
  };

  Kind kind = Kind::kNone;
  ExecFn exec = nullptr;
  /// All that it reads or writes, by register_bit().
  uint64_t registers = 0;
  const Inst* inst = nullptr;
};

/// Unless `enabled`, it is kNone or kControl.
Shortcut shortcut_of(const Inst& inst, bool enabled);
/// By Inst::id.
std::vector<Shortcut> shortcuts_of(const Code& code, bool enabled);

}  // namespace aivsim
