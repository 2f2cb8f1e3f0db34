// Reads a trace a line at a time. Whatever is cut, corrupt or of a newer version throws InputError with its
// line.
#pragma once

#include "sim/io/text_stream.h"
#include "sim/output/trace/format.h"

namespace aivsim::trace {

struct Item {
  enum class Kind : uint8_t { kLaunch, kBlock, kEvent, kFinding, kBreak, kEndBlock, kEndLaunch, kEnd };

  Kind kind = Kind::kEnd;
  /// The line, or a launch's first.
  std::string_view text;

  // Of an event
  Event event;
  std::vector<Span> spans;
  /// Tail::span counts within `spans`.
  std::vector<Tail> tails;
  uint64_t core = 0;
  /// At the end of a launch, all three are its cycles.
  Times times;
  uint32_t digest = 0;
  /// Its pipe, instruction, registers and bytes.
  std::string_view what;

  Diagnostic finding;
  uint64_t block = 0;
  /// How a block ends; kMore if it was stopped.
  Progress progress = Progress::kMore;
};

class Reader {
 public:
  explicit Reader(const std::string& path);

  /// Valid until the next call. After kEnd, there is nothing more.
  const Item& next();
  /// From a kLaunch to the next.
  const Header& header() const { return header_; }
  SourceLoc place() const { return lines_.place(); }

 private:
  enum class Level : uint8_t { kTrace, kLaunch, kBlock };

  std::string_view line();
  void read_item();
  void read_header();
  void read_in_block();
  void require_checksum(std::string_view recorded, std::string_view what);
  void read_event();
  void read_operation(std::string_view pipe, std::string_view name, std::string_view operands);
  Span read_span(std::string_view word) const;
  void follow(const Event& event);

  LineReader lines_;
  Header header_;
  Item item_;
  std::string first_line_;
  Checksum checksum_;
  Level level_ = Level::kTrace;
  uint32_t summed_from_ = 0;
  uint64_t next_block_ = 0;
  uint64_t ub_bytes_ = 0;
  bool faulted_ = false;  ///< So that blocks may be missing.
  /// For each instruction, the beginning of its vector function; null outside one.
  std::vector<const Inst*> function_of_;
  const Inst* open_function_ = nullptr;
  uint8_t open_warps_ = 0;
  std::vector<uint64_t> raised_;  ///< By flag.
};

}  // namespace aivsim::trace
