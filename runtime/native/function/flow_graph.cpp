#include "runtime/native/function/flow_graph.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace aivsim::native {
namespace {

constexpr size_t kMostVertices = 100'000;

bool leads_to(const Vertex& from, const Vertex* to) {
  std::unordered_set<const Vertex*> seen;
  for (std::vector<const Vertex*> open{&from}; !open.empty();) {
    const Vertex* const vertex = open.back();
    open.pop_back();
    if (vertex == to) return true;
    if (seen.insert(vertex).second) open.insert(open.end(), vertex->next.begin(), vertex->next.end());
  }
  return false;
}

}  // namespace

Vertex& FlowGraph::add_vertex(const Node& node, uint64_t copy) {
  if (vertices_.size() == kMostVertices) {
    throw KernelFault(
        kinds::kInstructionLimit,
        "the vector function has more than {} instructions once it is unrolled; unroll less, or "
        "turn a goto or a recursion into a loop",
        kMostVertices);
  }
  has_changed = true;
  Vertex& vertex = vertices_.emplace_back(Vertex{&node, copy});
  if (node.kind == Node::Kind::kLoop) vertex.body = &bodies_.emplace_back();
  return vertex;
}

Vertex& FlowGraph::add_next(const Cursor& cursor, const Node& node, uint64_t copy) {
  std::vector<Vertex*>& known = cursor.body->by_site[{node.site, copy}];
  // A site that comes twice in a pass has a vertex for each time.
  const auto unpassed = std::find_if(known.rbegin(), known.rend(), [&](const Vertex* vertex) {
                          return vertex->node == &node && vertex->passed >= cursor.began;
                        }).base();
  const auto found = std::find_if(unpassed, known.end(), [&](const Vertex* vertex) {
    return vertex->node == &node && !leads_to(*vertex, cursor.at);
  });
  if (found != known.end() && cursor.at == nullptr) return **found;
  Vertex* const vertex = found != known.end() ? *found : known.emplace_back(&add_vertex(node, copy));
  (cursor.at != nullptr ? *cursor.at : cursor.body->entry).next.push_back(vertex);
  has_changed = true;
  return *vertex;
}

void FlowGraph::end_pass(const Cursor& cursor) {
  if (cursor.at != nullptr && !std::exchange(cursor.at->may_be_last, true)) has_changed = true;
}

size_t FlowGraph::work_in(Body& body, const Node& node) {
  const auto found = std::find_if(body.work.begin(), body.work.end(),
                                  [&](const Vertex* vertex) { return vertex->node == &node; });
  const size_t place = found - body.work.begin();
  if (place == body.work.size()) body.work.push_back(&add_vertex(node, 0));
  return place;
}

}  // namespace aivsim::native
