// The nodes of a kernel, by their sites, which all its blocks share.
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

/// Methods throw what decode() and GrowingCode do. What is new waits for the block's turn.
class Nodes {
 public:
  Nodes(GrowingCode& code, const Target& target, bool use_shortcuts)
      : code_(code), target_(target), use_shortcuts_(use_shortcuts) {}

  const Node& operator[](uint32_t id) const { return nodes_[id]; }

  /// `what` and `detail` tell apart the things that are done at one place. `hash` is of all four.
  Site& site(uint64_t hash, const Frame* frame, const Scope& scope, const void* what, uintptr_t detail);

  /// Without a name, it is a copy.
  const Node& instruction(Site& place, bool in_function, const Issued& issued, const Fiber& fiber,
                          bool in_while);
  const Node& loop(Site& place, bool counted, uint32_t unroll);
  /// Scalar code, which is listed in the Code unless it runs within a vector function.
  const Node& work(Site& place, bool in_function, ScalarWork kind);

 private:
  using Identity =
      std::tuple<const Site*, const CallStack*, std::string_view, uint32_t, const void*, uintptr_t>;

  Node& add(Site& place, Node node);

  GrowingCode& code_;
  const Target& target_;
  bool use_shortcuts_;
  std::deque<Node> nodes_;
  std::map<Identity, Site> sites_;
  std::unordered_map<uint64_t, Site*> by_hash_;
};

}  // namespace aivsim::native
