#include "sim/timing/vector/banks.h"

#include <algorithm>

namespace aivsim {

Banks::Banks(const Config::Ub& config)
    : config_(config), bank_count_(config.bank_groups * config.banks_per_group), ports_(config.ports) {}

void Banks::reset() {
  std::fill(ports_.begin(), ports_.end(), Port{});
  replay_until_ = 0;
}

uint64_t Banks::groups_of(uint64_t banks) const {
  uint64_t groups = 0;
  for (uint32_t bank = 0; bank < bank_count_; bank += config_.bank_groups) groups |= banks >> bank;
  return groups & (~uint64_t{0} >> (64 - config_.bank_groups));
}

Footprint Banks::footprint(std::span<const Span> spans, bool indexed) const {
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
  // Each different row that a resource is asked for takes a cycle. Writes share a whole group.
  const uint64_t parts = indexed ? config_.sub_banks : 1;
  const uint64_t resources = (spans.front().write ? config_.bank_groups : bank_count_) * parts;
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
  return result;
}

Banks::Refusal Banks::check(Cycle now, const Footprint& access, bool write, bool exclusive) const {
  uint32_t busy = 0;
  uint32_t writing = 0;
  bool collides = false;
  for (const Port& port : ports_) {
    if (port.free_at <= now) continue;
    ++busy;
    writing += port.write ? 1 : 0;
    if (!write && !port.write && (exclusive || port.exclusive)) return Refusal::kPort;
    if (port.banks_free_at <= now) continue;
    const bool merges =
        !write && !port.write && access.identity != 0 && access.identity == port.access.identity;
    const bool same_group =
        write && port.write && (groups_of(access.banks) & groups_of(port.access.banks)) != 0;
    collides = collides || same_group || (!merges && (access.banks & port.access.banks) != 0);
  }
  if (busy == ports_.size() || (write && writing >= config_.write_ports)) return Refusal::kPort;
  return collides ? Refusal::kBank : Refusal::kNone;
}

void Banks::start(Cycle now, const Footprint& access, bool write, bool exclusive, int32_t interval) {
  Port& port = *std::find_if(ports_.begin(), ports_.end(), [&](const Port& p) { return p.free_at <= now; });
  port = {now + std::max(interval, access.cycles), now + access.cycles, access, write, exclusive};
  ++(write ? writes : reads);
  if (access.cycles <= interval) return;
  conflict_cycles += access.cycles - interval;
  if (replay_until_ <= now) replay_from_ = now + interval;
  replay_until_ = std::max(replay_until_, port.free_at);
}

}  // namespace aivsim
