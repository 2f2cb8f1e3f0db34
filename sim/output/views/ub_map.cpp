#include "sim/output/views/ub_map.h"

#include <algorithm>
#include <utility>

#include "sim/output/report/profile.h"
#include "sim/output/views/buffer_names.h"

namespace aivsim::views {
namespace {

/// Neighbours as short as this that different lines write are one buffer, which a loop fills by turns.
constexpr uint64_t kLongestTurn = 4 * kVectorBytes;

/// By address, the pointers to UB that the kernel makes of constants.
std::map<uint64_t, UbRegion> constant_pointers(const Code& code) {
  std::map<uint64_t, UbRegion> pointers;
  for (const Inst& inst : code.insts) {
    if (code.constants.empty() || inst.form.info->algebra != Algebra::kRename || inst.in.size() != 1 ||
        inst.out.size() != 1 || inst.out[0].file != RegFile::kScalar)
      continue;
    const Value& value = code.values[inst.out[0].index];
    const auto constant =
        std::partition_point(code.constants.begin(), code.constants.end(),
                             [&](const Constant& one) { return one.slot < inst.in[0].index; });
    if (!value.type.is(TypeKind::kPointer) || value.type.space != Space::kUb ||
        constant == code.constants.end() || constant->slot != inst.in[0].index)
      continue;
    const bool is_named = value.name.find_first_not_of("0123456789") != std::string::npos;
    pointers.try_emplace(constant->bits, UbRegion{is_named ? value.name : "", inst.form.loc, constant->bits});
  }
  return pointers;
}

/// The bytes of those that `counts`, where overlapping ones count once.
template <class Predicate>
uint64_t covered_bytes(const std::vector<UbRegion>& regions, const Predicate& counts) {
  uint64_t bytes = 0;
  uint64_t covered = 0;
  for (const UbRegion& region : regions) {
    if (!counts(region) || region.end() <= covered) continue;
    bytes += region.end() - std::max(covered, region.address);
    covered = region.end();
  }
  return bytes;
}

bool is_same_line(const SourceLoc& a, const SourceLoc& b) { return a.line == b.line && a.file == b.file; }

}  // namespace

void UbMap::Use::add(const Use& other) {
  end = std::max(end, other.end);
  from = std::min(from, other.from);
  until = std::max(until, other.until);
  if (other.witness <= witness && other.witness != Witness::kEarlierAccess) return;
  witness = other.witness;
  type = other.type;
}

void UbMap::Use::describe(UbRegion& region) const {
  region.used_bytes = std::clamp(end, region.address, region.end()) - region.address;
  region.from = from;
  region.until = until;
  if (bits_of(type) >= 8 && region.bytes % bytes_of(type) == 0) region.type = type;
}

UbMap::UbMap(const RecordedLaunch& launch, uint64_t marked_event)
    : launch_(launch),
      marked_event_(marked_event),
      blocks_(launch.config.ub.bytes / kBlockBytes),
      buffers_(launch.code.ub_buffers.size()) {
  const std::vector<UbBuffer>& all = launch.code.ub_buffers;
  std::vector<uint32_t> from_the_start;
  for (uint32_t buffer = 0; buffer < all.size(); ++buffer) {
    if (!all[buffer].comes_later) from_the_start.push_back(buffer);
  }
  // Where they overlap, an access counts for the smallest.
  std::stable_sort(from_the_start.begin(), from_the_start.end(),
                   [&](uint32_t a, uint32_t b) { return all[a].bytes > all[b].bytes; });
  for (const uint32_t buffer : from_the_start) declare(buffer);
}

void UbMap::declare(uint32_t buffer) {
  const UbBuffer& declared = launch_.code.ub_buffers[buffer];
  if (!buffers_[buffer]) buffers_[buffer] = Use{};
  for (uint64_t at = declared.address / kBlockBytes; at < blocks_.size() && at * kBlockBytes < declared.end();
       ++at)
    blocks_[at].buffer = buffer;
}

void UbMap::add(const Piece& piece, std::span<const Times> times) {
  auto declaration = piece.declarations.begin();
  size_t index = 0;
  const auto catch_up = [&] {
    for (; declaration != piece.declarations.end() && declaration->event <= index; ++declaration)
      declare(declaration->buffer);
  };
  piece.for_each([&](const Event& event, std::span<const Span> spans) {
    catch_up();
    if (events_ == marked_event_) exists_at_mark_ = existing_buffers();
    for (const Span& span : spans) {
      if (span.space == Space::kUb && event.kind != EventKind::kBeginThreads)
        touch(event, span, times[index]);
    }
    ++events_;
    ++index;
  });
  catch_up();
}

void UbMap::touch(const Event& event, const Span& span, const Times& times) {
  const bool is_copy = event.kind == EventKind::kTransfer;
  Use use{.witness = is_copy                   ? Use::Witness::kCopy
                     : events_ < marked_event_ ? Use::Witness::kEarlierAccess
                                               : Use::Witness::kLaterAccess,
          .type = event.inst->form.type};
  if (times.issue != kUntimed) {
    use.from = times.issue;
    use.until = times.retire;
  }
  for (uint64_t row = 0; row < (span.stride == 0 ? 1 : span.rows); ++row) {
    const uint64_t begin = span.address + row * span.stride;
    if (begin / kBlockBytes >= blocks_.size()) return;
    for (uint64_t at = begin / kBlockBytes; at < blocks_.size() && at * kBlockBytes < begin + span.bytes;
         ++at) {
      Block& block = blocks_[at];
      use.end = begin + span.bytes;
      if (block.buffer != Block::kUndeclared) {
        buffers_[block.buffer].value().add(use);
        // A load has no mask, and reads on into the next buffer without using it.
        if (!is_copy) break;
      } else if (span.write || block.first_writer != nullptr) {
        if (block.first_writer == nullptr) block.first_writer = event.inst;
        block.use.add(use);
      }
    }
  }
}

std::vector<bool> UbMap::existing_buffers() const {
  std::vector<bool> exists(buffers_.size());
  for (size_t buffer = 0; buffer < exists.size(); ++buffer)
    exists[buffer] = !launch_.code.ub_buffers[buffer].comes_later;
  for (const Block& block : blocks_) {
    if (block.buffer != Block::kUndeclared) exists[block.buffer] = true;
  }
  return exists;
}

std::vector<UbRegion> UbMap::declared_regions() const {
  const std::vector<UbBuffer>& all = launch_.code.ub_buffers;
  const std::vector<bool> exists = exists_at_mark_ ? *exists_at_mark_ : existing_buffers();
  const uint64_t ub_bytes = blocks_.size() * kBlockBytes;
  std::vector<UbRegion> regions;
  for (size_t at = 0; at < all.size(); ++at) {
    const UbBuffer& buffer = all[at];
    if (!buffers_[at] || buffer.address >= ub_bytes) continue;
    UbRegion region{"", buffer.loc, buffer.address, std::min(buffer.bytes, ub_bytes - buffer.address), true};
    // Which of two names for the same bytes an access went by is not known.
    const uint32_t owner = blocks_[buffer.address / kBlockBytes].buffer;
    const bool is_alias = !buffer.comes_later && owner != Block::kUndeclared &&
                          all[owner].address == buffer.address && all[owner].bytes == buffer.bytes;
    buffers_[is_alias ? owner : at].value().describe(region);
    region.exists = exists[at];
    regions.push_back(region);
  }
  return regions;
}

std::vector<UbRegion> UbMap::written_regions(const std::map<uint64_t, UbRegion>& pointers) const {
  std::vector<UbRegion> regions;
  Use use;
  UbRegion open;
  bool is_open = false;
  bool is_of_pointer = false;
  const Inst* writer = nullptr;
  uint64_t turn_start = 0;
  const auto close = [&] {
    if (std::exchange(is_open, false) && open.bytes != 0) use.describe(regions.emplace_back(open));
    use = {};
  };
  for (uint64_t at = 0; at < blocks_.size(); ++at) {
    const Block& block = blocks_[at];
    const uint64_t address = at * kBlockBytes;
    if (const auto pointer = pointers.find(address); pointer != pointers.end()) {
      close();
      open = pointer->second;
      is_open = is_of_pointer = true;
    }
    if (block.first_writer == nullptr) {
      if (block.buffer != Block::kUndeclared) close();
      continue;
    }
    const Inst& inst = *block.first_writer;
    const bool was_spill = writer != nullptr && writer->from_allocator;
    const bool is_new_turn = writer == nullptr || !is_same_line(writer->form.loc, inst.form.loc);
    if (!is_open || inst.from_allocator != was_spill ||
        (!is_of_pointer && !was_spill && is_new_turn && address - turn_start > kLongestTurn)) {
      close();
      open = {inst.from_allocator ? "spills" : "", inst.form.loc, address};
      is_open = true;
      is_of_pointer = false;
      turn_start = address;
    }
    if (is_new_turn) turn_start = address;
    writer = &inst;
    open.bytes = address + kBlockBytes - open.address;
    use.add(block.use);
  }
  close();
  return regions;
}

std::vector<UbRegion> UbMap::regions() const {
  const std::map<uint64_t, UbRegion> pointers = constant_pointers(launch_.code);
  std::vector<UbRegion> all = declared_regions();
  BufferNames names(launch_.code.sources);
  for (UbRegion& region : all) {
    const auto pointer = pointers.find(region.address);
    region.name = names.declared_at(region.loc);
    if (region.name.empty() && pointer != pointers.end()) region.name = pointer->second.name;
  }
  for (UbRegion& region : written_regions(pointers)) all.push_back(std::move(region));
  std::stable_sort(all.begin(), all.end(),
                   [](const UbRegion& a, const UbRegion& b) { return a.address < b.address; });
  std::map<std::string, size_t> sharers;
  for (const UbRegion& region : all) ++sharers[region.name];
  std::map<std::string, size_t> numbered;
  for (UbRegion& region : all) {
    if (!region.name.empty() && sharers[region.name] > 1)
      region.name += fmt::format("[{}]", numbered[region.name]++);
  }
  return all;
}

UbPeak peak_of(const std::vector<UbRegion>& regions) {
  UbPeak peak;
  for (const UbRegion& newest : regions) {
    const Cycle now = newest.from;
    const uint64_t bytes = covered_bytes(
        regions, [&](const UbRegion& region) { return region.from <= now && now <= region.until; });
    if (bytes > peak.bytes || (bytes == peak.bytes && now < peak.cycle)) peak = {bytes, now};
  }
  return peak;
}

std::string ub_sentence(const std::vector<UbRegion>& regions, const UbPeak& peak) {
  return fmt::format("{} in {}", size_text(covered_bytes(regions, [](const UbRegion&) { return true; })),
                     counted(regions.size(), "buffer")) +
         (peak.bytes == 0 ? ""
                          : fmt::format("; at most {} in use at once, from cycle {}", size_text(peak.bytes),
                                        grouped(peak.cycle)));
}

}  // namespace aivsim::views
