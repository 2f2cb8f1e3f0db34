// Finds the node for what a kernel is doing, from the return addresses on its stack.
//
// Addresses only speed the search. Sites are told apart by their source, so code that the host's compiler has
// duplicated is still one site.
#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "runtime/native/fiber.h"
#include "runtime/native/frames.h"
#include "runtime/native/growing_code.h"
#include "runtime/native/node.h"

namespace aivsim::native {

/// The part of the stack that a search looks at: all of the kernel's, or that of the open vector function.
struct Scope {
  uintptr_t end = 0;
  const Site* function = nullptr;
  /// The return addresses from `end` on.
  std::span<const uintptr_t> callers{};
};

/// Methods throw what decode() and GrowingCode do.
class Nodes {
 public:
  Nodes(GrowingCode& code, const Target& target, bool use_shortcuts)
      : code_(code), target_(target), use_shortcuts_(use_shortcuts) {}

  const Node& operator[](uint32_t id) const { return nodes_[id]; }

  /// `what` and `detail` tell apart the things that are done at one place.
  static uint64_t hash_of(const Frame* frame, const Scope& scope, const void* what, uintptr_t detail) {
    uint64_t hash = mix(mix(address_of(scope.function), address_of(what)), detail);
    for_each_frame(frame, scope.end, [&](uintptr_t address) { hash = mix(hash, address); });
    return hash;
  }
  Site& site(const Frame* frame, const Scope& scope, const void* what, uintptr_t detail) {
    const uint64_t hash = hash_of(frame, scope, what, detail);
    if (latest_->next_hash != hash) look_up(hash, frame, scope, what, detail);
    return *(latest_ = latest_->next);
  }

  /// Without a name, it is a copy.
  const Node& instruction(const Frame* frame, const Scope& scope, const Issued& issued, const Fiber& fiber,
                          bool in_while);
  const Node& loop(const Frame* frame, const Scope& scope, bool counted, uint32_t unroll);
  /// Scalar code that runs on the scalar unit.
  const Inst& work(const Frame* frame, const Scope& scope, ScalarWork kind = ScalarWork::kInteger);
  /// Scalar code that runs within a vector function.
  const Node& work_in_function(uintptr_t return_address, const Scope& scope);

 private:
  using Identity =
      std::tuple<const Site*, const CallStack*, std::string_view, uint32_t, const void*, uintptr_t>;

  void look_up(uint64_t hash, const Frame* frame, const Scope& scope, const void* what, uintptr_t detail);
  Node& add(Site& place, Node node);

  GrowingCode& code_;
  const Target& target_;
  bool use_shortcuts_;
  std::deque<Node> nodes_;
  std::map<Identity, Site> sites_;
  std::unordered_map<uint64_t, Site*> by_hash_;
  Site start_;
  Site* latest_ = &start_;
};

}  // namespace aivsim::native
