// Judges a launch by the order that its flags and barriers give, from the stream alone and without time.
// docs/checking.md has the rules. What needs values, such as bounds and definedness, the executor finds.
#pragma once

#include <memory>

#include "sim/config/config.h"
#include "sim/stream/buffers.h"
#include "sim/stream/findings.h"
#include "sim/stream/piece.h"

namespace aivsim {

class Checker {
 public:
  /// `memory` only gives GM bytes their names.
  Checker(const Code& code, const Config& config, const Buffers& memory, Findings& findings);
  ~Checker();

  /// Each block's pieces come in order. Blocks may take turns in any way that their barriers allow.
  void consume(const Piece& piece);
  /// Call once, after the last piece.
  void finish();

 private:
  struct Parts;

  const Code& code_;
  const Config& config_;
  const Buffers& memory_;
  Findings& findings_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace aivsim
