// A launch's stream with the time of every event, for whatever writes it down or draws it.
#pragma once

#include "sim/config/config.h"
#include "sim/stream/buffers.h"
#include "sim/stream/piece.h"
#include "sim/stream/result.h"
#include "sim/stream/times.h"

namespace aivsim {

class Probe;
struct Breakpoint;

/// What a launch was part of.
struct LaunchLabel {
  std::string operator_name{};  ///< Empty for a kernel that is run by itself.
  std::string operands{};
  /// Whether the tiler made the kernel for this config.
  bool tiled = false;
  /// Whether its pieces have the findings and tails that the checks add.
  bool checked = true;
  std::optional<TilingReport> tiling{};
  /// It is timed as a repeat: all launches of the run have been made once before.
  bool is_repeat = false;
};

struct RecordedLaunch {
  const Code& code;
  const Config& config;
  const Buffers& memory;
  const LaunchLabel& label;
  const LaunchResult& result;
  /// Of the host, which the listeners may use.
  size_t threads = 1;
};

/// Hears of each launch when it is over, so the result is known from the start. Blocks come one after
/// another, from block 0, and each one's pieces in order. A block that a fault cut short just stops.
class Listener {
 public:
  /// Each costs more than the one before, and includes it.
  enum class Needs : uint8_t { kResult, kEvents, kDigests };

  virtual ~Listener() = default;

  virtual Needs needs() const { return Needs::kEvents; }

  /// Asked before a timed launch: where that core should report its signals, if anywhere.
  virtual Probe* probe(size_t /*core*/) { return nullptr; }
  /// Asked before a launch.
  virtual Breakpoint* breakpoint() { return nullptr; }
  /// `launch` is valid until end_launch().
  virtual void begin_launch(const RecordedLaunch& launch) = 0;
  /// There is one Times for each event, in cycles from the start of the launch.
  virtual void piece(size_t /*core*/, const Piece& /*piece*/, std::span<const Times> /*times*/) {}
  virtual void end_launch() {}
  /// After the last launch: completes its file, or gives text for standard output. Throws InputError.
  virtual std::string finish() = 0;
};

}  // namespace aivsim
