// What the modules of a core offer each other through their ports. docs/systemc.md shows how to replace one.
//
// A vector function is timed before the simulation comes to it, so the calls that are made for one have a
// `now` of their own, which counts from that function's launch.
#pragma once

#include <optional>

#include "sim/stream/counters.h"
#include "sim/stream/piece.h"
#include "sim/stream/waveform.h"
#include "sim/timing/systemc.h"
#include "sim/timing/units/state_words.h"

namespace aivsim {

/// What every module of a core is given.
struct CoreContext {
  const Config& config;
  size_t index = 0;
  Counters counters{};
  /// Null unless this launch writes a waveform of this core.
  Probe* probe = nullptr;
};

/// What one vector load or store needs of UB.
struct Footprint {
  uint64_t banks = 0;     ///< Bit (bank * groups + group).
  uint64_t identity = 0;  ///< Equal, and not 0, for reads of the same blocks.
  int32_t cycles = 1;     ///< More than 1 if it collides with itself.
  uint32_t ports = 1;     ///< Two for a load of two registers.

  void describe(StateWords& state) const { state.add(banks, identity, cycles, ports); }
};

class UbInterface : public virtual sc_core::sc_interface {
 public:
  enum class Refusal : uint8_t { kNone, kPort, kBank };
  struct Grant {
    /// The pipeline asks again in the next cycle.
    Refusal refusal = Refusal::kNone;
    /// How much longer than its latency the access takes.
    int32_t late = 0;
  };

  virtual void begin_launch() = 0;

  // For the vector pipeline. An access holds its port for at least `interval` cycles.
  virtual void begin_function() = 0;
  /// `passes` is 0 but for a gather or scatter, which goes through its lanes in that many turns.
  virtual Footprint footprint(std::span<const Span> spans, int32_t passes) const = 0;
  /// An `exclusive` load is the only one under way.
  virtual Grant read(Cycle now, const Footprint& access, int32_t interval, bool exclusive) = 0;
  /// Comes after the loads of its cycle. If it is refused, `access` may be left with only the banks that it
  /// still needs.
  virtual Grant write(Cycle now, Footprint& access, int32_t interval) = 0;
  /// Only the simulator's own modules are asked.
  virtual void describe(StateWords& /*state*/) const {}

  // In the launch's cycles.
  /// The cycles that a scalar load or store takes.
  virtual Cycle scalar_access(Cycle now, const Span& span) = 0;
  /// An engine would move `bytes` in `cycles`. Gives the cycles that UB makes of that.
  virtual Cycle dma_access(Pipe engine, Cycle now, uint32_t bytes, Cycle cycles) = 0;
  /// What a function that starts now loses to the engines, if its gathers and scatters spend that long in UB.
  virtual Cycle dma_contention(Cycle now, Cycle indexed_cycles) = 0;
};

struct Decoded;
struct Operand;
class RegisterFileInterface;

struct PhysicalRegister {
  RegisterFileInterface* file = nullptr;
  /// By its producer and readers until they issue, and by its name until that is written again.
  uint32_t holds = 0;
  Cycle free_from = 0;
  // The pipeline's scoreboard.
  const Decoded* producer = nullptr;
  Cycle issued = kNever;
  /// When its consumers may move to their ports.
  Cycle wakes = kNever;
  Operand* first_waiter = nullptr;

  /// Gives up a hold. True if it was the last.
  bool drop(Cycle from) {
    free_from = std::max(free_from, from);
    return --holds == 0;
  }
};

class RegisterFileInterface : public virtual sc_core::sc_interface {
 public:
  /// Frees all. Gives the register that each name stands for, or null, which stays current for this function.
  virtual std::span<PhysicalRegister* const> begin_function(Cycle now) = 0;
  /// How many may be renamed from now on without asking again. Fewer than `wanted` stall dispatch for this
  /// cycle.
  virtual uint32_t available(Cycle now, uint32_t wanted) = 0;
  /// Gives the name a new register, which that name and the producer hold. The old one loses the name's hold.
  virtual PhysicalRegister& rename(Cycle now, uint32_t name) = 0;
  /// Nothing holds it any more.
  virtual void release(Cycle now, PhysicalRegister& freed) = 0;
  virtual uint32_t in_use(Cycle now) = 0;
  /// Of its free registers. Only the simulator's own modules are asked.
  virtual void describe(StateWords& /*state*/) const {}
};

/// Masks have their values only while something looks: a waveform, or a ChipModule. In a replay they have
/// none.
class MaskUnitInterface : public virtual RegisterFileInterface {
 public:
  // In the launch's cycles.
  virtual void begin_block(Cycle now) = 0;
  virtual void write_spr(Cycle now, const std::optional<MaskSpr::Bits>& bits) = 0;
  virtual void set_counter_mode(Cycle now, bool is_on) = 0;

  // For a vector function.
  virtual void read_spr() = 0;
  /// An instruction issues under this mask.
  virtual void use(Cycle now, const Mask& mask) = 0;
};

}  // namespace aivsim
