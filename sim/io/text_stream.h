// Text files too large to hold, compressed with zstd if the name ends in `.zst`. Failures are InputErrors.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "isa/base/diagnostic.h"

namespace aivsim {

/// Writes beside the target, which only commit() replaces.
class TextWriter {
 public:
  explicit TextWriter(const std::string& path);
  ~TextWriter();

  void write(std::string_view text);
  /// Whether another thread compresses and writes, which changes no byte.
  void use_thread(bool uses);
  void commit();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Tells a compressed file by its contents. Drops a byte order mark and carriage returns.
class LineReader {
 public:
  explicit LineReader(const std::string& path);
  ~LineReader();

  /// Valid until the next call; nothing at the end.
  std::optional<std::string_view> next();
  /// Of the line last given.
  SourceLoc place() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace aivsim
