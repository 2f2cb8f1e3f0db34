// What an instruction's arithmetic sees: its operands, the special registers and memory.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "isa/ops/inst.h"

namespace aivsim {

/// `rows` runs of `bytes` bytes, `stride` apart, that an instruction touched.
struct Span {
  uint64_t address = 0;
  uint64_t stride = 0;
  uint32_t bytes = 0;
  uint32_t rows = 1;
  Space space = Space::kUb;
  bool write = false;
  bool atomic = false;
  bool bypass_l2 = false;
  /// Written with nothing meaningful: the rest of a block that a copy only partly fills.
  bool dirtied = false;
  /// That filler is the row's first element, and so is defined. Traces do not keep this.
  bool repeats_first = false;
  /// No access: it names the line of the data cache that is flushed.
  bool flushes = false;
  /// In place of padding, so that spans can be compared and hashed as bytes.
  std::array<uint8_t, 1> filler{};

  uint64_t end() const { return address + stride * (rows - 1) + bytes; }
};
static_assert(std::has_unique_object_representations_v<Span>);

/// Every byte of UB that a kernel has not written holds this. Four of them are an f32 NaN.
inline constexpr uint8_t kPoison = 0xff;

/// The fields of the CTRL register.
struct Ctrl {
  static constexpr unsigned kCounterModeBit = 56;

  uint64_t bits = 0x8;

  bool bit(unsigned index) const { return ((bits >> index) & 1U) != 0; }
  unsigned atomic_type() const { return (bits >> 6U) & 7U; }
  unsigned atomic_op() const { return (bits >> 9U) & 3U; }
  bool overrides_casts() const { return bit(60); }
  bool floats_saturate() const { return overrides_casts() && !bit(48); }
  bool keeps_fp8_nan() const { return bit(50); }
  bool integers_saturate() const { return bit(53); }
  bool mask_counts() const { return bit(kCounterModeBit); }
  bool integer_casts_saturate() const { return !bit(59); }
};

/// One level of a DMA's repetition.
struct DmaLoop {
  uint64_t count = 1;
  uint64_t source_stride = 0;
  uint64_t dest_stride = 0;
};

/// Registers that the scalar unit writes. A queued instruction sees them as they were when it was queued.
struct ScalarSpecials {
  Ctrl ctrl;
  std::array<uint64_t, 2> mask_spr{~uint64_t{0}, ~uint64_t{0}};  ///< MASK0, MASK1.
  uint64_t pad_value = 0;
  std::array<DmaLoop, 2> copy_in_loops;
  std::array<DmaLoop, 2> copy_out_loops;
};

/// Registers that the vector pipe writes.
struct VectorSpecials {
  uint64_t ar = 0;
  uint64_t squeezed_bytes = 0;
  uint64_t merge_counts = 0;
};

enum class SyncKind : uint8_t {
  kSet,
  kWait,
  kAcquire,
  kTryAcquire,
  kRelease,
  kBarrier,
  kBarrierAll,
  kAllCores
};

inline constexpr size_t kFlagIds = 8;
inline constexpr size_t kBufferIds = 32;

struct Sync {
  SyncKind kind = SyncKind::kBarrierAll;
  Pipe pipe = Pipe::kScalar;  ///< Where it runs.
  Pipe peer = Pipe::kScalar;  ///< The other end of a flag.
  uint8_t id = 0;
};

/// What a mem_bar orders: one bit for each kind of access before it, and the same for after it.
struct MemBar {
  enum Access : uint8_t { kVectorLoad = 1, kVectorStore = 2, kScalarLoad = 4, kScalarStore = 8 };
  uint8_t before = 0;
  uint8_t after = 0;
};
MemBar mem_bar_of(const Form& form);

/// The parts of the machine that lie outside the core.
class Environment {
 public:
  virtual ~Environment() = default;
  /// The host address of `span.address`; throws KernelFault unless one buffer holds the whole span.
  virtual uint8_t* global(const Span& span) = 0;
  /// May take over a plain copy to GM, whose rows are at `from`, and make it later. Throws as global() does.
  virtual bool copy_out(const Span& /*dest*/, const uint8_t* /*from*/, uint64_t /*stride*/) { return false; }
  virtual bool is_in_buffer(uint64_t /*gm_address*/) const { return false; }
  virtual void warn(const char* kind, const Inst& inst, std::string message) = 0;
};

class Context {
 public:
  const Inst* inst = nullptr;
  uint64_t* scalars = nullptr;
  VReg* vectors = nullptr;
  Mask* masks = nullptr;
  AlignReg* aligns = nullptr;
  /// The registers that steer an instruction. They stay the real ones when the rest is shadow state.
  const VReg* index_vectors = nullptr;
  const Mask* control_masks = nullptr;
  bool shadow = false;
  uint8_t* ub = nullptr;
  uint64_t ub_bytes = 0;
  ScalarSpecials* specials = nullptr;
  VectorSpecials* vector_specials = nullptr;
  uint64_t block = 0;
  uint64_t blocks = 1;
  Environment* environment = nullptr;
  /// Null for accesses to UB that have been checked and recorded before.
  std::vector<Span>* spans = nullptr;
  Sync sync;

  const Form& form() const { return inst->form; }
  DType type() const { return form().type; }
  size_t width() const { return form().width; }
  size_t lanes() const { return kVectorBytes >> std::countr_zero(width()); }
  int64_t attr(size_t i) const { return form().attrs[i]; }
  size_t operand_count() const { return inst->in.size(); }
  bool has_result(size_t i) const { return i < inst->out.size(); }

  // Operands that are data.
  const VReg& v(size_t i) const { return vectors[inst->in[i].index]; }
  const Mask& p(size_t i) const { return masks[inst->in[i].index]; }
  const AlignReg& align(size_t i) const { return aligns[inst->in[i].index]; }
  uint64_t lane_value(size_t i) const { return shadow ? 0 : s(i); }
  // Operands that steer.
  uint64_t s(size_t i) const { return scalars[inst->in[i].index]; }
  const Mask& mask(size_t i) const { return control_masks[inst->in[i].index]; }
  const VReg& indices(size_t i) const { return index_vectors[inst->in[i].index]; }

  // A result may share its register with an operand, so read before writing.
  VReg& out_v(size_t i = 0) const { return vectors[inst->out[i].index]; }
  Mask& out_p(size_t i = 0) const { return masks[inst->out[i].index]; }
  AlignReg& out_align(size_t i = 0) const { return aligns[inst->out[i].index]; }
  uint64_t& out_s(size_t i = 0) const { return scalars[inst->out[i].index]; }

  /// Checks and records an access, and gives the host address of its first byte.
  uint8_t* touch(const Span& span) const;
  const uint8_t* read(uint64_t address, size_t bytes, size_t alignment) const {
    return touch_ub(address, bytes, alignment, false);
  }
  uint8_t* write(uint64_t address, size_t bytes, size_t alignment) const {
    return touch_ub(address, bytes, alignment, true);
  }
  void require_aligned(uint64_t address, size_t alignment, std::string_view what = "UB address") const {
    if ((address & (alignment - 1)) != 0) fault_misaligned(address, alignment, what);
  }

  /// The address of `%base[%offset]`. If the instruction has result `updated`, it post-updates: the access
  /// is at `%base`, and the result is the sum.
  uint64_t address(size_t base, uint64_t offset_bytes, size_t updated) const {
    if (!has_result(updated)) return s(base) + offset_bytes;
    out_s(updated) = s(base) + offset_bytes;
    return s(base);
  }

 private:
  /// The common case of touch(). It builds the span in place: a copy would wait for the stores of its fields.
  [[gnu::flatten, gnu::always_inline]] uint8_t* touch_ub(uint64_t address, uint32_t bytes, size_t alignment,
                                                         bool writes) const {
    if (spans == nullptr) return ub + address;
    require_aligned(address, alignment);
    if (address >= ub_bytes || address + bytes > ub_bytes || spans->size() == spans->capacity()) [[unlikely]]
      return touch({.address = address, .bytes = bytes, .write = writes});
    Span& span = spans->emplace_back();
    span.address = address;
    span.bytes = bytes;
    span.write = writes;
    return ub + address;
  }
  [[noreturn]] void fault_outside_ub(const Span& span) const;
  [[noreturn]] static void fault_misaligned(uint64_t address, size_t alignment, std::string_view what);
};

}  // namespace aivsim
