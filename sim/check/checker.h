#pragma once
#include "sim/config/config.h"
#include "sim/exec/buffers.h"
#include "sim/report/findings.h"
#include "sim/stream/piece.h"
namespace aivsim {
struct Checker {
  Checker(const Code&, const Config&, const Buffers&, Findings&, bool) {}
  void consume(const Piece&) {}
  void finish() {}
};
}  // namespace aivsim
