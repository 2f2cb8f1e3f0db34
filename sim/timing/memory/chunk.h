// What aivsim's cores tell aivsim's own memory beyond the generic payload. Any other target may ignore it.
#pragma once

#include <tlm>

#include "isa/ops/context.h"
#include "sim/stream/cycle.h"

namespace aivsim {

/// A DMA engine asks for one chunk at a time, which may have several rows and so several payloads. The memory
/// times the whole chunk when it sees the first.
struct ChunkExtension final : tlm::tlm_extension<ChunkExtension> {
  bool is_first = false;  ///< Never of a scalar access, whose time is the scalar unit's own.
  Span span;
  uint64_t engine = 0;
  uint64_t copy = 0;  ///< Which of that engine's copies it is part of.

  // The answer.
  /// Until the chunk has been served, and so the engine may ask for another.
  Cycle service_cycles = 0;
  /// How much later than on an idle chip the data arrives. The engine need not wait for it.
  Cycle extra_latency = 0;

  tlm::tlm_extension_base* clone() const override { return new ChunkExtension(*this); }
  void copy_from(const tlm::tlm_extension_base& other) override {
    *this = dynamic_cast<const ChunkExtension&>(other);
  }
};

}  // namespace aivsim
