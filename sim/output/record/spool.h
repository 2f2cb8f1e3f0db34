// A compressed scratch file, which keeps long runs out of memory.
#pragma once

#include <memory>
#include <vector>

#include "sim/stream/piece.h"

namespace aivsim {

class Spool {
 public:
  struct Chunk {
    uint64_t offset = 0;
    uint64_t stored = 0;
    uint64_t bytes = 0;
  };

  /// In the folder for temporary files, and without a name. Each call throws InputError if the disk fails.
  Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// Bytes that were written lately give the same chunk again.
  Chunk write_once(std::span<const std::byte> bytes);
  /// `data` has room for `chunk.bytes`.
  void read(const Chunk& chunk, void* data);

  /// Only this process can read it back, as it holds the addresses of instructions.
  Chunk write(const Piece& piece);
  void read(const Chunk& chunk, Piece& piece);

 private:
  Chunk write(const void* data, size_t bytes);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace aivsim
