#include "runtime/native/nodes.h"

#include <algorithm>

#include "isa/lower/passes.h"
#include "isa/lower/recorded.h"
#include "runtime/native/decode.h"
#include "runtime/native/sharing.h"
#include "runtime/native/symbols.h"

namespace aivsim::native {
namespace {

constexpr size_t kMostNodes = 200'000;
/// Recursion can make any number of stacks, so their hashes are forgotten when there are this many.
constexpr size_t kMostHashes = 200'000;
/// An instruction in a vector function needs a number for its findings, apart from those of the Code.
constexpr uint32_t kFirstUnlistedId = 1 << 30;

void require_place(const Form& form, bool in_function) {
  const OpInfo& info = *form.info;
  if (info.is_vector() && !in_function) {
    throw InputError(form.loc, "{} must be in a vector function: one marked __simd_vf__, or a __VEC_SCOPE__",
                     info.name);
  }
  if (in_function && stands_outside_functions(info))
    throw InputError(form.loc, "{} cannot stand inside a vector function; move it to the caller", info.name);
}

const Node* only_node_of(const Site& place) {
  return find_or_take_turn([&] { return place.nodes.empty() ? nullptr : place.nodes.front(); });
}

}  // namespace

Site& Nodes::site(uint64_t hash, const Frame* frame, const Scope& scope, const void* what, uintptr_t detail) {
  const auto find = [&] {
    const auto found = by_hash_.find(hash);
    return found == by_hash_.end() ? nullptr : found->second;
  };
  if (Site* const known = find_or_take_turn(find)) return *known;
  hold_other_blocks();
  if (by_hash_.size() == kMostHashes) {
    flush_other_blocks();
    by_hash_.clear();
  }
  std::vector<uintptr_t> addresses;
  // Every depth of a recursion is one site.
  for_each_frame(frame, scope.end, [&](uintptr_t address) {
    if (std::find(addresses.begin(), addresses.end(), address) == addresses.end())
      addresses.push_back(address);
  });
  addresses.insert(addresses.end(), scope.callers.begin(), scope.callers.end());
  const SourceLoc loc = locate(addresses);
  const Identity identity{scope.function, loc.stack, loc.file, loc.line, what, detail};
  return *(by_hash_[hash] = &sites_.try_emplace(identity, Site{loc}).first->second);
}

Node& Nodes::add(Site& place, Node node) {
  if (nodes_.size() == kMostNodes)
    throw KernelFault(kinds::kInstructionLimit, "the kernel has more than {} different instructions",
                      kMostNodes);
  node.id = static_cast<uint32_t>(nodes_.size());
  node.site = &place;
  Node& added = nodes_.emplace_back(std::move(node));
  place.nodes.push_back(&added);
  return added;
}

const Node& Nodes::instruction(Site& place, bool in_function, const Issued& issued, const Fiber& fiber,
                               bool in_while) {
  const auto find = [&]() -> const Node* {
    const auto found = std::find_if(place.nodes.begin(), place.nodes.end(),
                                    [&](const Node* node) { return node->fits(issued.words); });
    return found == place.nodes.end() ? nullptr : *found;
  };
  if (const Node* const known = find_or_take_turn(find)) return *known;
  hold_other_blocks();
  Node decoded = issued.name == nullptr ? decode_copy(place.loc, issued, fiber)
                                        : decode(place.loc, issued, fiber, target_);
  require_place(decoded.decoded.form, in_function);
  decoded.decoded.in_while = in_while;
  if (!in_function) decoded.listed = &code_.add(decoded.decoded);
  Node& node = add(place, std::move(decoded));
  if (!in_function) return node;
  Inst& inst = node.decoded;
  const OpInfo& info = *inst.form.info;
  inst.id = kFirstUnlistedId + node.id;
  node.shortcut = shortcut_of(inst, use_shortcuts_);
  node.lanes = LaneUse(inst);
  node.may_be_hoisted = !node.scalars.empty() && !info.pinned && info.role == Role::kCompute;
  return node;
}

const Node& Nodes::loop(Site& place, bool counted, uint32_t unroll) {
  if (const Node* const known = only_node_of(place)) return *known;
  hold_other_blocks();
  return add(place, {.kind = Node::Kind::kLoop, .counted = counted, .unroll = unroll});
}

const Node& Nodes::work(Site& place, bool in_function, ScalarWork kind) {
  if (const Node* const known = only_node_of(place)) return *known;
  hold_other_blocks();
  Node node{.kind = Node::Kind::kWork};
  node.decoded.form.info = &host_scalar_op(kind);
  node.decoded.form.loc = place.loc;
  if (!in_function) node.listed = &code_.add(node.decoded);
  return add(place, std::move(node));
}

}  // namespace aivsim::native
