// The parts of a trace's text that both its writer and its reader know. docs/traces.md describes the format.
#pragma once

#include "sim/stream/listener.h"

namespace aivsim::trace {

inline constexpr std::string_view kMagic = "aivsim-trace ";
inline constexpr uint64_t kVersion = 1;

inline constexpr std::array<std::string_view, kPipeCount> kPipeWords{"S", "V", "MTE2", "MTE3"};
/// By EventKind. Those without a word go by the name of their instruction.
inline constexpr std::array<std::string_view, 15> kEventWords{"",
                                                              "",
                                                              "",
                                                              "function.begin",
                                                              "function.end",
                                                              "loop.enter",
                                                              "loop.repeat",
                                                              "loop.exit",
                                                              "branch",
                                                              "threads.begin",
                                                              "",
                                                              "",
                                                              "threads.end",
                                                              "enqueue",
                                                              "enqueue.blocked"};
inline constexpr std::array<std::string_view, 8> kSyncWords{
    "set", "wait", "acquire", "try_acquire", "release", "barrier", "barrier_all", "all_cores"};
/// For kWarp and kDivergentWarp, before the warp's number.
inline constexpr std::array<std::string_view, 2> kWarpWords{"warp", "divergent"};
/// By Progress, at a block's end.
inline constexpr std::array<std::string_view, 4> kEndWords{"stopped", "stopped", "finished", "faulted"};

/// The position of `word`. Throws InputError, which calls it `what`, if it is not there.
size_t position_in(std::span<const std::string_view> words, std::string_view word, std::string_view what);

class Checksum {
 public:
  /// A line, without its end.
  void add(std::string_view text);
  /// As eight hex digits. It starts again.
  std::string take();

 private:
  void catch_up();

  uint32_t crc_ = 0;
  std::string pending_;
};

/// What a trace says of a launch before its first block.
struct Header {
  Code code;
  /// They have sizes, but no bytes.
  Buffers memory;
  LaunchLabel label;
  uint64_t blocks = 0;
  bool whole = true;
  /// Otherwise it does not say which buffers it shares with other launches.
  bool has_places = true;
  /// The config keys that shaped the instructions, with their values.
  std::map<std::string, std::string> made_for;
};

std::map<std::string, std::string> shaping_keys(Config config, bool tiled);

std::vector<std::string> header_lines(const RecordedLaunch& launch, bool whole);
/// Takes one of those lines. Throws InputError without a place.
void read_header_line(std::string_view line, Header& header);
/// After the last, checks what the timing model and the checker rely on.
void check_header(const Header& header);

std::string finding_line(const Diagnostic& finding);
Diagnostic read_finding(std::string_view text);

/// Two words: the instruction with its types and modes, and its vector and mask registers.
std::string spelling_of(const Inst& inst);

}  // namespace aivsim::trace
