#include "sim/timing/simt/coalescer.h"

#include <algorithm>

#include "isa/ops/threads.h"

namespace aivsim {

uint32_t Coalescer::ub_passes(std::span<const Span> spans, bool atomic) {
  const uint64_t word_bytes = kBlockBytes / config_.ub.sub_banks;
  const uint64_t banks = uint64_t{config_.ub.bank_groups} * config_.ub.sub_banks;
  uint32_t lanes = 0;
  words_.clear();
  for (const Span& span : spans) {
    if (span.space != Space::kUb) continue;
    lanes += span.rows;
    const auto last_word = [&](uint64_t begin) { return (begin + span.bytes - 1) / word_bytes; };
    if (!atomic && spans.size() == 1 && span.rows == 1)
      return static_cast<uint32_t>((last_word(span.address) - span.address / word_bytes) / banks + 1);
    for (uint64_t row = 0; !atomic && row < span.rows; ++row) {
      const uint64_t begin = span.address + row * span.stride;
      for (uint64_t word = begin / word_bytes; word <= last_word(begin); ++word) words_.push_back(word);
    }
  }
  if (atomic || lanes == 0) return lanes;
  std::sort(words_.begin(), words_.end());
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  by_bank_.assign(banks, 0);
  uint32_t passes = 0;
  for (const uint64_t word : words_) passes = std::max(passes, ++by_bank_[word % banks]);
  return passes;
}

std::span<const LineRequest> Coalescer::lines(std::span<const Span> spans, ThreadWork work) {
  const uint64_t line_bytes = config_.simt.cache_line_bytes;
  lines_.clear();
  words_.clear();
  for (const Span& span : spans) {
    const bool merges = work == ThreadWork::kReduction && span.bytes < sizeof(uint64_t);
    const auto earlier_spans = std::ssize(lines_);
    for (uint64_t row = 0; span.space == Space::kGm && row < span.rows; ++row) {
      const uint64_t begin = span.address + row * span.stride;
      const uint64_t end = begin + span.bytes;
      if (merges) words_.push_back(begin);
      for (uint64_t line = begin / line_bytes; line * line_bytes < end; ++line) {
        auto request = std::find_if(lines_.begin(), lines_.begin() + earlier_spans,
                                    [&](const LineRequest& known) { return known.line == line; });
        if (request == lines_.begin() + earlier_spans) {
          if (lines_.empty() || lines_.back().line != line) lines_.push_back({line, 0, 0, merges});
          request = lines_.end() - 1;
        }
        const uint64_t bytes = std::min(end, (line + 1) * line_bytes) - std::max(begin, line * line_bytes);
        request->bytes = static_cast<uint32_t>(std::min(request->bytes + bytes, line_bytes));
        request->updates =
            merges ? std::max<uint16_t>(request->updates, std::count(words_.begin(), words_.end(), begin))
                   : request->updates + 1;
      }
    }
  }
  return lines_;
}

}  // namespace aivsim
