#include "sim/output/trace/writer.h"

#include <charconv>

#include "sim/io/text_stream.h"
#include "sim/output/trace/format.h"

namespace aivsim {
namespace {

using namespace trace;

/// Builds a line several times quicker than a format would.
class Line {
 public:
  /// Room for the numbers and words of an event, or of one span.
  static constexpr size_t kRoom = 256;

  void clear() { size_ = 0; }
  /// Call before adding up to so many bytes.
  void reserve(size_t bytes) {
    if (size_ + bytes > bytes_.size()) bytes_.resize(2 * (size_ + bytes));
  }
  template <class... Parts>
  void add(const Parts&... parts) {
    (add_one(parts), ...);
  }
  void add_hex(uint64_t number) {
    size_ = std::to_chars(end(), end() + kLongestNumber, number, 16).ptr - bytes_.data();
  }
  void add_digest(uint32_t digest) {
    for (int shift = 28; shift >= 0; shift -= 4) add_one("0123456789abcdef"[digest >> shift & 15U]);
  }
  std::string_view text() const { return {bytes_.data(), size_}; }

 private:
  static constexpr size_t kLongestNumber = 20;

  char* end() { return bytes_.data() + size_; }
  void add_one(char letter) { bytes_[size_++] = letter; }
  void add_one(std::string_view text) { size_ += text.copy(end(), text.size()); }
  void add_one(std::integral auto number) {
    size_ = std::to_chars(end(), end() + kLongestNumber, number).ptr - bytes_.data();
  }

  std::string bytes_;
  size_t size_ = 0;
};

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
    spellings_.clear();
    for (const Inst& inst : launch.code.insts) spellings_.push_back(spelling_of(inst));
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
    piece.for_each([&](const Event& event, std::span<const Span> spans) {
      if (excerpt_.has(times[index]))
        put_event(core, event, spans, times[index], piece.digests[index],
                  std::span(used).subspan(spans.data() - piece.spans.data()));
      ++index;
    });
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

  void add_span(const Span& span) {
    line_.reserve(Line::kRoom);
    line_.add(span.write ? " w:" : " r:");
    if (span.space == Space::kUb) {
      line_.add("ub:0x");
      line_.add_hex(span.address);
    } else {
      const size_t buffer = launch_->memory.number_at(span.address);
      line_.add("gm", buffer, ":0x");
      line_.add_hex(span.address - launch_->memory.all()[buffer].address);
    }
    line_.add('+', span.bytes);
    if (span.rows != 1) line_.add('*', span.rows, '/', span.stride);
    if (span.atomic) line_.add(":atomic");
    if (span.bypass_l2) line_.add(":bypass");
    if (span.dirtied) line_.add(":dirtied");
    if (span.flushes) line_.add(":flush");
  }

  void add_operation(const Event& event) {
    const bool enqueues = event.kind >= EventKind::kEnqueue;
    const std::string_view pipe = kPipeWords[index_of(event.on.pipe)];
    const std::string_view word = kEventWords[static_cast<size_t>(event.kind)];
    const std::string& spelling = spellings_[event.inst->id];
    line_.reserve(Line::kRoom + spelling.size());
    line_.add('#', event.inst->id, ' ', enqueues ? kPipeWords[0] : pipe, ' ');
    if (event.kind == EventKind::kSync) {
      line_.add(mnemonic(event.inst->form), ' ', kSyncWords[static_cast<size_t>(event.on.kind)], ':',
                kPipeWords[index_of(event.on.peer)], ':', event.on.id);
    } else if (event.kind < EventKind::kSync) {
      line_.add(spelling);
    } else if (is_of_warp(event.kind)) {
      line_.add(event.inst->form.info->name, ' ', kWarpWords[event.kind == EventKind::kWarp ? 0 : 1], ':',
                event.on.id);
    } else if (event.kind == EventKind::kBeginThreads) {
      line_.add(word, ' ', event.on.id);
    } else {
      line_.add(word, ' ', enqueues ? pipe : "-");
    }
  }

  void put_event(size_t core, const Event& event, std::span<const Span> spans, const Times& times,
                 uint32_t digest, std::span<const uint32_t> used) {
    line_.clear();
    line_.reserve(Line::kRoom);
    if (times.issue == kUntimed) {
      line_.add(core, " - - - ");
    } else {
      line_.add(core, ' ', times.dispatch, ' ', times.issue, ' ', times.retire, ' ');
    }
    line_.add_digest(digest);
    line_.add(' ', event.inst->form.loc.line, ' ');
    const size_t summed = line_.text().size();
    add_operation(event);
    for (const Span& span : spans) add_span(span);
    for (size_t i = 0; i < spans.size(); ++i) {
      line_.reserve(Line::kRoom);
      if (used[i] != UINT32_MAX) line_.add(" used=", i, ':', used[i]);
    }
    checksum_.add(line_.text().substr(summed));
    line_.add('\n');
    file_.write(line_.text());
  }

  TextWriter file_;
  Excerpt excerpt_;
  Checksum checksum_;
  const RecordedLaunch* launch_ = nullptr;
  std::vector<std::string> spellings_;
  std::optional<uint64_t> block_;
  Progress progress_ = Progress::kMore;
  Line line_;
};

}  // namespace

std::unique_ptr<Listener> make_trace_writer(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<TraceWriter>(path, excerpt);
}

}  // namespace aivsim
