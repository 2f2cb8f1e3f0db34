// Where threads may go in memory, and what the accesses of a warp's lanes make together.
#include "runtime/native/block_runner.h"
#include "runtime/native/threads/thread_block.h"
#include "sim/exec/inspection.h"

namespace aivsim::native {
namespace {

const char* verb_of(const Inst& inst) {
  const ThreadWork work = inst.form.info->thread_work;
  return is_atomic(work) ? "atomically updates" : work == ThreadWork::kStore ? "writes" : "reads";
}

/// Whether the store has left what it found. A later one in the same turn may hide either.
bool is_silent(const ThreadRecord& record, uint32_t bytes) {
  const auto* const now =
      reinterpret_cast<const uint8_t*>(record.address);  // NOLINT(performance-no-int-to-ptr)
  if (bytes == sizeof(uint32_t)) return load_as<uint32_t>(now) == static_cast<uint32_t>(record.old);
  return bytes <= sizeof record.old && std::memcmp(now, &record.old, bytes) == 0;
}

}  // namespace

ThreadBlock::Window ThreadBlock::ub_window(uint64_t offset, size_t bytes, bool writes) const {
  const BlockStorage& storage = runner_->storage_;
  const uintptr_t ub = address_of(runner_->fiber_.ub());
  // A vector kernel may place its tensors where it likes.
  const bool has_tensors = !runner_->kernel_.shape.threads;
  if (const Window low{ub, storage.arrays_begin()}; has_tensors && low.holds(ub + offset, bytes)) return low;
  for (const UbBuffer& buffer : storage.buffers) {
    const Window window{ub + buffer.address, buffer.bytes, buffer.address};
    if (window.holds(ub + offset, bytes)) return window;
  }
  throw KernelFault(
      kinds::kOutOfBounds, "{} UB bytes [{:#x}, {:#x}), which lie {}{}", writes ? "writes" : "reads",
      static_cast<int64_t>(offset), static_cast<int64_t>(offset + bytes),
      has_tensors ? "outside its arrays and the UB that is left for tensors"
                  : fmt::format("outside its arrays and the {} bytes of dynamic UB that the launch gives",
                                runner_->kernel_.shape.dynamic_ub_bytes),
      storage.describe_buffers(loc_));
}

const ThreadBlock::Window* ThreadBlock::window_for(uintptr_t& address, size_t bytes, bool writes,
                                                   LineKind line) {
  const auto is_known = [&] {
    return std::find_if(windows_.begin(), windows_.end(),
                        [&](const Window& window) { return window.holds(address, bytes); });
  };
  if (const auto known = is_known(); known != windows_.end()) return &*known;
  if (runner_->fiber_.is_on_stack(address)) return nullptr;
  const std::optional<Span> span = runner_->locate_access(address, bytes, writes, line);
  if (!span) return nullptr;
  Window window;
  if (span->space == Space::kUb) {
    window = ub_window(span->address, bytes, writes);
  } else {
    const Buffers& memory = runner_->launch_.memory;
    if (memory.resolve_overrun(*span) == nullptr) memory.resolve(*span);
    const Buffers::Buffer& buffer = *memory.nearest(span->address);
    // The lanes may now do as they like in it, with no word to anyone.
    runner_->core_.turn().admits({.address = buffer.address, .space = Space::kGm, .write = true});
    window = {address_of(buffer.bytes.data()), buffer.bytes.size(), buffer.address, Space::kGm};
    if (span->end() - buffer.address > window.bytes) {
      window.bytes += buffer.red_zone;
      has_overrun_ = true;
    }
  }
  address = window.host + (span->address - window.device);
  const auto known = is_known();
  return known != windows_.end() ? &*known : &windows_.emplace_back(window);
}

void ThreadBlock::require_aligned(const Window& window, uintptr_t address, uint32_t alignment) const {
  const uint64_t on_device = window.on_device(address);
  if (on_device % alignment == 0) return;
  throw KernelFault(kinds::kMisaligned, "its access to {} needs an address that is a multiple of {}",
                    runner_->launch_.memory.describe(window.space, on_device, on_device + alignment),
                    alignment);
}

const ThreadBlock::Window& ThreadBlock::window_at(uintptr_t address) const {
  return *std::find_if(windows_.begin(), windows_.end(),
                       [&](const Window& window) { return address - window.host < window.bytes; });
}

/// Lanes that follow each other share a span, if their bytes do too or are evenly spaced. Each lane of an
/// atomic update keeps a row of its own.
void ThreadBlock::add_spans(const ThreadSite& site, ThreadWork work, uint32_t group) {
  std::vector<Span>& spans = runner_->piece_->spans;
  const uint32_t bytes = site.count;
  const bool joins = !is_atomic(work);
  while (group != 0) {
    const auto next = [&] { return lanes_.head(std::countr_zero(group)).address; };
    const uintptr_t first = next();
    const Window& window = window_at(first);
    group &= group - 1;
    const uint64_t stride = group != 0 && next() >= first ? next() - first : 0;
    uint32_t rows = 1;
    for (; group != 0 && next() == first + rows * stride && window.holds(next(), bytes); group &= group - 1)
      ++rows;
    Span span{.address = window.on_device(first),
              .stride = rows == 1 ? 0 : stride,
              .bytes = bytes,
              .rows = rows,
              .space = window.space,
              .write = work >= ThreadWork::kStore,
              .atomic = !joins};
    if (joins && span.stride <= bytes)
      span = {.address = span.address,
              .bytes = static_cast<uint32_t>(span.end() - span.address),
              .space = span.space,
              .write = span.write};
    spans.push_back(span);
    has_touched_gm_ = has_touched_gm_ || window.space == Space::kGm;
  }
}

void ThreadBlock::compare_threads(const Inst& inst, const ThreadSite& site, uint32_t group, bool is_signal) {
  const ThreadWork work = inst.form.info->thread_work;
  const ThreadRaces::Access access{&inst, site.count, work >= ThreadWork::kStore, is_signal};
  const Code& code = runner_->launch_.code;
  Window window;
  for_each_lane(group, [&](uint32_t lane) {
    const ThreadRecord& record = lanes_.head(lane);
    if (record.address - window.host >= window.bytes) window = window_at(record.address);
    const uint64_t address = window.on_device(record.address);
    if (work == ThreadWork::kStore && is_silent(record, site.count)) {
      races_.share(window.space, address, site.count);
    } else {
      races_.add(code, access, warp_ * kWarpLanes + lane, window.space, address);
    }
  });
}

/// The threads go on in the allocation's red zone, as they would on the device.
void ThreadBlock::report_overrun(const ThreadSite& site, bool writes, uint32_t group) {
  for (; group != 0; group &= group - 1) {
    const auto lane = static_cast<uint32_t>(std::countr_zero(group));
    const uintptr_t address = lanes_.head(lane).address;
    const Window& window = window_at(address);
    if (window.space != Space::kGm) continue;
    try {
      runner_->launch_.memory.resolve(
          {.address = window.on_device(address), .bytes = site.count, .space = Space::kGm, .write = writes});
    } catch (const KernelFault& error) {
      return runner_->core_.add_error(
          error.kind(), fmt::format("{} {}", lanes_.name_of(warp_ * kWarpLanes + lane), error.what()),
          site.loc);
    }
  }
}

void ThreadBlock::issue_access(ThreadSite& site, ThreadWork work, uint32_t group) {
  Piece& piece = *runner_->piece_;
  const size_t first = piece.spans.size();
  if (has_overrun_) report_overrun(site, work >= ThreadWork::kStore, group);
  add_spans(site, work, group);
  const std::span spans = std::span(piece.spans).subspan(first);
  emit(site, work, group, 1, spans.size());
  Context& x = runner_->core_.x;
  const Inst& inst = *(x.inst = piece.events.back().inst);
  if (runner_->launch_.digests) {
    piece.digests.resize(piece.events.size());
    piece.digests.back() = digest_of(x, spans, runner_->launch_.memory);
  }
  if (Definedness* const definedness = runner_->core_.definedness()) {
    definedness->after_warp(x, spans, [&](const Span& span, uint64_t address) {
      uint32_t thread = 0;
      for_each_lane(group, [&](uint32_t lane) {
        const uintptr_t own = lanes_.head(lane).address;
        const Window& window = window_at(own);
        if (thread == 0 && window.space == span.space && address - window.on_device(own) < site.count)
          thread = warp_ * kWarpLanes + lane + 1;
      });
      return lanes_.name_of(std::max(thread, 1U) - 1);
    });
  }
  x.inst = nullptr;

  // An uncached load and the store after a fence are how threads read and set a flag that others update
  // atomically.
  const bool has_fenced = std::exchange(warps_[warp_].has_fenced, false);
  const bool is_signal = work != ThreadWork::kLoad && (work != ThreadWork::kStore || has_fenced);
  for (Span& span : spans) span.atomic = span.atomic || is_signal;
  if (!runner_->launch_.check) return;
  if (work == ThreadWork::kAtomic || work == ThreadWork::kUncachedLoad) races_.acquire(warp_);
  if (!site.is_volatile) compare_threads(inst, site, group, is_signal);
}

void ThreadBlock::report_races() {
  for (const ThreadRaces::Race& race : races_.take()) {
    const SourceLoc& here = race.later->form.loc;
    const Span& bytes = race.bytes;
    const std::string earlier = line_as_seen_from(here, race.earlier->form.loc);
    const bool in_one_warp = race.earlier_thread / kWarpLanes == race.later_thread / kWarpLanes;
    const bool on_one_line =
        here.line == race.earlier->form.loc.line && here.file == race.earlier->form.loc.file;
    runner_->core_.add_error(
        kinds::kRace,
        fmt::format(
            "{} {} {}, which {} {} on {}, and nothing orders the two; {}", lanes_.name_of(race.later_thread),
            verb_of(*race.later), runner_->launch_.memory.describe(bytes.space, bytes.address, bytes.end()),
            lanes_.name_of(race.earlier_thread), verb_of(*race.earlier), earlier,
            on_one_line ? "give each thread its own bytes, use an atomic update, or put `asc_syncthreads()` "
                          "between the accesses"
            : in_one_warp ? "put `asc_syncthreads()` between them, or `asc_threadfence_block()` if only "
                            "the lanes of one warp meet"
                          : "put `asc_syncthreads()` between them"),
        here);
    runner_->piece_->findings.back().locations.push_back(race.earlier->form.loc);
  }
}

}  // namespace aivsim::native
