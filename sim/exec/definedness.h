// Follows which bytes of UB and which lanes of registers hold values that nothing ever wrote.
#pragma once

#include <functional>
#include <map>

#include "sim/exec/call_script.h"
#include "sim/exec/provenance.h"
#include "sim/exec/shadow_ub.h"
#include "sim/stream/buffers.h"
#include "sim/stream/staged_writes.h"

namespace aivsim {

// A shadow byte is 0 where the value is defined. A mask's shadow has one bit for each of its own, so both
// patterns are nearly all ones, in case they are loaded as a mask.
inline constexpr uint8_t kUnwritten = 0xff;
inline constexpr uint8_t kComputed = 0x7f;

class Definedness {
 public:
  Definedness(const Code& code, std::span<uint8_t> shadow_ub, const Buffers& memory);

  void reset();
  /// The same if only these bytes of UB have been written since.
  void reset(uint64_t address, uint64_t bytes) {
    if (bytes != 0) ub_.fill(address, bytes, kUnwritten);
  }
  /// The bytes are allocated anew at `loc`, which must outlive the block.
  void forget(uint64_t address, uint64_t bytes, const SourceLoc& loc);
  /// Makes all registers defined.
  void clear_registers();
  /// Whether `inst` could change or use anything undefined. Most arithmetic finds no such register about.
  bool concerns(const Inst& inst) const {
    const OpInfo& info = *inst.form.info;
    return info.role == Role::kCompute ? tainted_bits_ != 0 || info.flow == Flow::kMove
                                       : info.role != Role::kScalar;
  }
  /// Call around each instruction that it concerns; `real` is the context that runs it.
  void before(const Context& real);
  /// `staged` has its writes to GM, if those have not been made yet.
  void after(const Context& real, std::span<const Span> spans, StagedWrites* staged = nullptr);

  /// By register_bit(), those that may hold something undefined. An ordinary instruction that has none of
  /// them needs only this call after it, and only if it is a load or store.
  uint64_t tainted_registers() const { return tainted_bits_; }
  void after_clean_access(const Context& real, std::span<const Span> spans) {
    if (spans.size() == 1 && ub_.is_surely_defined(spans[0].address, spans[0].bytes)) return;
    if (spans.size() == 1 && spans[0].write && ub_.define_vector(spans[0].address, spans[0].bytes)) return;
    moved_ = false;
    after(real, spans);
  }

  /// If so, its lines need only the second call, after them all.
  bool is_all_defined(const CallScript::Section& section) const {
    const auto is_defined = [&](const auto& bytes) { return ub_.is_defined(bytes.address, bytes.count); };
    return (tainted_bits_ & section.registers) == 0 && std::ranges::all_of(section.reads, is_defined);
  }
  void define_writes(const CallScript::Section& section) {
    for (const auto& [address, count] : section.writes) ub_.fill(address, count, 0);
  }

  /// For an access of a warp. `thread_at` names the thread that has an address of a span.
  using ThreadAt = std::function<std::string(const Span&, uint64_t)>;
  void after_warp(const Context& real, std::span<const Span> spans, const ThreadAt& thread_at);

  /// A byte for each of UB.
  const uint8_t* ub_shadow() const { return ub_.at(0); }

  void take_findings(std::vector<Diagnostic>& into);

 private:
  enum class Mark : uint8_t { kFresh, kTainted, kCleared };

  bool is_tainted(RegId reg) const;
  void refresh(RegId reg);
  void clear(RegId reg);
  bool operands_tainted(const Inst& inst) const;

  Mask doubtful_lanes(const Context& real) const;
  /// Runs the instruction on the shadow state.
  void move(const Context& real);
  void check_steering(const Context& real);
  void spread_lanewise(const Context& real);
  void spread_bitwise(const Context& real);
  void combine_masks(const Context& real);
  void check_reduction(const Context& real);
  void follow_spans(const Context& real, std::span<const Span> spans);
  void check_read(const Context& real, const Span& read, const Span* written);
  void follow_origins(const Context& real);

  // unwritten_gm.cpp
  /// Gives true if it has settled the shadow of UB too.
  bool follow_gm(const Context& real, std::span<const Span> spans, StagedWrites* staged);
  void copy_in_unwritten(const Context& real, const Buffers::Buffer& buffer);
  void copy_out(const Span& read, const Span& written, const Buffers::Buffer& buffer, StagedWrites* staged);

  void report(const Inst& inst, Severity severity, Provenance::Id origin,
              const std::function<std::string()>& describe);

  CoreState shadow_;
  ShadowUb ub_;
  const Buffers& memory_;
  Provenance provenance_;
  /// Of what the instruction at hand leaves undefined.
  Provenance::Id origin_ = 0;
  Context x_;
  std::vector<Span> shadow_spans_;
  /// Whether a register's shadow has anything set. Most never do, and their shadows are left alone.
  SparseVector<Mark> tainted_vectors_;
  SparseVector<Mark> tainted_masks_;
  /// Those whose mark is not kFresh.
  std::vector<RegId> once_tainted_;
  uint64_t tainted_bits_ = 0;
  std::array<uint32_t, 64> tainted_by_bit_{};
  /// The offsets of the gather at hand, whose result may take their register.
  VReg offsets_{};
  bool moved_ = false;
  std::map<std::pair<uint32_t, Severity>, Diagnostic> findings_;
};

}  // namespace aivsim
