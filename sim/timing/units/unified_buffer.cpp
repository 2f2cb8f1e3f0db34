#include "sim/timing/units/unified_buffer.h"

#include <algorithm>
#include <cmath>

namespace aivsim {

UnifiedBuffer::UnifiedBuffer(const sc_core::sc_module_name& name, CoreContext& core)
    : sc_module(name),
      core_(core),
      config_(core.config.ub),
      bank_count_(config_.bank_groups * config_.banks_per_group),
      readers_(config_.ports),
      writers_(std::min(config_.ports, config_.write_ports)) {}

void UnifiedBuffer::begin_launch() {
  dma_ = {};
  if (core_.probe != nullptr) core_.probe->set("ub.conflict", 0, Sample::number(0, 1));
}

void UnifiedBuffer::begin_function() {
  std::fill(readers_.begin(), readers_.end(), Access{});
  std::fill(writers_.begin(), writers_.end(), Access{});
}

uint64_t UnifiedBuffer::groups_of(uint64_t banks) const {
  uint64_t groups = 0;
  for (uint32_t bank = 0; bank < bank_count_; bank += config_.bank_groups) groups |= banks >> bank;
  return groups & (~uint64_t{0} >> (64 - config_.bank_groups));
}

uint64_t UnifiedBuffer::banks_of(uint64_t groups) const {
  uint64_t banks = 0;
  for (uint32_t bank = 0; bank < bank_count_; bank += config_.bank_groups) banks |= groups << bank;
  return banks;
}

uint64_t UnifiedBuffer::full_groups(Cycle now) const {
  uint64_t full = ~uint64_t{0};
  uint64_t written = 0;
  uint32_t ports = 0;
  uint64_t identity = 0;
  const auto count = [&](const Access& access) {
    ports += access.footprint.ports;
    full &= groups_of(access.footprint.banks);
  };
  for (const Access& load : readers_) {
    if (load.banks_free_at <= now) continue;
    if (std::exchange(identity, load.footprint.identity) != identity || identity == 0) count(load);
  }
  for (const Access& store : writers_) {
    if (store.banks_free_at <= now) continue;
    count(store);
    written |= groups_of(store.footprint.banks);
  }
  return written | (ports >= config_.ports ? groups_of(full) : 0);
}

Footprint UnifiedBuffer::footprint(std::span<const Span> spans, int32_t passes) const {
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

[[gnu::flatten]] UbInterface::Grant UnifiedBuffer::read(Cycle now, const Footprint& access, int32_t interval,
                                                        bool exclusive) {
  uint32_t ports = access.ports;
  uint64_t banks = 0;
  Access* free = nullptr;
  for (Access& other : readers_) {
    if (other.free_at <= now) {
      free = &other;
      continue;
    }
    if (exclusive || other.exclusive) return {Refusal::kPort};
    ports += other.footprint.ports;
    const bool merges = access.identity != 0 && access.identity == other.footprint.identity;
    if (other.banks_free_at > now && !merges) banks |= other.footprint.banks;
  }
  for (const Access& store : writers_) {
    if (store.replays && store.banks_free_at > now) return collision(now);
  }
  if (free == nullptr || ports > config_.ports) return {Refusal::kPort};
  if ((banks & access.banks) != 0) return collision(now);
  const Grant grant = start(*free, now, access, interval);
  free->exclusive = exclusive;
  ++reads_;
  if (core_.probe != nullptr) show("read", &readers_.back() - free, now, access);
  return grant;
}

[[gnu::flatten]] UbInterface::Grant UnifiedBuffer::write(Cycle now, Footprint& access, int32_t interval) {
  const auto free =
      std::find_if(writers_.begin(), writers_.end(), [&](const Access& port) { return port.free_at <= now; });
  if (free == writers_.end()) return {Refusal::kPort};
  uint64_t read = 0;
  for (const Access& load : readers_) {
    if (load.banks_free_at <= now) continue;
    if (load.replays) return collision(now);
    read |= load.footprint.banks;
  }
  const uint64_t without_port = access.banks & banks_of(full_groups(now));
  const uint64_t refused = without_port | (access.banks & read);
  const bool takes_part = refused != access.banks && access.cycles == 1;
  if (core_.probe != nullptr && (refused == 0 || takes_part))
    show("write", free - writers_.begin(), now, {access.banks & ~refused, 0, access.cycles});
  if (refused != 0) {
    if (takes_part) access.banks = refused;
    return without_port != 0 ? Grant{Refusal::kPort} : collision(now);
  }
  ++writes_;
  return start(*free, now, access, interval);
}

void UnifiedBuffer::describe(StateWords& state) const {
  for (const std::vector<Access>* ports : {&readers_, &writers_}) {
    for (const Access& access : *ports) {
      state.add_time(access.free_at);
      state.add_time(access.banks_free_at);
      if (std::max(access.free_at, access.banks_free_at) <= state.now) continue;
      access.footprint.describe(state);
      state.add(access.replays, access.exclusive);
    }
  }
}

UbInterface::Grant UnifiedBuffer::start(Access& port, Cycle now, const Footprint& access, int32_t interval) {
  const int32_t late = std::max(access.cycles - interval, 0);
  replay_cycles_ += late;
  // A load of two registers has the banks for as long as the ports.
  port = {now + interval + late, now + std::max(access.cycles, access.ports > 1 ? interval : 0), access,
          late != 0};
  if (late != 0 && core_.probe != nullptr) show_conflict(now + interval, port.free_at);
  return {Refusal::kNone, late};
}

UbInterface::Grant UnifiedBuffer::collision(Cycle now) const {
  if (core_.probe != nullptr) show_conflict(now, now + 1);
  return {Refusal::kBank};
}

[[gnu::noinline]] void UnifiedBuffer::show_conflict(Cycle from, Cycle until) const {
  core_.probe->set_in_function("ub.conflict", from, Sample::number(1, 1), until);
}

[[gnu::noinline]] void UnifiedBuffer::show(const char* kind, ptrdiff_t port, Cycle from,
                                           const Footprint& access) const {
  core_.probe->set_in_function(fmt::format("ub.{}{}_banks", kind, port), from,
                               Sample::number(access.banks, bank_count_), from + access.cycles);
}

Cycle UnifiedBuffer::scalar_access(Cycle now, const Span& span) {
  const Cycle cycles = core_.config.scalar.ub_access_cycles;
  if (core_.probe != nullptr) {
    core_.probe->set("ub.scalar_banks", now, Sample::number(footprint({&span, 1}, 0).banks, bank_count_),
                     now + cycles);
  }
  return cycles;
}

Cycle UnifiedBuffer::dma_access(Pipe engine, Cycle now, uint32_t bytes, Cycle cycles) {
  const double rate = bytes / static_cast<double>(std::max<Cycle>(cycles, 1));
  dma_[index_of(engine)] = {rate, now + cycles};
  if (core_.probe != nullptr) {
    core_.probe->set(engine == Pipe::kMte2 ? "ub.dma_in_bytes" : "ub.dma_out_bytes", now,
                     Sample::number(std::lround(rate), Waveform::kCountBits),
                     now + std::max<Cycle>(cycles, 1));
  }
  return cycles;
}

/// A gather or scatter finds its bank taken as often as DMA uses one.
Cycle UnifiedBuffer::dma_contention(Cycle now, Cycle indexed_cycles) {
  double rate = 0;
  for (const DmaPort& port : dma_) rate += now < port.held_until ? port.bytes_per_cycle : 0;
  const auto lost = static_cast<Cycle>(static_cast<double>(indexed_cycles) * rate / kVectorBytes);
  contention_cycles_ += lost;
  return lost;
}

}  // namespace aivsim
