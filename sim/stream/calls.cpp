#include "sim/stream/calls.h"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // The same functions, on the host's widest SIMD.
#endif

namespace aivsim {
namespace {

template <class T>
XXH128_hash_t hash_of(std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would make equal calls differ");
  return XXH3_128bits(items.data(), items.size_bytes());
}

}  // namespace

FunctionCall::Digest digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = hash_of(bytes);
  return {hash.low64, hash.high64};
}

void find_calls(Piece& piece) {
  piece.calls.clear();
  const std::span<const Event> events = piece.events;
  auto tail = piece.tails.begin();
  size_t span = 0;
  for (size_t at = 0; at < events.size(); ++at) {
    span += events[at].spans;
    if (events[at].kind != EventKind::kBeginFunction) continue;
    const size_t first = at;
    const size_t first_span = span;
    for (; at < events.size() && events[at].kind != EventKind::kEndFunction; ++at) span += events[at].spans;
    if (at == events.size()) return;
    FunctionCall& call = piece.calls.emplace_back(FunctionCall{first, at + 1 - first, span - first_span});
    const XXH128_hash_t of_events = hash_of(events.subspan(first, call.events));
    const XXH128_hash_t of_spans =
        hash_of(std::span<const Span>(piece.spans).subspan(first_span, call.spans));
    std::vector<uint64_t> words{of_events.low64, of_events.high64, of_spans.low64, of_spans.high64};
    // Tails are in no order within a call, but those of an earlier one come first.
    for (; tail != piece.tails.end() && tail->span < span; ++tail) {
      if (tail->span >= first_span) words.insert(words.end(), {tail->span - first_span, tail->used_bytes});
    }
    call.digest = digest_of(std::as_bytes(std::span(words)));
  }
}

}  // namespace aivsim
