// Runs a kernel: values, checks and timing together.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

#include "sim/check/silence.h"
#include "sim/exec/launch_state.h"
#include "sim/stream/block_source.h"
#include "sim/stream/listener.h"
#include "sim/timing/history.h"

namespace aivsim {

inline constexpr uint64_t kMaxBlocks = 1 << 20;
inline constexpr uint64_t kMaxThreads = 1024;

/// For launches that name no number: the cores that this process may use, shared with its like.
size_t default_threads();
/// For one of so many processes that simulate at once.
void share_host_cores(size_t processes);

/// Throws InputError unless a launch may have so many.
void require_block_count(std::integral auto blocks, const SourceLoc& loc = {}) {
  if (blocks < 1 || std::cmp_greater(blocks, kMaxBlocks))
    throw InputError(loc, "the number of blocks must be from 1 to {}, not {}", kMaxBlocks, blocks);
}

struct TimedLaunch;

/// What a launch of a compiled kernel gives besides the number of its blocks.
struct LaunchShape {
  using Dims = std::array<uint32_t, 3>;

  /// Of a SIMT kernel. Without a grid, the blocks are in a row.
  std::optional<Dims> threads{};
  std::optional<Dims> grid{};
  uint64_t dynamic_ub_bytes = 0;
};

struct LaunchOptions {
  uint64_t blocks = 1;
  bool check = true;
  bool timing = true;
  /// Off, every instruction takes the general path and no call's outcome is reused. No result changes.
  bool shortcuts = true;
  /// Adds a note for each flag or barrier that orders nothing.
  bool report_needless_sync = false;
  /// Counts every step of the executor, folded address arithmetic too.
  uint64_t max_instructions = 1'000'000'000;
  /// Adds notes with the registers that this source line makes, the first few times in this block.
  uint32_t watched_line = 0;
  uint64_t watched_block = 0;
  std::string watched_file{};  ///< As for is_on_line().
  LaunchLabel label{};
  std::vector<Listener*> listeners{};
  /// Called often, with the result so far and an estimate of the share that is done.
  std::function<void(const LaunchResult&, double)> progress{};
  /// Another thread may set this, and the launch then ends with an error.
  const std::atomic<bool>* stop = nullptr;
  std::vector<Silence> silences{};
  /// Called with each access to GM, and the host's address of its first byte.
  std::function<void(const Span&, const uint8_t*)> on_gm_access{};
  /// Times the launch in place of time_launch(). Its pieces then have their masks and the data of GM.
  std::function<void(const TimedLaunch&)> timer{};
  /// The launch finds L2 as this has it, and leaves it there. Null for a cold chip.
  ChipHistory* history = nullptr;
  LaunchShape shape{};
  /// Of the host, with the caller's. 0 is default_threads(). No result depends on it.
  size_t threads = 0;
};

size_t threads_of(const LaunchOptions& options);
uint64_t cores_of(const Config& config, const LaunchOptions& options);

/// Calls `run` with options that only time a launch and add it to `history`. Then puts `memory` back as it
/// was.
void warm_up(const LaunchOptions& options, ChipHistory& history,
             const std::vector<std::span<uint8_t>>& memory,
             const std::function<void(const LaunchOptions&)>& run);

/// `code` must have been lowered for `config.target()`. `arguments` has one value for each parameter; those
/// of GM pointers come from `memory`. A fault is a diagnostic in the result, not an exception.
LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::vector<uint64_t>& arguments, const LaunchOptions& options = {});

/// For a front end that computes values.
LaunchState launch_state(const Code& code, const Config& config, const Buffers& memory,
                         const LaunchOptions& options);

/// As above, for any front end. `make_source` is called once for each core.
LaunchResult launch(const Code& code, const Config& config, const Buffers& memory,
                    const std::function<std::unique_ptr<BlockSource>()>& make_source,
                    const LaunchOptions& options);

}  // namespace aivsim
