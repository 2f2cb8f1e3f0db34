// What an instruction has just produced, for traces and for people.
#pragma once

#include <span>

#include "isa/lower/code.h"
#include "sim/stream/buffers.h"
#include "sim/stream/piece.h"

namespace aivsim {

/// The CRC-32 of its result registers and of the bytes that it wrote.
uint32_t digest_of(const Context& x, std::span<const Span> spans, const Buffers& memory);
/// Of an instruction that is about to run.
EventMask governing_value(const Context& x);
/// As in Piece::gm_data.
std::vector<uint8_t> gm_data_of(const Span& span, const Buffers& memory);

/// Its results, or for a store the registers that it stored, a line each. Empty if there are none.
/// `numbered`: the registers have been allocated, so their numbers mean something.
std::string registers_text(const Context& x, const Code& code, bool numbered);

}  // namespace aivsim
