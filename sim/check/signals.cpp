#include "sim/check/signals.h"

namespace aivsim {

bool Knowledge::learn(uint64_t block, const Clock& clock) {
  if (std::all_of(kPipes.begin(), kPipes.end(),
                  [&](Pipe pipe) { return clock[index_of(pipe)] <= of(block, pipe); }))
    return false;
  if (clocks_.use_count() != 1)
    clocks_ = std::make_shared<std::vector<Clock>>(clocks_ ? *clocks_ : std::vector<Clock>());
  clocks_->resize(std::max<size_t>(clocks_->size(), block + 1));
  join((*clocks_)[block], clock);
  return true;
}

bool Knowledge::learn(const Knowledge& other) {
  if (!other.clocks_ || other.clocks_ == clocks_) return false;
  bool is_news = false;
  for (size_t block = other.clocks_->size(); block-- > 0;)
    is_news = learn(block, (*other.clocks_)[block]) || is_news;
  return is_news;
}

bool Signals::may_signal(const Inst& writer) const {
  const auto count = word_counts_.find(&writer);
  return count == word_counts_.end() || count->second < kMostWordsOfOneWriter;
}

void Signals::write(uint64_t address, Word word) {
  const auto [entry, is_new] = words_.try_emplace(address);
  Word& old = entry->second;
  if (is_new) ++word_counts_[word.writer];
  if (word.is_atomic && !is_new) {
    old.known.learn(old.block, old.clock);
    old.known.learn(word.known);
    word.known = std::move(old.known);
  }
  old = std::move(word);
}

std::vector<Signals::Word> Signals::words_in(const ByteRange& bytes, uint64_t block) const {
  std::vector<Word> found;
  auto at = words_.lower_bound(bytes.begin - std::min(bytes.begin, kMostWrittenBytes));
  for (; at != words_.end() && at->first < bytes.end; ++at) {
    const Word& word = at->second;
    if (word.end > bytes.begin && (word.block != block || word.is_atomic)) found.push_back(word);
  }
  return found;
}

void Signals::add_accesses(uint64_t block, const Accessor& accessor, AccessHistory history,
                           const Knowledge& known) {
  has_too_many_blocks_ = has_too_many_blocks_ || block >= kMostBlocks;
  if (has_too_many_blocks_) return;
  stretches_[accessor.key()][block].push_back({std::move(history), known});
  ++stretch_count_;
}

bool Signals::is_excused(const Accessor& accessor, const Accessor& other) const {
  if (accessor.write_back > WriteBack::kFlushed || other.write_back > WriteBack::kFlushed) return false;
  const auto is_poll = [&](const Inst* inst) { return polls_.contains(inst); };
  const auto readers = readers_.find(accessor.inst);
  return is_poll(accessor.inst) || (released_.contains(accessor.inst) && acquired_.contains(other.inst)) ||
         (readers != readers_.end() && std::any_of(readers->second.begin(), readers->second.end(), is_poll));
}

ByteRange Signals::unordered_bytes(const Race& race, std::vector<Stretch>& earlier, const Stretch& later) {
  const Time known = later.known.of(race.earlier_block, race.earlier.pipe);
  const auto is_known = [&](const Stretch& stretch) { return stretch.history.latest() <= known; };
  std::vector<Rows> touched;
  for (auto at = std::partition_point(earlier.begin(), earlier.end(), is_known); at != earlier.end(); ++at) {
    const Time ordered = at->known.of(race.later_block, race.later.pipe);
    if (later.history.latest() <= ordered) break;
    if (!at->history.hull().meets(later.history.hull())) continue;
    later.history.list(touched, ordered);
    for (const Rows& rows : touched) {
      if (const ByteRange bytes = at->history.touched_after(known, rows); !bytes.empty()) return bytes;
    }
  }
  return {};
}

std::optional<Race> Signals::judge(const Race& race) {
  if (is_excused(race.earlier, race.later) || is_excused(race.later, race.earlier)) return std::nullopt;
  if (readers_.empty() || has_too_many_blocks_) return race;
  Race found = race;
  found.count = 1;
  for (const auto& [later_block, stretches] : stretches_[race.later.key()]) {
    for (auto& [earlier_block, earlier] : stretches_[race.earlier.key()]) {
      std::tie(found.earlier_block, found.later_block) = std::pair(earlier_block, later_block);
      for (size_t at = 0; earlier_block != later_block && at < stretches.size(); ++at) {
        found.bytes = unordered_bytes(found, earlier, stretches[at]);
        if (!found.bytes.empty()) return found;
      }
    }
  }
  return std::nullopt;
}

void Signals::clear() {
  std::set<const Inst*> polls = std::move(polls_);
  *this = {};
  polls_ = std::move(polls);
}

}  // namespace aivsim
