#include "sim/timing/vector/banks.h"

#include <algorithm>

namespace aivsim {

Banks::Banks(const Config::Ub& config)
    : config_(config),
      bank_count_(config.bank_groups * config.banks_per_group),
      readers_(config.ports),
      writers_(std::min(config.ports, config.write_ports)) {}

void Banks::reset() {
  std::fill(readers_.begin(), readers_.end(), Access{});
  std::fill(writers_.begin(), writers_.end(), Access{});
  landing_.clear();
  replay_until_ = 0;
}

uint64_t Banks::groups_of(uint64_t banks) const {
  uint64_t groups = 0;
  for (uint32_t bank = 0; bank < bank_count_; bank += config_.bank_groups) groups |= banks >> bank;
  return groups & (~uint64_t{0} >> (64 - config_.bank_groups));
}

Footprint Banks::footprint(std::span<const Span> spans, int32_t passes) const {
  Footprint result;
  if (spans.empty()) return result;
  const uint64_t first = spans.front().address / kBlockBytes;
  if (const uint64_t blocks = (spans.front().end() + kBlockBytes - 1) / kBlockBytes - first;
      spans.size() == 1 && blocks <= config_.bank_groups) {
    const uint64_t run = ~uint64_t{0} >> (64 - blocks);
    const uint64_t shift = first & (bank_count_ - 1);
    result.banks = (run << shift | (shift == 0 ? 0 : run >> (bank_count_ - shift))) &
                   (~uint64_t{0} >> (64 - bank_count_));
    result.identity = first << 8U | blocks;
    return result;
  }
  if (spans.size() == 1 && spans.front().bytes > kVectorBytes) result.ports = std::min(2U, config_.ports);
  // A port reaches one row of each group in a cycle, or one row of each of its sub-banks.
  const uint64_t parts = passes != 0 ? config_.sub_banks : 1;
  const uint64_t resources = config_.bank_groups * parts;
  std::vector<uint64_t> cells;
  for (const Span& span : spans) {
    for (uint64_t cell = span.address * parts / kBlockBytes; cell <= (span.end() - 1) * parts / kBlockBytes;
         ++cell)
      cells.push_back(cell);
  }
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  std::vector<int32_t> rows(resources);
  for (const uint64_t cell : cells) {
    result.banks |= uint64_t{1} << (cell / parts & (bank_count_ - 1));
    result.cycles = std::max(result.cycles, ++rows[cell & (resources - 1)]);
  }
  if (spans.size() == 1 && !spans.front().write) {
    // An unaligned stream holds the block that it shares with the load before.
    const uint64_t width = uint64_t{result.ports} * config_.bank_groups * kBlockBytes;
    result.cycles = static_cast<int32_t>((spans.front().bytes + width - 1) / width);
  }
  if (passes != 0 && result.cycles > 1) result.cycles *= passes;
  return result;
}

Banks::Refusal Banks::read(Cycle now, const Footprint& access, int32_t interval, bool exclusive) {
  uint32_t ports = access.ports;
  uint64_t banks = 0;
  Access* free = nullptr;
  for (Access& other : readers_) {
    if (other.free_at <= now) {
      free = &other;
      continue;
    }
    if (exclusive || other.exclusive) return Refusal::kPort;
    ports += other.footprint.ports;
    const bool merges = access.identity != 0 && access.identity == other.footprint.identity;
    if (other.banks_free_at > now && !merges) banks |= other.footprint.banks;
  }
  const Cycle issued = now - config_.store_delay;
  for (const Access& store : landing_) {
    if (store.banks_free_at <= issued || store.banks_free_at - store.footprint.cycles > issued) continue;
    ++ports;
    if (store.replays) return Refusal::kBank;
    if (config_.store_conflicts) banks |= store.footprint.banks;
  }
  if (free == nullptr || ports > config_.ports) return Refusal::kPort;
  if ((banks & access.banks) != 0) return Refusal::kBank;
  *free = started(now, access, interval);
  free->exclusive = exclusive;
  ++reads;
  return Refusal::kNone;
}

Banks::Refusal Banks::write(Cycle now, const Footprint& access, int32_t interval) {
  Access* free = nullptr;
  uint64_t banks = 0;
  for (Access& other : writers_) {
    if (other.free_at <= now) free = &other;
    if (other.banks_free_at > now) banks |= other.footprint.banks;
  }
  if (free == nullptr) return Refusal::kPort;
  for (const Access& load : readers_) {
    if (load.replays && load.banks_free_at > now + config_.store_delay) return Refusal::kBank;
  }
  if (banks != 0 && (groups_of(banks) & groups_of(access.banks)) != 0) return Refusal::kBank;
  while (!landing_.empty() && landing_.front().banks_free_at + config_.store_delay <= now)
    landing_.erase(landing_.begin());
  landing_.push_back(*free = started(now, access, interval));
  ++writes;
  return Refusal::kNone;
}

Banks::Access Banks::started(Cycle now, const Footprint& access, int32_t interval) {
  if (access.cycles > interval) {
    conflict_cycles += access.cycles - interval;
    if (replay_until_ <= now) replay_from_ = now + interval;
    replay_until_ = std::max(replay_until_, now + access.cycles);
  }
  return {now + std::max(interval, access.cycles), now + access.cycles, access, access.cycles > interval};
}

}  // namespace aivsim
