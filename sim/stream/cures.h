// How messages name instructions and spell what cures a finding, in the language of the kernel.
#pragma once

#include <optional>

#include "sim/stream/piece.h"

namespace aivsim {

/// `what`, after the library function that the user called if there is one: `DataCopy's pto.mte_gm_ub`.
std::string as_called(const SourceLoc& loc, std::string_view what);
std::string as_called(const Inst& inst);

/// Such as `line 7`, with the file if that is not the one of `here`.
std::string line_as_seen_from(const SourceLoc& here, const SourceLoc& loc);

class Cures {
 public:
  /// For running text.
  struct Words {
    const char* set;
    const char* wait;
    const char* acquire;
    const char* release;
    const char* buffers;  ///< What a kernel keeps in UB.
  };

  /// A place with a stack is PyPTO's or PTO if it is from text, and otherwise compiled; if it calls no
  /// library function, `other` tells which API it is. A line with neither stack nor column is a call of the
  /// builder, and any other place is PTO.
  explicit Cures(const SourceLoc& loc, const SourceLoc& other = {});

  const Words& words() const;
  /// One of the calls among them, with its article.
  std::string one(const char* call) const;

  // Statements, without quotes. `flag` is the set.
  std::string set_flag(const Sync& flag) const;
  std::string wait_flag(const Sync& flag) const;
  std::string pipe_barrier(Pipe pipe) const;
  std::string barrier_of_all_pipes() const;
  std::string barrier_across_cores() const;
  /// The call that flushes the data cache.
  const char* flush() const;
  /// Each side is spelled as in a mem_bar's kind: `VST`, `VLD`, `ST` or `LD`.
  std::string memory_barrier(std::string_view before, std::string_view after) const;

  /// The calls of a queue that hand its tensor from one pipe to another, if a queue can.
  static std::optional<std::pair<const char*, const char*>> queue_calls(Pipe from, Pipe to);

  /// The sentence that ends the message of a deadlock.
  std::string for_deadlock() const;

 private:
  enum Language : uint8_t { kPto, kBuilder, kAscendC, kCApi, kBuiltins, kPyPto };

  std::string flag_statement(const Sync& flag, bool sets) const;

  Language language_ = kPto;
};

}  // namespace aivsim
