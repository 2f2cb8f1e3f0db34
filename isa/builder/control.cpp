#include "isa/builder/control.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "isa/builder/recorder.h"
#include "isa/builder/scalar.h"

namespace aivsim::pl {
namespace {

void require_same_type(const Recorder& recorder, ValueId before, ValueId after, const SourceLoc& here) {
  if (after == kNoValue) throw InputError(here, "a variable is left without a value in here");
  if (recorder.type_of(before) == recorder.type_of(after)) return;
  throw InputError(here, "a variable changes from {} to {} in here", to_string(recorder.type_of(before)),
                   to_string(recorder.type_of(after)));
}

void flag(const char* op, Pipe from, Pipe to, const Amount& id) {
  std::vector<Attribute> attributes{{"src_pipe", name_of(from)}, {"dst_pipe", name_of(to)}};
  const std::optional<int64_t> known = id.known();
  if (!known) return emit_effect(op + std::string("_dyn"), {id.as(Type::index())}, id.here, attributes);
  const std::string token = fmt::format("EVENT_ID{}", *known);
  attributes.push_back({"event_id", token});
  emit_effect(op, {}, id.here, attributes);
}

void buffer(const char* op, Pipe pipe, const Amount& id) {
  const Type i64 = Type::scalar(DType::kI64);
  emit_effect(op, {id.as(i64), Amount(0, id.here).as(i64)}, id.here, {{"op_type", name_of(pipe)}});
}

/// Locks or unlocks each id once, however many of the tiles have it.
void for_each_id(const std::vector<std::shared_ptr<const Mutex>>& mutexes,
                 void (*action)(Pipe, const Amount&), const SourceLoc& here) {
  for (size_t i = 0; i < mutexes.size(); ++i) {
    const Amount id(mutexes[i]->id, here);
    std::optional<Scalar> is_new;
    for (size_t earlier = 0; earlier < i; ++earlier) {
      if ((mutexes[earlier]->possible & mutexes[i]->possible) == 0) continue;
      const Scalar differs = id != mutexes[earlier]->id;
      is_new = is_new ? Amount(*is_new, here) & differs : differs;
    }
    if (is_new) {
      when({*is_new, here}, [&] { action(Pipe::kVector, id); });
    } else {
      action(Pipe::kVector, id);
    }
  }
}

template <class T>
bool has(const std::vector<T>& items, const T& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// Appends `ops`. From `first` on, a broadcast that repeats another becomes an alias of it, so that unrolled
/// copies do not each hold a register for every constant.
void append_sharing_broadcasts(Recorder& recorder, std::vector<Operation> ops, size_t first) {
  std::map<std::pair<ValueId, DType>, ValueId> registers;
  for (size_t i = 0; i < ops.size(); ++i) {
    Operation& op = ops[i];
    if (i >= first && op.info().algebra == Algebra::kBroadcast) {
      const auto [known, is_new] = registers.try_emplace({op.operands[0], op.form.type}, op.results[0]);
      if (!is_new) {
        Operation alias = make_op("pto.vbitcast", op.form.loc);
        alias.form.slots = {0};
        alias.operands = {known->second};
        alias.results = op.results;
        recorder.append(std::move(alias));
        continue;
      }
    }
    recorder.ops().push_back(std::move(op));
  }
}

}  // namespace

Kernel::Kernel(std::string name, int64_t ub_bytes, SourceLoc here)
    : recorder_(std::make_unique<Recorder>(std::move(name), ub_bytes, here)) {}

Kernel::~Kernel() = default;

Recorder& Kernel::recorder(const SourceLoc& here) {
  if (recorder_ == nullptr || recorder_.get() != Recorder::active())
    throw InputError(here, "this kernel is finished, or another is being built inside it");
  return *recorder_;
}

Ptr Kernel::pointer(std::string name, DType element, SourceLoc here) {
  return Ptr(recorder(here).add_parameter(Type::pointer(element, Space::kGm), std::move(name)));
}

Scalar Kernel::scalar(std::string name, DType type, SourceLoc here) {
  return Scalar(recorder(here).add_parameter(Type::scalar(type), std::move(name)));
}

Scalar Kernel::index(std::string name, SourceLoc here) {
  return Scalar(recorder(here).add_parameter(Type::index(), std::move(name)));
}

Program Kernel::finish(SourceLoc here) {
  recorder(here);
  return std::exchange(recorder_, nullptr)->finish(here);
}

Range::Range(const Amount& first, const Amount& limit, const Amount& step)
    : here_(limit.here), bounds_{first.as(Type::index()), limit.as(Type::index()), step.as(Type::index())} {}

Range range(const Amount& count) { return {{0, count.here}, count, {1, count.here}}; }
Range range(const Amount& first, const Amount& limit, const Amount& step) { return {first, limit, step}; }

Range::Iterator Range::begin() {
  Recorder& recorder = Recorder::current(here_);
  recorder.open(Frame::Kind::kLoop, here_);
  counter_ = recorder.add_value(Type::index());
  return {this};
}

void Range::Iterator::operator++() { std::exchange(range, nullptr)->close(); }

void Range::close() {
  Recorder& recorder = Recorder::current(here_);
  Frame frame = recorder.close(Frame::Kind::kLoop, here_);
  Operation loop = make_op("scf.for", here_);
  Operation yield = make_op("scf.yield", here_);
  loop.operands = bounds_;
  frame.region.arguments = {counter_};
  std::unordered_map<ValueId, ValueId> unchanged;
  for (const Crossing& crossing : frame.crossings) {
    if (crossing.inside == crossing.before) continue;
    if (crossing.after == crossing.inside) {
      unchanged[crossing.inside] = crossing.before;
      continue;
    }
    require_same_type(recorder, crossing.before, crossing.after, here_);
    loop.operands.push_back(crossing.before);
    frame.region.arguments.push_back(crossing.inside);
    yield.operands.push_back(crossing.after);
    loop.results.push_back(crossing.cell->value = recorder.add_value(recorder.type_of(crossing.before)));
  }
  frame.region.ops.push_back(std::move(yield));
  walk(frame.region, [&](Operation& op) {
    for (ValueId& operand : op.operands) {
      if (const auto found = unchanged.find(operand); found != unchanged.end()) operand = found->second;
    }
  });
  loop.regions.push_back(std::move(frame.region));
  recorder.append(std::move(loop));
}

void when(const Amount& condition, const Body& then, const Body& otherwise) {
  const SourceLoc& here = condition.here;
  Recorder& recorder = Recorder::current(here);
  Operation branch = make_op("scf.if", here);
  branch.operands = {condition.as(condition.natural_type())};
  // For each variable that either side touches, what each leaves in it.
  std::vector<std::pair<std::shared_ptr<Cell>, std::array<ValueId, 2>>> outcomes;
  for (size_t side = 0; side < 2; ++side) {
    recorder.open(Frame::Kind::kBranch, here);
    if (const Body& body = side == 0 ? then : otherwise) body();
    Frame frame = recorder.close(Frame::Kind::kBranch, here);
    for (const Crossing& crossing : frame.crossings) {
      if (crossing.after == crossing.before) continue;
      auto known =
          std::find_if(outcomes.begin(), outcomes.end(), [&](auto& o) { return o.first == crossing.cell; });
      if (known == outcomes.end())
        known = outcomes.insert(known, {crossing.cell, {crossing.before, crossing.before}});
      known->second[side] = crossing.after;
    }
    frame.region.ops.push_back(make_op("scf.yield", here));
    branch.regions.push_back(std::move(frame.region));
  }
  for (const auto& [cell, values] : outcomes) {
    if (!recorder.is_visible(cell->value)) continue;
    for (size_t side = 0; side < 2; ++side) {
      require_same_type(recorder, cell->value, values[side], here);
      branch.regions[side].ops.back().operands.push_back(values[side]);
    }
    branch.results.push_back(cell->value = recorder.add_value(recorder.type_of(cell->value)));
  }
  recorder.append(std::move(branch));
}

void vector_function(const Body& body, SourceLoc here) {
  Recorder& recorder = Recorder::current(here);
  if (recorder.in_vector_function()) throw InputError(here, "vector functions cannot be nested");
  recorder.open(Frame::Kind::kVectorFunction, here);
  body();
  Operation scope = make_op("pto.vecscope", here);
  scope.regions.push_back(recorder.close(Frame::Kind::kVectorFunction, here).region);
  std::vector<std::shared_ptr<const Mutex>> mutexes;
  for (const auto& mutex : std::exchange(recorder.used_mutexes, {})) {
    if (!has(mutexes, mutex) && !has(recorder.held_mutexes, mutex)) mutexes.push_back(mutex);
  }
  for_each_id(mutexes, mutex_lock, here);
  recorder.append(std::move(scope));
  for_each_id(mutexes, mutex_unlock, here);
}

void interleave(int64_t copies, const std::function<void(int64_t copy)>& body, SourceLoc here) {
  Recorder& recorder = Recorder::current(here);
  std::vector<std::vector<Operation>> streams;
  std::vector<Operation> ops = std::exchange(recorder.ops(), {});
  const size_t earlier = ops.size();
  size_t remaining = 0;
  for (int64_t copy = 0; copy < copies; ++copy) {
    body(copy);
    remaining += streams.emplace_back(std::exchange(recorder.ops(), {})).size();
  }
  // Scalar work and bitcasts are no instructions, and differ from copy to copy, so they go with what follows.
  std::vector<size_t> taken(streams.size());
  for (size_t copy = 0; remaining != 0; copy = (copy + 1) % streams.size()) {
    for (bool free = true; free && taken[copy] < streams[copy].size(); --remaining) {
      const Role role = ops.emplace_back(std::move(streams[copy][taken[copy]++])).info().role;
      free = role == Role::kScalar || role == Role::kAlias;
    }
  }
  std::unordered_map<ValueId, size_t> made_at;
  for (size_t i = 0; i < ops.size(); ++i) {
    for (const ValueId result : ops[i].results) made_at[result] = i;
  }
  for (size_t i = 0; i < ops.size(); ++i) {
    const auto check = [&](const Operation& op) {
      for (const ValueId operand : op.operands) {
        if (made_at.contains(operand) && made_at[operand] > i)
          throw InputError(op.form.loc, "an interleaved copy uses a value that another makes later");
      }
    };
    check(ops[i]);
    for (const Region& region : ops[i].regions) walk(region, check);
  }
  append_sharing_broadcasts(recorder, std::move(ops), earlier);
}

void sync_src(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id) {
  flag("pto.set_flag", set_pipe, wait_pipe, event_id);
}
void sync_dst(Pipe set_pipe, Pipe wait_pipe, const Amount& event_id) {
  flag("pto.wait_flag", set_pipe, wait_pipe, event_id);
}
void mutex_lock(Pipe pipe, const Amount& mutex_id) { buffer("pto.get_buf", pipe, mutex_id); }
void mutex_unlock(Pipe pipe, const Amount& mutex_id) { buffer("pto.rls_buf", pipe, mutex_id); }

void holding(Pipe pipe, const Ptr& tile, const Body& body, SourceLoc here) {
  Recorder& recorder = Recorder::current(here);
  const std::shared_ptr<const Mutex> mutex = tile.mutex;
  if (mutex != nullptr && recorder.in_vector_function()) recorder.used_mutexes.push_back(mutex);
  if (mutex == nullptr || recorder.in_vector_function() || has(recorder.held_mutexes, mutex)) return body();
  mutex_lock(pipe, {mutex->id, here});
  recorder.held_mutexes.push_back(mutex);
  body();
  recorder.held_mutexes.pop_back();
  mutex_unlock(pipe, {mutex->id, here});
}

void bar(Pipe pipe, SourceLoc here) { emit_effect("pto.barrier", {}, here, {{"pipe", name_of(pipe)}}); }
void bar_all(SourceLoc here) { emit_effect("pto.barrier", {}, here, {{"pipe", "PIPE_ALL"}}); }
void sync_all(SourceLoc here) { emit_effect("aiv.sync_all", {}, here); }

}  // namespace aivsim::pl
