// The chip as a module of a user's own SystemC platform. docs/systemc.md has an example.
#pragma once

#include <tlm>

#include "sim/run.h"
#include "sim/timing/core/parts.h"
#include "sim/timing/memory/transport.h"

namespace aivsim {

class CoreArray;

/// The part of the platform's memory that a GM pointer may reach. The pointer points to its first byte.
struct MemoryRange {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

/// A range for a GM pointer. For any other parameter, its bits as a scalar register holds them.
using ChipArgument = std::variant<MemoryRange, uint64_t>;

struct ChipOptions {
  /// That of the config's `chip.clock_mhz`, if not given.
  std::optional<sc_core::sc_time> period{};
  Transport transport{};
  CoreParts parts{};
};

/// It has the config's `chip.cores`. It never starts or stops the simulation, and any number can coexist.
class ChipModule final : public sc_core::sc_module {
 public:
  ChipModule(const sc_core::sc_module_name& name, Config config, const ChipOptions& options = {});
  ~ChipModule() override;

  tlm::tlm_initiator_socket<> socket{"socket"};

  const Config& config() const { return config_; }

  /// From a process, or before the simulation starts. `code` must have been lowered for config(), and must
  /// last until done(). Throws InputError if the chip is busy or the arguments do not suit.
  void launch(const Code& code, const std::vector<ChipArgument>& arguments,
              const LaunchOptions& options = {});
  bool is_busy() const { return pending_ != nullptr; }
  /// At the end of each launch, when all its writes are in memory.
  const sc_core::sc_event& done() const { return done_; }
  /// Of the last launch that is done. A fault is among its diagnostics.
  const LaunchResult& result() const { return result_; }

 private:
  struct Pending;

  [[noreturn]] void serve();
  LaunchResult run(Pending& launch);

  Config config_;
  std::unique_ptr<CoreArray> cores_;
  std::unique_ptr<Pending> pending_;
  LaunchResult result_;
  sc_core::sc_event launched_;
  sc_core::sc_event loaded_;
  sc_core::sc_event done_;
};

}  // namespace aivsim
