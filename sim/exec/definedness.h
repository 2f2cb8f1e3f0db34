// Follows which bytes of UB and which lanes of registers hold values that the kernel never wrote.
#pragma once

#include <map>

#include "sim/exec/buffers.h"
#include "sim/exec/core_state.h"

namespace aivsim {

class Definedness {
 public:
  Definedness(const Code& code, size_t ub_bytes, const Buffers& memory);

  void reset();
  /// Call around each instruction other than scalar arithmetic; `real` is the context that runs it.
  void before(const Context& real);
  void after(const Context& real, std::span<const Span> spans);

  void take_findings(std::vector<Diagnostic>& into);

 private:
  bool is_tainted(Reg reg) const;
  void refresh(Reg reg);
  void clear(Reg reg);
  bool operands_tainted(const Inst& inst) const;

  Mask doubtful_lanes(const Context& real) const;
  void move(const Context& real);
  void check_steering(const Context& real);
  void spread_lanewise(const Context& real);
  void combine_masks(const Context& real);
  void check_reduction(const Context& real);
  void follow_spans(const Context& real, std::span<const Span> spans);
  void check_read(const Context& real, const Span& read, const Span* written);

  template <class Describe>
  void report(const Inst& inst, Severity severity, const Describe& describe);

  CoreState shadow_;
  const Buffers& memory_;
  Context x_;
  std::vector<Span> ignored_spans_;
  /// Whether a register's shadow has anything set. Most never do, and their shadows are left alone.
  std::vector<uint8_t> tainted_vectors_;
  std::vector<uint8_t> tainted_masks_;
  bool moved_ = false;
  std::map<std::pair<uint32_t, Severity>, Diagnostic> findings_;
};

}  // namespace aivsim
