#include "runtime/native/recording.h"

namespace aivsim::native {
namespace {

constexpr size_t kMaxNodes = 200'000;

}  // namespace

void Recording::begin_stretch(uint64_t block) {
  block_ = block;
  if (blocks.size() <= block) blocks.resize(block + 1);
  Stretch& stretch = blocks[block].emplace_back();
  stretch.first_command = commands_run_;
  for (const Body& body : bodies_) stretch.trips.push_back(body.trips);
}

void Recording::end_stretch(uint64_t block) { blocks[block].back().end_command = commands_run_; }

void Recording::add_aside(Aside aside) {
  asides[{commands_run_ - (in_command() ? 1 : 0), block_}].push_back(std::move(aside));
}

Body& Recording::add_body() {
  Body& body = bodies_.emplace_back();
  body.number = bodies_.size() - 1;
  return body;
}

Node& Recording::add(Node node) {
  if (nodes_.size() >= kMaxNodes && node.kind != Node::Kind::kEnd) {
    throw KernelFault(kinds::kInstructionLimit,
                      "the vector functions have more than {} instructions on their different paths; "
                      "is there a loop that aivsim-c++ did not see, or are there many branches?",
                      kMaxNodes);
  }
  return nodes_.emplace_back(std::move(node));
}

void Recording::begin_command(const Identity& identity, bool is_function) {
  const auto [entry, added] = command_numbers_.try_emplace(identity, commands.size());
  if (added) commands.push_back({{std::get<0>(identity), std::get<1>(identity)}, is_function, &add_body()});
  order.set(commands_run_++, entry->second);
  Body& body = *commands[entry->second].body;
  open_.push_back({&body});
  start_trip(body);
}

void Recording::end_command() {
  while (open_.size() > 1) end_loop();
  end_trip();
  open_.clear();
}

void Recording::start_trip(Body& body) {
  ++body.trips;
  body.began = ++clock_;
  at_ = &body.entry;
}

void Recording::end_trip() {
  Node* const end = find([](const Node& node) { return node.kind == Node::Kind::kEnd; });
  take(end != nullptr ? *end : add({}), nullptr);
}

void Recording::begin_loop(Site site, bool counted, uint32_t unroll) {
  Node* loop = find([&](const Node& node) {
    return node.kind == Node::Kind::kLoop && node.site.line == site.line && node.site.file == site.file &&
           node.unroll == unroll;
  });
  if (loop == nullptr) {
    loop = &add(
        {.kind = Node::Kind::kLoop, .site = site, .scalars = {{}}, .counted = counted, .unroll = unroll});
    loop->body = &add_body();
  }
  open_.push_back({loop->body, loop, 0, at_});
}

void Recording::begin_trip() {
  Open& loop = open_.back();
  if (loop.trips++ != 0) end_trip();
  start_trip(*loop.body);
}

/// Only now are its trips known, so only now does the path go through it.
void Recording::end_loop() {
  const Open loop = open_.back();
  if (loop.trips != 0) end_trip();
  open_.pop_back();
  at_ = loop.before;
  take(*loop.loop, &loop.trips);
}

void Recording::turn(Node& node) {
  const auto way =
      static_cast<size_t>(std::find(at_->ways.begin(), at_->ways.end(), &node) - at_->ways.begin());
  if (way == at_->ways.size()) at_->ways.push_back(&node);
  at_->taken = &node;
  note(at_->way, way, at_->passed);
}

void Recording::change(Varying& scalar, uint64_t value, uint64_t passed) {
  if (scalar.series.empty()) scalar.series.assign(open_.size(), Series(scalar.last));
  while (open_[scalar.level].body->began <= passed) ++scalar.level;
  for (size_t level = scalar.level; level < open_.size(); ++level)
    scalar.series[level].set(open_[level].body->trips - 1, value);
}

void Recording::close() {
  const auto close_series = [](Varying& scalar) {
    if (!scalar.series.empty()) scalar.series[scalar.level].close();
  };
  order.close();
  for (Body& body : bodies_) close_series(body.entry.way);
  for (Node& node : nodes_) {
    close_series(node.next.way);
    for (Node::Scalar& scalar : node.scalars) close_series(scalar.value);
  }
}

}  // namespace aivsim::native
