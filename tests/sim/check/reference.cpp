#include "tests/sim/check/reference.h"

#include <algorithm>

namespace aivsim::testing {

Reference::Node Reference::node_after(const std::vector<Node>& earlier) {
  before_.push_back(earlier);
  return before_.size() - 1;
}

void Reference::begin_block() {
  ++blocks_;
  block_ = {node_after({})};
}

Reference::Work Reference::command(const std::string& pipe) {
  block_.issued = node_after({block_.issued});
  const Node start = node_after({block_.issued});
  std::vector<Work>& queue = block_.pipes[pipe];
  if (!queue.empty())
    before_[start].push_back(pipe == "S" || pipe == "V" ? queue.back().end : queue.back().start);
  return queue.emplace_back(Work{start, node_after({start})});
}

Reference::Node Reference::hold(const std::string& pipe) {
  const Work work = command(pipe);
  return pipe == "S" ? block_.issued : work.start;
}

Reference::Node Reference::signal(const std::string& pipe) {
  command(pipe);
  std::vector<Node> ends;
  for (const Work& work : block_.pipes[pipe]) ends.push_back(work.end);
  return node_after(ends);
}

void Reference::access(const std::string& pipe, const Access& access) {
  accesses_.push_back({access, command(pipe), blocks_, 0});
}

void Reference::pair_flags(const std::string& flag) {
  std::vector<Node>& sets = block_.sets[flag];
  std::vector<Node>& waits = block_.waits[flag];
  if (sets.empty() || waits.empty()) return;
  before_[waits.front()].push_back(sets.front());
  sets.erase(sets.begin());
  waits.erase(waits.begin());
}

void Reference::set_flag(const std::string& from, const std::string& to, int id) {
  const std::string flag = from + to + std::to_string(id);
  block_.sets[flag].push_back(signal(from));
  pair_flags(flag);
}

void Reference::wait_flag(const std::string& from, const std::string& to, int id) {
  const std::string flag = from + to + std::to_string(id);
  block_.waits[flag].push_back(hold(to));
  pair_flags(flag);
}

void Reference::get_buf(const std::string& pipe, int id) {
  const Node held = hold(pipe);
  for (const auto& [releaser, release] : block_.releases[id]) {
    if (releaser != pipe) before_[held].push_back(release);
  }
}

void Reference::rls_buf(const std::string& pipe, int id) {
  block_.releases[id].emplace_back(pipe, signal(pipe));
}

void Reference::barrier(const std::string& pipe) {
  std::vector<Node> ends;
  for (const auto& [name, queue] : block_.pipes) {
    if (pipe != "ALL" && pipe != name) continue;
    for (const Work& work : queue) ends.push_back(work.end);
  }
  const Node done = node_after(ends);
  const Node held = hold(pipe == "ALL" ? "S" : pipe);
  before_[held].push_back(done);
}

void Reference::sync_all() {
  barrier("ALL");
  if (block_.rounds == meetings_.size()) meetings_.push_back(node_after({}));
  const Node meeting = meetings_[block_.rounds++];
  before_[meeting].push_back(block_.issued);
  block_.issued = node_after({meeting});
}

Reference::Node Reference::node_of(int word) {
  if (!words_.contains(word)) words_[word] = node_after({});
  return words_[word];
}

void Reference::post(const std::string& pipe, int word) {
  const Node start = command(pipe).start;
  const Node seen = node_of(word);
  before_[seen].push_back(start);
}

void Reference::await(int word) {
  const Node seen = node_of(word);
  block_.issued = node_after({block_.issued, seen});
}

void Reference::begin_function() {
  ++functions_;
  function_ = {command("V")};
}

void Reference::function_access(const std::string& kind, const Access& access, const std::string& result,
                                const std::string& operand) {
  std::vector<Node> earlier = function_.gates[kind];
  earlier.push_back(function_.work.start);
  if (function_.values.contains(operand)) earlier.push_back(function_.values[operand]);
  // Loads into one register finish in order.
  if (function_.values.contains(result)) earlier.push_back(function_.values[result]);
  const Node start = node_after(earlier);
  const Node end = node_after({start});
  before_[function_.work.end].push_back(end);
  function_.ends[kind].push_back(end);
  if (!result.empty()) function_.values[result] = end;
  accesses_.push_back({access, {start, end}, blocks_, functions_});
  if (kind[0] != 'V') mem_bar({"LD", "ST"}, {"LD", "ST"});
}

void Reference::compute(const std::string& result, const std::string& a, const std::string& b) {
  std::vector<Node> earlier;
  for (const std::string& operand : {a, b}) {
    if (function_.values.contains(operand)) earlier.push_back(function_.values[operand]);
  }
  function_.values[result] = node_after(earlier);
}

void Reference::mem_bar(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  std::vector<Node> ends;
  for (const std::string& kind : before)
    ends.insert(ends.end(), function_.ends[kind].begin(), function_.ends[kind].end());
  const Node done = node_after(ends);
  for (const std::string& kind : after) function_.gates[kind].push_back(done);
}

/// Works out the node's ancestors; false if it is among them.
bool Reference::close(Node node, std::vector<int>& state) {
  if (state[node] != 0) return state[node] == 2;
  state[node] = 1;
  for (const Node earlier : before_[node]) {
    if (!close(earlier, state)) return false;
    ancestors_[node] |= ancestors_[earlier];
    ancestors_[node].set(earlier);
  }
  state[node] = 2;
  return true;
}

bool Reference::deadlocks() {
  ancestors_.assign(before_.size(), {});
  std::vector<int> state(before_.size());
  for (Node node = 0; node < before_.size(); ++node) {
    if (!close(node, state)) return true;
  }
  return false;
}

Reference::LinePairs Reference::races() const {
  const Bytes gm = Bytes().set() << kGm;
  LinePairs found;
  for (auto a = accesses_.begin(); a != accesses_.end(); ++a) {
    for (auto b = a + 1; b != accesses_.end(); ++b) {
      const Access& x = a->access;
      const Access& y = b->access;
      if (ancestors_[b->work.start][a->work.end] || ancestors_[a->work.start][b->work.end]) continue;
      if (a->function != 0 && a->function == b->function && !x.through.empty() && x.through == y.through)
        continue;
      if (found.contains(std::minmax(x.line, y.line))) continue;
      Bytes common = (x.read & y.written) | (x.written & y.read);
      if (!x.atomic || !y.atomic) common |= x.written & y.written;
      if (a->block != b->block) common &= gm;
      if (common.any()) found.insert(std::minmax(x.line, y.line));
    }
  }
  return found;
}

}  // namespace aivsim::testing
