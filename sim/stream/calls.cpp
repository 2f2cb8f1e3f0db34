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

/// Tails are in no order within a call, but those of an earlier one come first. Advances `tail`.
FunctionCall::Digest digest_of_call(const Piece& piece, const FunctionCall& call, size_t first_span,
                                    size_t& tail) {
  const XXH128_hash_t of_events = hash_of(std::span(piece.events).subspan(call.first_event, call.events));
  const XXH128_hash_t of_spans = hash_of(std::span(piece.spans).subspan(first_span, call.spans));
  std::vector<uint64_t> words{of_events.low64, of_events.high64, of_spans.low64, of_spans.high64};
  for (; tail < piece.tails.size() && piece.tails[tail].span < first_span + call.spans; ++tail) {
    const auto [span, used_bytes] = piece.tails[tail];
    if (span >= first_span) words.insert(words.end(), {span - first_span, used_bytes});
  }
  return digest_of(std::as_bytes(std::span(words)));
}

}  // namespace

FunctionCall::Digest digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = hash_of(bytes);
  return {hash.low64, hash.high64};
}

void find_calls(Piece& piece) {
  const std::span<const Event> events = piece.events;
  size_t calls = 0;
  size_t tail = 0;
  size_t span = 0;
  for (size_t at = 0; at < events.size(); ++at) {
    span += events[at].spans;
    if (events[at].kind != EventKind::kBeginFunction) continue;
    const size_t first = at;
    const size_t first_span = span;
    for (; at < events.size() && events[at].kind != EventKind::kEndFunction; ++at) span += events[at].spans;
    if (at == events.size()) return;
    const auto place = piece.calls.begin() + static_cast<ptrdiff_t>(calls++);
    if (place != piece.calls.end() && place->first_event == first) continue;
    FunctionCall& call = *piece.calls.insert(place, {first, at + 1 - first, span - first_span});
    call.digest = digest_of_call(piece, call, first_span, tail);
  }
}

CallBody body_of_last_call(const Piece& piece, size_t first_event, size_t first_span, uint64_t ub_limit) {
  const std::span events = std::span(piece.events).subspan(first_event);
  const std::span spans = std::span(piece.spans).subspan(first_span);
  size_t first_tail = 0;
  CallBody body{{events.begin(), events.end()},
                {spans.begin(), spans.end()},
                {spans.begin(), spans.end()},
                digest_of_call(piece, {first_event, events.size(), spans.size()}, first_span, first_tail),
                counts_of(events.subspan(1), spans, ub_limit)};
  for (const Tail& tail : piece.tails) {
    if (tail.span >= first_span) body.used_spans[tail.span - first_span].bytes = tail.used_bytes;
  }
  return body;
}

}  // namespace aivsim
