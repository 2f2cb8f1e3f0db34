#include "runtime/native/function/path.h"

#include <utility>

namespace aivsim::native {
namespace {

constexpr uint32_t kMostForcedTrips = 256;

/// The graph has a loop in a form that has turned out to be wrong.
struct UnrollingChanged {};

class Follower {
 public:
  Follower(const Tape& tape, const Nodes& nodes, FlowGraph& graph, Unrolling& unrolling)
      : tape_(tape), nodes_(nodes), graph_(graph), unrolling_(unrolling) {}

  Path run() && {
    Cursor cursor = graph_.begin_pass(graph_.top(), tape_.is_resumed);
    follow_trip(cursor, 0, nullptr);
    if (!tape_.is_cut) graph_.end_pass(cursor);
    return std::move(path_);
  }

 private:
  /// One execution of a loop.
  struct Run {
    const Node* node;
    uint32_t tokens;
    uint32_t trips;
    uint32_t begun;
    bool is_resumed = begun != 0;
    uint64_t entered = 0;  ///< By the graph's clock.
  };
  /// The instructions of scalar code in a pass, by their places in Body::work.
  using WorkCounts = std::vector<uint32_t>;

  bool is_at(Token::Kind kind) const {
    return next_ < tape_.tokens.size() && tape_.tokens[next_].kind == kind;
  }

  /// How many of the open loops have been running since `time`.
  size_t loops_since(uint64_t time) const {
    size_t count = 0;
    while (count < open_.size() && open_[count]->entered <= time) ++count;
    return count;
  }

  /// Up to the next trip or the exit. A compiler folds the scalar code of unrolled loops, which have no
  /// `work`.
  void follow_trip(Cursor& cursor, uint64_t copy, WorkCounts* work) {
    for (;;) {
      if (is_at(Token::kNode)) {
        follow_node(cursor, copy, false);
      } else if (is_at(Token::kReset)) {
        ++next_;
        follow_node(cursor, copy, true);
      } else if (is_at(Token::kLoop)) {
        follow_loop(cursor, copy);
      } else if (is_at(Token::kWork)) {
        const Token& token = tape_.tokens[next_++];
        if (work == nullptr) continue;
        const size_t place = graph_.work_in(*cursor.body, nodes_[token.value]);
        work->resize(cursor.body->work.size());
        (*work)[place] += token.count;
      } else {
        return;
      }
    }
  }

  Vertex& next_vertex(const Cursor& cursor, const Node& node, uint64_t copy) {
    if (Vertex* known = FlowGraph::find_next(cursor, node, copy)) return *known;
    if (node.site->nodes.size() > 1) unroll_for_registers(cursor, node, copy);
    return graph_.add_next(cursor, node, copy);
  }

  void unroll_for_registers(const Cursor& cursor, const Node& node, uint64_t copy) {
    uint64_t latest = 0;
    for (const Vertex* other : cursor.body->by_site[{node.site, copy}]) {
      if (other->passed >= cursor.began) return;
      if (other->node != &node) latest = std::max(latest, other->passed);
    }
    const size_t depth = loops_since(latest);
    if (depth == 0) return;
    const Run& run = *open_[depth - 1];
    if (run.trips <= kMostForcedTrips && run.tokens <= kShortLoop &&
        !unrolling_.refused.contains({run.node, false}) && unrolling_.forced.insert(run.node).second)
      throw UnrollingChanged();
  }

  void follow_node(Cursor& cursor, uint64_t copy, bool is_reset) {
    const Node& node = nodes_[tape_.tokens[next_].value];
    Vertex& vertex = next_vertex(cursor, node, copy);
    if (node.may_be_hoisted) {
      const uint64_t scalars = tape_.scalars[next_scalars_++];
      if (std::exchange(vertex.scalars, scalars) != scalars &&
          loops_since(vertex.passed) > vertex.varies_in) {
        vertex.varies_in = loops_since(vertex.passed);
        graph_.has_changed = true;
      }
    }
    if (is_reset && vertex.reset_in < loops_since(vertex.passed)) {
      vertex.reset_in = loops_since(vertex.passed);
      graph_.has_changed = true;
    }
    graph_.pass(cursor, vertex);
    path_.push_back({&vertex, static_cast<uint32_t>(next_++)});
  }

  /// The most trips for which the whole loop is unrolled.
  uint32_t most_unrolled(const Node& loop) const {
    if (unrolling_.forced.contains(&loop)) return kMostForcedTrips;
    if (loop.unroll == 1) return 0;
    return loop.unroll == Loop::kWhole ? kMostUnrolled : 2 * copies_in(loop) - 1;
  }

  /// Whether the `trips` of this copy of a loop are unrolled, if that takes at most `most` and a constant.
  bool is_unrolled(Body& body, const Node& loop, bool is_rest, uint64_t copy, uint32_t trips, uint32_t most) {
    if (most == 0 || unrolling_.refused.contains({&loop, is_rest})) return false;
    const uint32_t before = body.trips.try_emplace({&loop, copy}, trips).first->second;
    if (trips == before || std::min(trips, before) > most) return trips <= most;
    unrolling_.refused.emplace(&loop, is_rest);
    throw UnrollingChanged();
  }

  void follow_loop(Cursor& cursor, uint64_t copy) {
    const Token& head = tape_.tokens[next_++];
    const Token& trips = tape_.tokens[next_++];
    Run run{&nodes_[head.value], head.count, trips.value, trips.count};
    const Node& loop = *run.node;
    // The tape that goes on must find it a loop, whatever is learnt of it in between.
    if (run.trips == Token::kCutShort && unrolling_.refused.emplace(&loop, false).second &&
        most_unrolled(loop) != 0)
      throw UnrollingChanged();
    if (is_unrolled(*cursor.body, loop, false, copy, run.trips, most_unrolled(loop))) {
      follow_unrolled(cursor, copy, run);
    } else {
      const uint32_t copies = copies_in(loop);
      follow_passes(cursor, copy, run, copies);
      const uint64_t rest = mix(copy, UINT64_MAX);
      if (copies > 1 && !is_cut_) {
        is_unrolled(*cursor.body, loop, true, rest, run.trips - run.begun, copies)
            ? follow_unrolled(cursor, rest, run)
            : follow_passes(cursor, rest, run, 1);
      }
    }
    if (!is_cut_) ++next_;
  }

  void begin_trip(Run& run) {
    if (std::exchange(run.is_resumed, false)) return;
    ++next_;
    ++run.begun;
  }

  void follow_unrolled(Cursor& cursor, uint64_t copy, Run& run) {
    for (uint32_t trip = 0; is_at(Token::kTrip); ++trip) {
      begin_trip(run);
      follow_trip(cursor, mix(mix(copy, run.node->id), trip + 1), nullptr);
    }
  }

  /// As many passes of `copies` trips as there are.
  void follow_passes(Cursor& outer, uint64_t copy, Run& run, uint32_t copies) {
    Vertex& loop = next_vertex(outer, *run.node, copy);
    graph_.pass(outer, loop);
    const bool was_resumed = run.is_resumed;
    if (!was_resumed) path_.push_back({&loop});
    run.entered = graph_.tick();
    open_.push_back(&run);
    WorkCounts work;
    while (run.is_resumed || (is_at(Token::kTrip) && run.trips - run.begun >= copies)) {
      if (!run.is_resumed) path_.push_back({&loop, 0, PathStep::kPass});
      Cursor cursor = graph_.begin_pass(*loop.body, run.is_resumed);
      work.clear();
      do {
        begin_trip(run);
        follow_trip(cursor, copies == 1 ? 0 : 1 + (run.begun - 1) % copies, &work);
      } while (run.begun % copies != 0 && is_at(Token::kTrip));
      if (is_cut_) break;
      graph_.end_pass(cursor);
      for (size_t i = 0; i < work.size(); ++i) {
        if (work[i] != 0) path_.push_back({loop.body->work[i], work[i]});
      }
    }
    open_.pop_back();
    is_cut_ = next_ == tape_.tokens.size();
    if (!is_cut_) path_.push_back({&loop, 0, PathStep::kExit});
    if ((is_cut_ || was_resumed) && !std::exchange(loop.was_cut, true)) graph_.has_changed = true;
  }

  const Tape& tape_;
  const Nodes& nodes_;
  FlowGraph& graph_;
  Unrolling& unrolling_;
  size_t next_ = 0;
  size_t next_scalars_ = 0;
  /// Those that stay loops.
  std::vector<const Run*> open_;
  bool is_cut_ = false;  ///< The end of a tape that is cut has been reached.
  Path path_;
};

}  // namespace

Path follow(const Tape& tape, const Nodes& nodes, FlowGraph& graph, Unrolling& unrolling) {
  // Each loop changes at most three times.
  for (;;) {
    try {
      return Follower(tape, nodes, graph, unrolling).run();
    } catch (const UnrollingChanged&) {
      graph = {};
    }
  }
}

}  // namespace aivsim::native
