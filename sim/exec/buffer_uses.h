// Which buffers of GM a launch has read and written so far, and so what a piece may do ahead of its turn.
//
// It may read a buffer that has been read and never written, and stage writes to one that has been written.
#pragma once

#include "sim/stream/block_source.h"
#include "sim/stream/buffers.h"

namespace aivsim {

class BufferUses {
 public:
  explicit BufferUses(const Buffers& memory) : memory_(memory) {}

  bool is_read_only(const Span& span) const { return use_of(span) == Use::kReadOnly; }
  bool is_written(const Span& span) const { return use_of(span) == Use::kWritten; }
  /// For an access that is made in its turn.
  void add(const Span& span, Turn& turn);

 private:
  enum class Use : uint8_t {
    kNone,
    kReadOnly,
    kAliased,  ///< It shares something with one that is written.
    kWritten
  };

  Use use_of(const Span& span) const;

  const Buffers& memory_;
  std::vector<Use> uses_;  ///< As in Buffers::all(), which may grow.
};

}  // namespace aivsim
