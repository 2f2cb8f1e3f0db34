// Lets the consumers of the stream do the work of a vector function once for all the calls that are alike.
//
// A tiled kernel calls the same function on the same few buffers of UB again and again, on every core. What
// the pipeline and the race checker make of a call depends only on its events and spans.
#pragma once

#include <unordered_map>

#include "sim/stream/piece.h"

namespace aivsim {

/// Adds to `piece.calls` those that have no body.
void find_calls(Piece& piece);
/// Of the call that ends the piece so far, from these on. `ub_limit` is as for counts_of().
CallBody body_of_last_call(const Piece& piece, size_t first_event, size_t first_span, uint64_t ub_limit);

FunctionCall::Digest digest_of(std::span<const std::byte> bytes);

struct HashOfDigest {
  size_t operator()(const FunctionCall::Digest& digest) const { return digest[0]; }
};

/// What was made of earlier calls. When it has grown large, it starts again.
template <class T>
class CallMemo {
 public:
  const T* find(const FunctionCall& call) const { return find(call.digest); }
  const T* find(const FunctionCall::Digest& digest) const {
    const auto found = known_.find(digest);
    return found == known_.end() ? nullptr : &found->second;
  }

  /// Whether the next addition starts it again.
  bool is_full() const { return bytes_ > kMostBytes; }
  /// `bytes` is what `outcome` holds outside itself.
  void add(const FunctionCall& call, T outcome, size_t bytes) { add(call.digest, std::move(outcome), bytes); }
  void add(const FunctionCall::Digest& digest, T outcome, size_t bytes) {
    if (is_full()) {
      known_.clear();
      bytes_ = 0;
    }
    bytes_ += bytes + sizeof(T) + kBytesPerEntry;
    known_.emplace(digest, std::move(outcome));
  }

 private:
  static constexpr size_t kMostBytes = 4 << 20;
  static constexpr size_t kBytesPerEntry = 64;

  std::unordered_map<FunctionCall::Digest, T, HashOfDigest> known_;
  size_t bytes_ = 0;
};

}  // namespace aivsim
