#include "runtime/native/function/statements.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace aivsim::native {
namespace {

constexpr size_t kDeepestStatement = 256;

/// Every edge leads forwards in it, and the vertices of a branch are together.
std::vector<Vertex*> reverse_postorder(Vertex& entry) {
  std::vector<Vertex*> order;
  std::set<const Vertex*> seen;
  for (std::vector<std::pair<Vertex*, size_t>> open{{&entry, entry.next.size()}}; !open.empty();) {
    auto& [vertex, left] = open.back();
    if (left == 0) {
      order.push_back(vertex);
      open.pop_back();
    } else if (Vertex* next = vertex->next[--left]; seen.insert(next).second) {
      open.emplace_back(next, next->next.size());
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

class Structurer {
 public:
  Structurer(Body& body, uint32_t& position, size_t depth)
      : body_(body), order_(reverse_postorder(body.entry)), position_(position), depth_(depth) {
    for (size_t i = 0; i < order_.size(); ++i) places_[order_[i]] = i;
  }

  Statements run() && {
    Statements statements;
    add_range(statements, 1, order_.size(), successors_of(body_.entry));
    for (Vertex* work : body_.work) {
      work->position = position_++;
      statements.push_back({work});
    }
    return statements;
  }

 private:
  /// Places in the order. One past the last is the end of the pass.
  using Places = std::set<size_t>;

  Places successors_of(const Vertex& vertex) const {
    Places places;
    for (const Vertex* next : vertex.next) places.insert(places_.at(next));
    // A cut tape leaves a vertex with no way on.
    if (vertex.may_be_last || places.empty()) places.insert(order_.size());
    return places;
  }

  void add_vertex(Statements& into, Vertex& vertex) {
    Statement statement{&vertex};
    vertex.position = position_++;
    if (vertex.body != nullptr) {
      statement.body = Structurer(*vertex.body, position_, depth_).run();
      vertex.end = position_++;
      vertex.is_left_out = statement.body.empty() && !vertex.was_cut;
    }
    if (!vertex.is_left_out) into.push_back(std::move(statement));
  }

  /// A path comes to one of `entries` next. Gives those that it may come to after the range.
  Places add_range(Statements& into, size_t first, size_t end, Places entries) {
    if (++depth_ > kDeepestStatement) {
      throw KernelFault(kinds::kInvalidOperand, "the branches of this vector function nest more than {} deep",
                        kDeepestStatement);
    }
    while (first < end) {
      entries.erase(first);
      if (entries.empty()) {
        add_vertex(into, *order_[first]);
        entries = successors_of(*order_[first++]);
        continue;
      }
      Statement branch{order_[first], true};
      const size_t middle = std::min(*entries.begin(), end);
      Places exits = add_range(branch.body, first, middle, {first});
      first = std::min(*exits.begin(), end);
      if (first > middle) entries = add_range(branch.otherwise, middle, first, std::move(entries));
      entries.merge(exits);
      if (!branch.body.empty() || !branch.otherwise.empty()) into.push_back(std::move(branch));
    }
    --depth_;
    return entries;
  }

  Body& body_;
  std::vector<Vertex*> order_;
  std::unordered_map<const Vertex*, size_t> places_;
  uint32_t& position_;
  size_t depth_;
};

}  // namespace

Statements statements_of(FlowGraph& graph) {
  uint32_t position = 0;
  return Structurer(graph.top(), position, 0).run();
}

}  // namespace aivsim::native
