#include "runtime/native/liveness.h"

#include <utility>

namespace aivsim::native {
namespace {

constexpr ptrdiff_t kStreamRegisters = 4;

}  // namespace

Straight::Straight(const Edge& edge) { extend(&edge); }
Straight::Straight(const Node& first) : nodes{&first} { extend(&first.next); }

void Straight::extend(const Edge* edge) {
  for (; edge->ways.size() == 1; edge = &edge->ways[0]->next) nodes.push_back(edge->ways[0]);
  if (!edge->ways.empty()) fork = edge;
}

Variables Liveness::before(const Straight& path, Variables after) {
  Variables live;
  if (path.fork == nullptr) {
    live = std::move(after);
  } else {
    for (const Node* way : path.fork->ways) live.merge(before(Straight(*way), after));
  }
  for (size_t index = path.nodes.size(); index-- != 0;) {
    const Node& node = *path.nodes[index];
    if (node.kind == Node::Kind::kLoop) {
      after_loops_[&node] = live;
      live.insert(read_by(node).begin(), read_by(node).end());
    }
    for (const RegId reg : node.inst.out) live.erase(variable_of(reg));
    for (const RegId reg : node.inst.in) {
      if (reg.file != RegFile::kScalar) live.insert(variable_of(reg));
    }
    if (node.kind == Node::Kind::kInstruction) count_streams(node, live);
  }
  return live;
}

void Liveness::count_streams(const Node& node, const Variables& live) {
  const Role role = node.inst.form.info->role;
  for (const RegId reg : node.inst.in) {
    if (reg.file != RegFile::kAlign) continue;
    stream_roles_[variable_of(reg)] = role;
    const auto is_alike = [&](const auto& stream) {
      return stream.second == role && live.contains(stream.first);
    };
    if (std::count_if(stream_roles_.begin(), stream_roles_.end(), is_alike) <= kStreamRegisters) continue;
    throw InputError(node.inst.form.loc,
                     "more than {0} unaligned {1} registers are in use, and the core has {0}",
                     kStreamRegisters, role == Role::kLoad ? "load" : "store");
  }
}

const Variables& Liveness::read_by(const Node& loop) {
  const auto known = read_by_loops_.find(&loop);
  if (known != read_by_loops_.end()) return known->second;
  return read_by_loops_[&loop] = before(Straight(loop.body->entry), {});
}

Variables Liveness::written_by(const Straight& path) {
  Variables written;
  for (const Node* node : path.nodes) {
    if (node->kind == Node::Kind::kLoop) written.merge(written_by(Straight(node->body->entry)));
    for (const RegId reg : node->inst.out) {
      if (reg.file != RegFile::kScalar) written.insert(variable_of(reg));
    }
  }
  for (size_t way = 0; path.fork != nullptr && way < path.fork->ways.size(); ++way)
    written.merge(written_by(Straight(*path.fork->ways[way])));
  return written;
}

}  // namespace aivsim::native
