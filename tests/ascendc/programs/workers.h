// The kernels of workers.asc. In each, a block doubles its tiles of `x` into `y`, and does something more.
#pragma once

#include <cstdint>

namespace workers {

inline constexpr uint32_t kTile = 2048;
inline constexpr uint32_t kTiles = 12;
inline constexpr uint32_t kBlocks = 6;
inline constexpr uint32_t kElements = kBlocks * kTiles * kTile;

enum class More : uint8_t {
  kNothing,
  kAtomicSum,         ///< Of all tiles, into the tile after the last.
  kPoll,              ///< Each block waits near its end for the next one to pass its middle.
  kTickets,           ///< Each tile's first element is a number from a global counter.
  kTicketsByPointer,  ///< The same, through a pointer that the block took at its start.
  kLibraryState,      ///< Or one from drand48().
  kBlockLocal,        ///< Or from a counter of the block's own.
  kClock,             ///< Or the cycle counter.
  kRace,              ///< A block overwrites the others' input.
  kLateBranch,        ///< From tile 7 on, the odd blocks take a new way through the function, and quadruple.
  kTrap,              ///< Block 1 divides by zero.
  kThreads,           ///< Threads add 1 to every third tile.
  kFreshRegisters,    ///< The function adds to a register that it declares anew in each trip.
  kFactorByBlock,     ///< Its factor is the block's index, which it asks for itself.
  kFactorOnStack,     ///< Or the tile's, through a pointer to a local variable.
  kFactorInGlobal,    ///< Or through a global.
};

/// `x` and `y` have a tile more than kElements.
void launch(More more, float* x, float* y);

}  // namespace workers
