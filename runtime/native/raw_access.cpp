// Gives each load and store that a kernel makes through a pointer the instructions that it would be on the
// device.
#include "runtime/native/block_runner.h"
#include "sim/exec/inspection.h"

namespace aivsim::native {
namespace {

/// An access this near to UB is an overrun of it.
constexpr uint64_t kAroundUb = 16 << 20;

/// A store writes what is there already. The kernel's own follows.
template <class T>
void access_word(T* address, bool in_ub, bool writes, const T& present) {
  const auto access = [&](auto pointer) {
    if (writes) return issue("pto.store_scalar", present, pointer, int64_t{0});
    T ignored = 0;
    issue("pto.load_scalar", pointer, int64_t{0}, scalar_out(ignored));
  };
  in_ub ? access(ub(address)) : access(gm(address));
}

}  // namespace

void BlockRunner::access_each_word(uintptr_t address, size_t bytes, bool in_ub, bool writes) {
  for (const uintptr_t end = address + bytes; address < end;) {
    const size_t size = std::min({std::bit_floor(end - address), address & -address, sizeof(uint64_t)});
    const auto access = [&]<class T>(T /*zero*/) {
      auto* const word = reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
      access_word(word, in_ub, writes, *word);
    };
    size == 1   ? access(uint8_t{})
    : size == 2 ? access(uint16_t{})
    : size == 4 ? access(uint32_t{})
                : access(uint64_t{});
    if (writes && launch_.digests) {
      std::vector<uint32_t>& digests = in_function() ? tape_.digests : piece_->digests;
      raw_stores_.push_back({core_.x.inst, piece_->spans.back(), &digests, digests.size() - 1});
    }
    address += size;
    if (address == end || in_function() || !is_piece_done()) continue;
    pause();
    // The kernel's own access is still to come, and what admitted that may hold no longer.
    wait_for_turn();
  }
}

void BlockRunner::digest_raw_stores() {
  Context x = core_.x;
  for (const RawStore& store : raw_stores_) {
    x.inst = store.inst;
    (*store.digests)[store.place] = digest_of(x, {&store.span, 1}, launch_.memory);
  }
  raw_stores_.clear();
}

std::optional<Span> BlockRunner::locate_access(uintptr_t address, size_t bytes, bool writes, LineKind line) {
  // As on the device, a small number is an address in UB.
  if (address < kAroundUb && line != LineKind::kWithoutUb &&
      (address < launch_.ub_bytes || !kernel_.images.hold(address)) && !kernel_.memory.covers(address))
    address += address_of(fiber_.ub());
  const uint64_t offset = address - address_of(fiber_.ub());
  DeviceMemory& memory = kernel_.memory;
  bool in_ub = offset < launch_.ub_bytes;
  if (!in_ub && !memory.covers(address)) {
    // In a thread, one of our headers may be copying a short vector for the user.
    const bool is_trusted = line == LineKind::kTrusted && (!threads_ || !memory.is_near_argument(address));
    if (address - address_of(&block_) < sizeof block_ || storage_.holds(address)) return std::nullopt;
    if (is_trusted || kernel_.images.hold(address)) {
      // What is left for a read is constants, and the kernel's arguments.
      if (core_.turn().is_ahead() && (writes || kernel_.images.is_variable(address))) wait_for_turn();
      return std::nullopt;
    }
    in_ub = offset + kAroundUb < 2 * kAroundUb;
    if (!in_ub && !memory.is_near_argument(address)) {
      throw KernelFault(
          kinds::kOutOfBounds, "{} {} bytes {}", writes ? "writes" : "reads", bytes,
          address < kAroundUb
              ? "through a pointer that is null, or was never set"
              : "through a wild pointer: it points neither into UB nor into memory from aclrtMalloc");
    }
  }
  return Span{.address = in_ub ? offset : memory.address_of(address),
              .bytes = static_cast<uint32_t>(std::min<size_t>(bytes, UINT32_MAX)),
              .space = in_ub ? Space::kUb : Space::kGm,
              .write = writes};
}

uintptr_t BlockRunner::check_access(const Frame* frame, uintptr_t address, size_t bytes, RawAccess access,
                                    LineKind line) {
  const bool writes = access != RawAccess::kRead;
  std::optional<Span> whole;
  guarded(frame, [&] {
    if (threads_) {
      address = threads_->access(frame, address, bytes, access, line);
      return;
    }
    whole = locate_access(address, bytes, writes, line);
    if (!whole) return;
    // All of it must be in bounds before any is touched.
    if (whole->space == Space::kGm) launch_.memory.resolve(*whole);
    address = address_of(core_.x.touch(*whole));
    piece_->spans.pop_back();
  });
  if (!whole) return address;
  const bool in_ub = whole->space == Space::kUb;
  if (writes && !in_ub && !in_function() && launch_.blocks > 1) end_turn();
  raw_frame_ = frame;
  const uint64_t quick_steps = std::exchange(quick_steps_, 0);
  if (storage_.before_raw_access != nullptr)
    storage_.before_raw_access(address, bytes, writes, line == LineKind::kTrusted);
  if (access != RawAccess::kWrite) access_each_word(address, bytes, in_ub, false);
  if (writes) access_each_word(address, bytes, in_ub, true);
  raw_frame_ = nullptr;
  quick_steps_ = quick_steps;
  return address;
}

}  // namespace aivsim::native
