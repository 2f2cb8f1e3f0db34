#include "sim/output/trace/writer.h"

#include <charconv>
#include <cstring>

#include "sim/io/text_stream.h"
#include "sim/output/trace/format.h"

namespace aivsim {
namespace {

using namespace trace;

/// Room for the numbers and words of an event, or of one span.
constexpr size_t kRoom = 256;
constexpr size_t kLongestNumber = 20;

// These build a line several times quicker than a format would. Each gives the end of what it wrote.
char* put_one(char* at, char letter) {
  *at = letter;
  return at + 1;
}
char* put_one(char* at, std::string_view text) { return at + text.copy(at, text.size()); }
char* put_one(char* at, std::integral auto number) {
  return std::to_chars(at, at + kLongestNumber, number).ptr;
}
char* put_all(char* at, const auto&... parts) {
  ((at = put_one(at, parts)), ...);
  return at;
}
char* put_hex(char* at, uint64_t number) { return std::to_chars(at, at + kLongestNumber, number, 16).ptr; }

template <size_t Base>
char* put_two_digits(char* at, size_t number) {
  static constexpr auto kPairs = [] {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::array<std::array<char, 2>, Base * Base> pairs{};
    for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kDigits[i / Base], kDigits[i % Base]};
    return pairs;
  }();
  std::memcpy(at, kPairs[number].data(), 2);
  return at + 2;
}

char* put_digest(char* at, uint32_t digest) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) at = put_two_digits<16>(at, digest >> shift & 0xffU);
  return at;
}

/// A cycle mostly differs from the one before only in its last four digits.
class CycleWriter {
 public:
  char* put(char* at, Cycle cycle) {
    if (cycle < kStep) return put_one(at, cycle);
    if (cycle < first_ || cycle - first_ >= kStep) {
      first_ = cycle / kStep * kStep;
      length_ = put_one(leading_.data(), cycle / kStep) - leading_.data();
    }
    std::memcpy(at, leading_.data(), leading_.size());
    const auto rest = static_cast<uint32_t>(cycle - first_);
    return put_two_digits<10>(put_two_digits<10>(at + length_, rest / 100), rest % 100);
  }

 private:
  static constexpr Cycle kStep = 10'000;

  Cycle first_ = 0;
  std::array<char, kLongestNumber> leading_{};
  size_t length_ = 0;
};

bool shows_id(EventKind kind) {
  return kind == EventKind::kSync || kind == EventKind::kBeginThreads || is_of_warp(kind);
}

/// From the instruction's number to the spans, or to `on.id` if that is shown.
std::string operation_of(const Event& event) {
  const bool enqueues = event.kind >= EventKind::kEnqueue;
  const std::string_view pipe = kPipeWords[index_of(event.on.pipe)];
  const std::string_view word = kEventWords[static_cast<size_t>(event.kind)];
  const std::string start = fmt::format("#{} {} ", event.inst->id, enqueues ? kPipeWords[0] : pipe);
  if (event.kind < EventKind::kSync) return start + spelling_of(*event.inst);
  if (event.kind == EventKind::kSync) {
    return fmt::format("{}{} {}:{}:", start, mnemonic(event.inst->form),
                       kSyncWords[static_cast<size_t>(event.on.kind)], kPipeWords[index_of(event.on.peer)]);
  }
  if (is_of_warp(event.kind)) {
    return fmt::format("{}{} {}:", start, event.inst->form.info->name,
                       kWarpWords[event.kind == EventKind::kWarp ? 0 : 1]);
  }
  return fmt::format("{}{} {}", start, word, enqueues ? pipe : shows_id(event.kind) ? "" : "-");
}

class TraceWriter final : public Listener {
 public:
  TraceWriter(const std::string& path, Excerpt excerpt) : file_(path), excerpt_(std::move(excerpt)) {
    put(fmt::format("{}{}", kMagic, kVersion));
  }

  Needs needs() const override { return Needs::kDigests; }

  void begin_launch(const RecordedLaunch& launch) override {
    launch_ = &launch;
    file_.use_thread(launch.threads > 1);
    for (const std::string& line : header_lines(launch, excerpt_.is_everything())) put_summed(line);
    put("end header " + checksum_.take());
    operations_.assign(launch.code.insts.size(), {});
  }

  void piece(size_t core, const Piece& piece, std::span<const Times> times) override {
    if (!excerpt_.has_core(core)) return;
    if (block_ != piece.block) {
      end_block();
      put_summed(fmt::format("block {}", piece.block));
    } else if (excerpt_.is_everything()) {
      put_summed("--");
    }
    block_ = piece.block;
    progress_ = piece.progress;
    std::vector<uint32_t> used(piece.spans.size(), UINT32_MAX);
    for (const Tail& tail : piece.tails) used[tail.span] = tail.used_bytes;
    size_t index = 0;
    size_t size = 0;
    piece.for_each([&](const Event& event, std::span<const Span> spans) {
      if (excerpt_.has(times[index]))
        size = add_line(size, core, event, spans, times[index], piece.digests[index],
                        std::span(used).subspan(spans.data() - piece.spans.data()));
      ++index;
    });
    file_.write({lines_.data(), size});
    for (const Diagnostic& finding : piece.findings) put_summed(finding_line(finding));
  }

  void end_launch() override {
    end_block();
    const LaunchResult& result = launch_->result;
    put("end launch " + (result.timed ? std::to_string(result.cycles) : "-"));
    file_.use_thread(false);
  }

  std::string finish() override {
    put("end trace");
    file_.commit();
    return {};
  }

 private:
  /// The text that all such events of one instruction have.
  struct Operation {
    std::tuple<EventKind, Pipe, SyncKind, Pipe> key;
    /// From the space before its line of source, which the checksum leaves out.
    std::string text;
    size_t summed_from;
  };

  void put(std::string_view line) {
    file_.write(line);
    file_.write("\n");
  }
  void put_summed(std::string_view line) {
    checksum_.add(line);
    put(line);
  }

  void end_block() {
    if (block_)
      put(fmt::format("end block {} {}", kEndWords[static_cast<size_t>(progress_)], checksum_.take()));
    block_.reset();
  }

  char* put_span(char* at, const Span& span) const {
    at = put_all(at, ' ', span.write ? 'w' : 'r');
    if (span.space == Space::kUb) {
      at = put_hex(put_one(at, ":ub:0x"), span.address);
    } else {
      const size_t buffer = launch_->memory.number_at(span.address);
      at = put_hex(put_all(at, ":gm", buffer, ":0x"), span.address - launch_->memory.all()[buffer].address);
    }
    at = put_all(at, '+', span.bytes);
    if (span.rows != 1) at = put_all(at, '*', span.rows, '/', span.stride);
    if (span.atomic) at = put_one(at, ":atomic");
    if (span.bypass_l2) at = put_one(at, ":bypass");
    if (span.dirtied) at = put_one(at, ":dirtied");
    return span.flushes ? put_one(at, ":flush") : at;
  }

  const Operation& operation_for(const Event& event) {
    const std::tuple key{EventKind{event.kind}, event.on.pipe, event.on.kind, event.on.peer};
    std::vector<Operation>& known = operations_[event.inst->id];
    for (const Operation& operation : known) {
      if (operation.key == key) return operation;
    }
    const std::string line = fmt::format(" {} ", event.inst->form.loc.line);
    known.push_back({key, line + operation_of(event), line.size()});
    return known.back();
  }

  /// After the first `size` bytes of `lines_`. Gives their new number.
  size_t add_line(size_t size, size_t core, const Event& event, std::span<const Span> spans,
                  const Times& times, uint32_t digest, std::span<const uint32_t> used) {
    const Operation& operation = operation_for(event);
    const size_t most = size + operation.text.size() + (1 + spans.size()) * kRoom;
    if (most > lines_.size()) lines_.resize(2 * most);
    char* at = put_all(&lines_[size], core, ' ');
    if (times.issue == kUntimed) {
      at = put_one(at, "- - - ");
    } else {
      for (const Cycle cycle : {times.dispatch, times.issue, times.retire})
        at = put_one(cycles_.put(at, cycle), ' ');
    }
    at = put_digest(at, digest);
    const char* const summed = at + operation.summed_from;
    at = put_one(at, operation.text);
    if (shows_id(event.kind)) at = put_one(at, event.on.id);
    for (const Span& span : spans) at = put_span(at, span);
    for (size_t i = 0; i < spans.size(); ++i) {
      if (used[i] != UINT32_MAX) at = put_all(at, " used=", i, ':', used[i]);
    }
    checksum_.add({summed, at});
    return put_one(at, '\n') - lines_.data();
  }

  TextWriter file_;
  Excerpt excerpt_;
  Checksum checksum_;
  const RecordedLaunch* launch_ = nullptr;
  /// By instruction.
  std::vector<std::vector<Operation>> operations_;
  std::optional<uint64_t> block_;
  Progress progress_ = Progress::kMore;
  CycleWriter cycles_;
  std::string lines_;
};

}  // namespace

std::unique_ptr<Listener> make_trace_writer(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<TraceWriter>(path, excerpt);
}

}  // namespace aivsim
