#include "runtime/native/function/liveness.h"

#include <algorithm>

namespace aivsim::native {
namespace {

constexpr ptrdiff_t kStreamRegisters = 4;

void add_written(const Statement& statement, const Variables& among, Variables& written) {
  for (const Statements* side : {&statement.body, &statement.otherwise}) {
    for (const Statement& inner : *side) add_written(inner, among, written);
  }
  if (statement.is_branch) return;
  for (const RegId reg : statement.vertex->node->decoded.out) {
    if (among.contains(variable_of(reg))) written.insert(variable_of(reg));
  }
}

}  // namespace

Variables Liveness::carried_by(const Statement& statement) const {
  Variables written;
  add_written(statement, live_at_end_.at(&statement), written);
  return written;
}

Variables Liveness::before(const Statements& statements, Variables live) {
  for (size_t index = statements.size(); index-- != 0;) {
    const Statement& statement = statements[index];
    if (statement.is_branch) {
      live_at_end_[&statement] = live;
      Variables taken = before(statement.body, live);
      live = before(statement.otherwise, std::move(live));
      live.merge(taken);
    } else if (statement.is_loop()) {
      if (!read_by_loops_.contains(&statement))
        read_by_loops_.emplace(&statement, before(statement.body, {}));
      live.merge(Variables(read_by_loops_[&statement]));
      before(statement.body, live_at_end_[&statement] = live);
    } else {
      const Node& node = *statement.vertex->node;
      for (const RegId reg : node.decoded.out) live.erase(variable_of(reg));
      for (const RegId reg : node.decoded.in) {
        if (reg.file != RegFile::kScalar) live.insert(variable_of(reg));
      }
      if (node.kind == Node::Kind::kInstruction) count_streams(node.decoded, live);
    }
  }
  return live;
}

void Liveness::count_streams(const Inst& inst, const Variables& live) {
  const Role role = inst.form.info->role;
  for (const RegId reg : inst.in) {
    if (reg.file != RegFile::kAlign) continue;
    stream_roles_[variable_of(reg)] = role;
    const auto is_alike = [&](const auto& stream) {
      return stream.second == role && live.contains(stream.first);
    };
    if (std::count_if(stream_roles_.begin(), stream_roles_.end(), is_alike) <= kStreamRegisters) continue;
    throw InputError(inst.form.loc, "more than {0} unaligned {1} registers are in use, and the core has {0}",
                     kStreamRegisters, role == Role::kLoad ? "load" : "store");
  }
}

}  // namespace aivsim::native
