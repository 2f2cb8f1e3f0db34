#include "sim/output/record/spool.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include <unistd.h>
#include <zstd.h>

#include "sim/stream/calls.h"

namespace aivsim {
namespace {

[[noreturn]] void fail(int error) {
  const char* const folder = std::getenv("TMPDIR");
  throw InputError({}, "cannot use a scratch file in {}, the folder for temporary files (TMPDIR): {}",
                   folder != nullptr ? folder : "/tmp", std::generic_category().message(error));
}

/// Both directions of a piece's layout, so that it is written once.
template <class Archive, class PieceType>
void visit_piece(Archive& archive, PieceType& piece) {
  archive.value(piece.block);
  archive.value(piece.progress);
  archive.items(piece.events);
  archive.items(piece.spans);
  archive.items(piece.tails);
  archive.items(piece.declarations);
  archive.items(piece.digests);
  archive.size(piece.findings);
  for (auto& finding : piece.findings) {
    archive.value(finding.severity);
    archive.value(finding.count);
    archive.items(finding.kind);
    archive.items(finding.message);
    archive.items(finding.locations);
  }
}

struct Packer {
  std::string& bytes;

  void raw(const void* data, size_t count) const { bytes.append(static_cast<const char*>(data), count); }
  void value(const auto& item) const { raw(&item, sizeof item); }
  void size(const auto& list) const { value(list.size()); }
  void items(const auto& list) const {
    size(list);
    if (!list.empty()) raw(list.data(), list.size() * sizeof list[0]);
  }
};

struct Unpacker {
  const char* next;

  void raw(void* data, size_t count) {
    std::memcpy(data, next, count);
    next += count;
  }
  void value(auto& item) { raw(&item, sizeof item); }
  void size(auto& list) {
    size_t count = 0;
    value(count);
    list.resize(count);
  }
  void items(auto& list) {
    size(list);
    if (!list.empty()) raw(list.data(), list.size() * sizeof list[0]);
  }
};

}  // namespace

struct Spool::Parts {
  int file = -1;
  uint64_t end = 0;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string stored;
  std::string packed;
  CallMemo<Chunk> written;
};

Spool::Spool() : parts_(std::make_unique<Parts>()) {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "aivsim-XXXXXX";
  parts_->file = error ? -1 : mkstemp(path.data());
  if (parts_->file < 0) fail(error ? error.value() : errno);
  unlink(path.c_str());
}

Spool::~Spool() { close(parts_->file); }

Spool::Chunk Spool::write(const void* data, size_t bytes) {
  std::string& stored = parts_->stored;
  stored.resize(ZSTD_compressBound(bytes));
  const size_t size =
      ZSTD_compressCCtx(parts_->compressor.get(), stored.data(), stored.size(), data, bytes, -1);
  if (ZSTD_isError(size) != 0) fail(ENOMEM);
  const ssize_t written = pwrite(parts_->file, stored.data(), size, static_cast<off_t>(parts_->end));
  if (written != static_cast<ssize_t>(size)) fail(written < 0 ? errno : ENOSPC);
  parts_->end += size;
  return {parts_->end - size, size, bytes};
}

Spool::Chunk Spool::write_once(std::span<const std::byte> bytes) {
  const FunctionCall::Digest digest = digest_of(bytes);
  if (const Chunk* known = parts_->written.find(digest)) return *known;
  const Chunk chunk = write(bytes.data(), bytes.size());
  parts_->written.add(digest, chunk, 0);
  return chunk;
}

void Spool::read(const Chunk& chunk, void* data) {
  std::string& stored = parts_->stored;
  stored.resize(chunk.stored);
  if (pread(parts_->file, stored.data(), stored.size(), static_cast<off_t>(chunk.offset)) !=
          std::ssize(stored) ||
      ZSTD_decompressDCtx(parts_->decompressor.get(), data, chunk.bytes, stored.data(), stored.size()) !=
          chunk.bytes)
    fail(EIO);
}

Spool::Chunk Spool::write(const Piece& piece) {
  parts_->packed.clear();
  const Packer packer{parts_->packed};
  visit_piece(packer, piece);
  return write(parts_->packed.data(), parts_->packed.size());
}

void Spool::read(const Chunk& chunk, Piece& piece) {
  parts_->packed.resize(chunk.bytes);
  read(chunk, parts_->packed.data());
  piece.calls.clear();
  Unpacker unpacker{parts_->packed.data()};
  visit_piece(unpacker, piece);
}

}  // namespace aivsim
