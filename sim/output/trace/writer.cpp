#include "sim/output/trace/writer.h"

#include <fmt/compile.h>

#include "sim/io/text_stream.h"
#include "sim/output/trace/format.h"

namespace aivsim {
namespace {

using namespace trace;

class TraceWriter final : public Listener {
 public:
  TraceWriter(const std::string& path, Excerpt excerpt) : file_(path), excerpt_(std::move(excerpt)) {
    put(fmt::format("{}{}", kMagic, kVersion));
  }

  Needs needs() const override { return Needs::kDigests; }

  void begin_launch(const RecordedLaunch& launch) override {
    launch_ = &launch;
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
    const auto out = std::back_inserter(line_);
    line_ += span.write ? " w:" : " r:";
    if (span.space == Space::kUb) {
      fmt::format_to(out, FMT_COMPILE("ub:{:#x}+{}"), span.address, span.bytes);
    } else {
      const size_t buffer = launch_->memory.number_at(span.address);
      fmt::format_to(out, "gm{}:{:#x}+{}", buffer, span.address - launch_->memory.all()[buffer].address,
                     span.bytes);
    }
    if (span.rows != 1) fmt::format_to(out, "*{}/{}", span.rows, span.stride);
    if (span.atomic) line_ += ":atomic";
    if (span.bypass_l2) line_ += ":bypass";
    if (span.dirtied) line_ += ":dirtied";
    if (span.flushes) line_ += ":flush";
  }

  void put_event(size_t core, const Event& event, std::span<const Span> spans, const Times& times,
                 uint32_t digest, std::span<const uint32_t> used) {
    const auto out = std::back_inserter(line_);
    const bool enqueues = event.kind >= EventKind::kEnqueue;
    const std::string_view pipe = kPipeWords[index_of(event.on.pipe)];
    line_.clear();
    if (times.issue == kUntimed) {
      fmt::format_to(out, FMT_COMPILE("{} - - - {:08x} {} "), core, digest, event.inst->form.loc.line);
    } else {
      fmt::format_to(out, FMT_COMPILE("{} {} {} {} {:08x} {} "), core, times.dispatch, times.issue,
                     times.retire, digest, event.inst->form.loc.line);
    }
    const size_t summed = line_.size();
    fmt::format_to(out, FMT_COMPILE("#{} {} "), event.inst->id, enqueues ? kPipeWords[0] : pipe);
    const std::string& spelling = spellings_[event.inst->id];
    if (event.kind == EventKind::kSync) {
      fmt::format_to(out, "{} {}:{}:{}", mnemonic(event.inst->form),
                     kSyncWords[static_cast<size_t>(event.on.kind)], kPipeWords[index_of(event.on.peer)],
                     event.on.id);
    } else if (event.kind < EventKind::kSync) {
      line_ += spelling;
    } else if (is_of_warp(event.kind)) {
      fmt::format_to(out, FMT_COMPILE("{} {}:{}"), event.inst->form.info->name,
                     kWarpWords[event.kind == EventKind::kWarp ? 0 : 1], event.on.id);
    } else if (event.kind == EventKind::kBeginThreads) {
      fmt::format_to(out, "{} {}", kEventWords[static_cast<size_t>(event.kind)], event.on.id);
    } else {
      fmt::format_to(out, "{} {}", kEventWords[static_cast<size_t>(event.kind)], enqueues ? pipe : "-");
    }
    for (const Span& span : spans) add_span(span);
    for (size_t i = 0; i < spans.size(); ++i) {
      if (used[i] != UINT32_MAX) fmt::format_to(out, " used={}:{}", i, used[i]);
    }
    checksum_.add(std::string_view(line_).substr(summed));
    put(line_);
  }

  TextWriter file_;
  Excerpt excerpt_;
  Checksum checksum_;
  const RecordedLaunch* launch_ = nullptr;
  std::vector<std::string> spellings_;
  std::optional<uint64_t> block_;
  Progress progress_ = Progress::kMore;
  std::string line_;
};

}  // namespace

std::unique_ptr<Listener> make_trace_writer(const std::string& path, const Excerpt& excerpt) {
  return std::make_unique<TraceWriter>(path, excerpt);
}

}  // namespace aivsim
