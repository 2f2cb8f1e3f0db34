#include "runtime/native/nodes.h"

#include <algorithm>

#include "isa/lower/passes.h"
#include "isa/lower/recorded.h"
#include "runtime/native/decode.h"
#include "runtime/native/symbols.h"

namespace aivsim::native {
namespace {

constexpr size_t kMostNodes = 200'000;
/// Recursion can make any number of stacks, so their hashes are forgotten when there are this many.
constexpr size_t kMostHashes = 200'000;
/// An instruction in a vector function needs a number for its findings, apart from those of the Code.
constexpr uint32_t kFirstUnlistedId = 1 << 30;

// Their addresses stand for what is done at a site.
constexpr char kLoopMark = 0;
constexpr char kWorkMark = 0;
constexpr char kFunctionWorkMark = 0;

void require_place(const Form& form, bool in_function) {
  const OpInfo& info = *form.info;
  if (info.is_vector() && !in_function) {
    throw InputError(form.loc, "{} must be in a vector function: one marked __simd_vf__, or a __VEC_SCOPE__",
                     info.name);
  }
  if (in_function && stands_outside_functions(info))
    throw InputError(form.loc, "{} cannot stand inside a vector function; move it to the caller", info.name);
}

Node work_node(const SourceLoc& loc, ScalarWork work = ScalarWork::kInteger) {
  Node node{.kind = Node::Kind::kWork};
  node.decoded.form.info = &host_scalar_op(work);
  node.decoded.form.loc = loc;
  return node;
}

}  // namespace

void Nodes::look_up(uint64_t hash, const Frame* frame, const Scope& scope, const void* what,
                    uintptr_t detail) {
  if (by_hash_.size() == kMostHashes) by_hash_.clear();
  Site*& known = by_hash_[hash];
  if (known == nullptr) {
    std::vector<uintptr_t> addresses;
    // Every depth of a recursion is one site.
    for_each_frame(frame, scope.end, [&](uintptr_t address) {
      if (std::find(addresses.begin(), addresses.end(), address) == addresses.end())
        addresses.push_back(address);
    });
    addresses.insert(addresses.end(), scope.callers.begin(), scope.callers.end());
    const SourceLoc loc = locate(addresses);
    known = &sites_.try_emplace({scope.function, loc.stack, loc.file, loc.line, what, detail}, Site{loc})
                 .first->second;
  }
  latest_->next = known;
  latest_->next_hash = hash;
}

Node& Nodes::add(Site& place, Node node) {
  if (nodes_.size() == kMostNodes)
    throw KernelFault(kinds::kInstructionLimit, "the kernel has more than {} different instructions",
                      kMostNodes);
  node.id = static_cast<uint32_t>(nodes_.size());
  node.site = &place;
  place.latest = place.nodes.size();
  return *place.nodes.emplace_back(&nodes_.emplace_back(std::move(node)));
}

const Node& Nodes::instruction(const Frame* frame, const Scope& scope, const Issued& issued,
                               const Fiber& fiber, bool in_while) {
  Site& place = site(frame, scope, issued.name, address_of(issued.tags));
  for (size_t tried = 0; tried < place.nodes.size(); ++tried) {
    if (place.nodes[place.latest]->fits(issued.words)) return *place.nodes[place.latest];
    place.latest = (place.latest + 1) % place.nodes.size();
  }
  Node decoded = issued.name == nullptr ? decode_copy(place.loc, issued, fiber)
                                        : decode(place.loc, issued, fiber, target_);
  require_place(decoded.decoded.form, scope.function != nullptr);
  decoded.decoded.in_while = in_while;
  if (scope.function == nullptr) decoded.listed = &code_.add(decoded.decoded);
  Node& node = add(place, std::move(decoded));
  if (scope.function == nullptr) return node;
  Inst& inst = node.decoded;
  const OpInfo& info = *inst.form.info;
  inst.id = kFirstUnlistedId + node.id;
  node.shortcut = shortcut_of(inst, use_shortcuts_);
  node.lanes = LaneUse(inst);
  node.may_be_hoisted = !node.scalars.empty() && !info.pinned && info.role == Role::kCompute;
  return node;
}

const Node& Nodes::loop(const Frame* frame, const Scope& scope, bool counted, uint32_t unroll) {
  Site& place = site(frame, scope, &kLoopMark, uintptr_t{unroll} << 1U | (counted ? 1U : 0U));
  if (place.nodes.empty()) add(place, {.kind = Node::Kind::kLoop, .counted = counted, .unroll = unroll});
  return *place.nodes.front();
}

const Inst& Nodes::work(const Frame* frame, const Scope& scope, ScalarWork kind) {
  Site& place = site(frame, scope, &kWorkMark, static_cast<uintptr_t>(kind));
  if (place.nodes.empty()) {
    Node node = work_node(place.loc, kind);
    node.listed = &code_.add(node.decoded);
    add(place, std::move(node));
  }
  return *place.nodes.front()->listed;
}

const Node& Nodes::work_in_function(uintptr_t return_address, const Scope& scope) {
  const Frame frame{nullptr, return_address};
  Site& place = site(&frame, scope, &kFunctionWorkMark, 0);
  if (place.nodes.empty()) add(place, work_node(place.loc));
  return *place.nodes.front();
}

}  // namespace aivsim::native
