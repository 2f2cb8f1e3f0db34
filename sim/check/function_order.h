// Finds the races among the loads and stores of one launch of a vector function.
#pragma once

#include "sim/check/access_history.h"
#include "sim/check/function_plan.h"

namespace aivsim {

class FunctionOrder {
 public:
  /// `ignored` is a barrier to go through to no effect, or null.
  FunctionOrder(Races& races, const Inst* ignored) : races_(races), ignored_(ignored) {}

  bool running() const { return plan_ != nullptr; }
  void begin(const FunctionPlan& plan, uint64_t block);
  /// Goes through the function's events, up to `end` or to the one that ends it, and advances both pointers.
  /// Their spans have one row each.
  void follow(const Event*& event, const Event* end, const Span*& span);

  /// Calls `visit(accessor, history)` for each load and store that has touched anything.
  template <class Visitor>
  void end(const Visitor& visit) {
    for (Group& group : groups_) {
      for (const uint32_t memory_op : group.memory_ops) {
        visit(plan_->memory_ops[memory_op].accessor, histories_[memory_op]);
        histories_[memory_op].clear();
      }
      group.memory_ops.clear();
      group.hull = {};
    }
    plan_ = nullptr;
  }

 private:
  /// Four columns of a clock.
  using Quad = Time __attribute__((vector_size(4 * sizeof(Time))));
  /// The memory operations of one kind that have touched anything.
  struct Group {
    std::vector<uint32_t> memory_ops;
    ByteRange hull;
  };

  template <size_t Quads>
  void follow_with(const Event*& next, const Event* end, const Span*& next_span);
  template <size_t Quads>
  void access(const FunctionPlan::Step& step, std::span<const Span> spans);
  void compare(const FunctionPlan::MemoryOp& memory_op, std::span<const Span> spans, const ByteRange& hull,
               const Group& group);
  void pass(MemBar barrier);

  Quad* clock(size_t index) { return &clocks_[index * quads_]; }
  /// What the barriers so far make an access of this kind wait for.
  Quad* gate(size_t kind) { return clock(plan_->clock_count + kind); }
  /// What has finished once the accesses of this kind so far have.
  Quad* past(size_t kind) { return gate(kAccessKinds + kind); }
  /// What the access at hand waits for.
  Quad* current() { return gate(2 * kAccessKinds); }

  Races& races_;
  const Inst* ignored_;
  const FunctionPlan* plan_ = nullptr;
  uint64_t block_ = 0;
  Time time_ = 0;
  size_t quads_ = 0;
  std::vector<Quad> clocks_;
  std::vector<AccessHistory> histories_;
  std::array<Group, kAccessKinds> groups_;
};

}  // namespace aivsim
