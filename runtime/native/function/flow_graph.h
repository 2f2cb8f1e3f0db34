// All the paths that the calls of one vector function have taken so far.
//
// The function and each of its loops has a body, which is a graph without cycles. Paths that part join again
// at the next instruction that they share, so a body is only as large as its source.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>

#include "runtime/native/node.h"

namespace aivsim::native {

struct Body;

struct Vertex {
  const Node* node = nullptr;
  /// Tells apart the copies of a node in the unrolled loops of a body.
  uint64_t copy = 0;
  std::vector<Vertex*> next{};
  bool may_be_last = false;
  /// The graph's clock when a path last came through, or 0.
  uint64_t passed = 0;

  /// A hash of its scalars at that time, and how many of the loops around it, from the outermost, change
  /// them.
  uint64_t scalars = 0;
  size_t varies_in = 0;
  /// If it is the first to advance a pointer or count: how many of those loops set that anew.
  std::optional<size_t> reset_in{};

  // Of a loop.
  Body* body = nullptr;
  bool was_cut = false;

  // statements_of() sets the rest. Along a pass, positions only rise; a loop's body lies before its `end`.
  uint32_t position = 0;
  uint32_t end = 0;
  bool is_left_out = false;
};

struct Body {
  Vertex entry;
  /// The scalar code in it. That is on no path, and is taken to run at the end of a pass.
  std::vector<Vertex*> work{};
  std::map<std::pair<const Site*, uint64_t>, std::vector<Vertex*>> by_site{};
  /// For each copy of a loop that might be unrolled, the trips that it made.
  std::map<std::pair<const Node*, uint64_t>, uint32_t> trips{};
};

/// Where a path has come to in a body.
struct Cursor {
  Body* body = nullptr;
  /// Null in a pass that began on an earlier tape.
  Vertex* at = nullptr;
  uint64_t began = 0;  ///< By the graph's clock.
};

class FlowGraph {
 public:
  Body& top() { return bodies_.front(); }

  Cursor begin_pass(Body& body, bool is_resumed) {
    return {&body, is_resumed ? nullptr : &body.entry, tick()};
  }
  /// The way on to that copy of `node`, or null if no path has taken it yet.
  static Vertex* find_next(const Cursor& cursor, const Node& node, uint64_t copy) {
    if (cursor.at == nullptr) return nullptr;
    for (Vertex* vertex : cursor.at->next) {
      if (vertex->node == &node && vertex->copy == copy) return vertex;
    }
    return nullptr;
  }
  /// Makes that way. Throws KernelFault if the graph grows too large.
  Vertex& add_next(const Cursor& cursor, const Node& node, uint64_t copy);
  void pass(Cursor& cursor, Vertex& vertex) const {
    vertex.passed = clock_;
    cursor.at = &vertex;
  }
  void end_pass(const Cursor& cursor);

  /// The place in `body.work` for that node.
  size_t work_in(Body& body, const Node& node);

  uint64_t tick() { return ++clock_; }

  /// Whether the code that was made from it is out of date.
  bool has_changed = true;

 private:
  Vertex& add_vertex(const Node& node, uint64_t copy);

  std::deque<Body> bodies_{1};
  std::deque<Vertex> vertices_;
  uint64_t clock_ = 0;
};

}  // namespace aivsim::native
