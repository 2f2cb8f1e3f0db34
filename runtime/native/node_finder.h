// Finds the node for what one core's kernel is doing, from the return addresses on its stack.
#pragma once

#include <array>

#include "runtime/native/nodes.h"

namespace aivsim::native {

/// Methods throw what those of Nodes do.
class NodeFinder {
 public:
  explicit NodeFinder(Nodes& nodes) : nodes_(nodes) {}

  /// `what` and `detail` tell apart the things that are done at one place.
  uint64_t hash_of(const Frame* frame, const void* what, uintptr_t detail) const {
    uint64_t hash = mix(mix(address_of(scope.function), address_of(what)), detail);
    for_each_frame(frame, scope.end, [&](uintptr_t address) { hash = mix(hash, address); });
    return hash;
  }
  Site& site(const Frame* frame, const void* what, uintptr_t detail) {
    return nodes_.site(hash_of(frame, what, detail), frame, scope, what, detail);
  }

  /// Null unless this core has run the instruction lately.
  const Node* recent_instruction(const Frame* frame, const Issued& issued) const {
    const uint64_t hash = hash_of(frame, issued);
    const Recent& recent = recent_[hash % kRecent];
    return recent.hash == hash ? recent.node : nullptr;
  }
  const Node& instruction(const Frame* frame, const Issued& issued, const Fiber& fiber, bool in_while) {
    return find(hash_of(frame, issued), [&]() -> const Node& {
      return nodes_.instruction(site(frame, issued.name, address_of(issued.tags)), scope.function != nullptr,
                                issued, fiber, in_while);
    });
  }
  const Node& loop(const Frame* frame, bool counted, uint32_t unroll) {
    const uintptr_t detail = uintptr_t{unroll} << 1U | (counted ? 1U : 0U);
    return find(hash_of(frame, &kLoopMark, detail), [&]() -> const Node& {
      return nodes_.loop(site(frame, &kLoopMark, detail), counted, unroll);
    });
  }
  /// Scalar code that runs on the scalar unit.
  const Inst& work(const Frame* frame, ScalarWork kind) { return *work(frame, false, kind).listed; }
  /// Scalar code that runs within a vector function.
  const Node& work_in_function(uintptr_t return_address) {
    const Frame frame{nullptr, return_address};
    return work(&frame, true, ScalarWork::kInteger);
  }

  Scope scope;

 private:
  struct Recent {
    uint64_t hash = 0;
    const Node* node = nullptr;
  };

  static constexpr size_t kRecent = 2048;
  // Their addresses stand for what is done at a site.
  static constexpr char kLoopMark = 0;
  static constexpr char kWorkMark = 0;

  uint64_t hash_of(const Frame* frame, const Issued& issued) const {
    return mix(hash_of(frame, issued.name, address_of(issued.tags)), issued.keys);
  }

  template <class Search>
  const Node& find(uint64_t hash, const Search& search) {
    Recent& recent = recent_[hash % kRecent];
    if (recent.hash != hash) recent = {hash, &search()};
    return *recent.node;
  }
  const Node& work(const Frame* frame, bool in_function, ScalarWork kind) {
    const uintptr_t detail = static_cast<uintptr_t>(kind) << 1U | (in_function ? 1U : 0U);
    return find(hash_of(frame, &kWorkMark, detail), [&]() -> const Node& {
      return nodes_.work(site(frame, &kWorkMark, detail), in_function, kind);
    });
  }

  Nodes& nodes_;
  std::array<Recent, kRecent> recent_{};
};

}  // namespace aivsim::native
