#include "runtime/native/playback.h"

namespace aivsim::native {

int64_t Playback::plan(const Body& body, const std::vector<const Series*>& series) {
  plans_.push_back({body.number, cursors_.size()});
  for (const Series* one : series) cursors_.emplace_back(*one);
  return std::ssize(plans_) - 1;
}

std::span<const Aside> Playback::recall(Context& x) {
  if (player_ == nullptr || block_ != x.block) {
    block_ = x.block;
    auto found = players_.find(block_);
    if (found == players_.end())
      found = players_.emplace(block_, Player{Series::Cursor(recording_.order), cursors_}).first;
    player_ = &found->second;
  }
  if (x.attr(0) == kNextCommand) return next_command(x);
  const Plan& plan = plans_[x.attr(0)];
  const uint64_t trip = player_->trips[plan.body]++;
  Series::Cursor* cursor = &player_->cursors[plan.first_cursor];
  for (const RegId result : x.inst->out) x.scalars[result.index] = cursor++->at(trip);
  return {};
}

std::span<const Aside> Playback::next_command(Context& x) {
  Player& player = *player_;
  const size_t stretches = block_ < recording_.blocks.size() ? recording_.blocks[block_].size() : 0;
  while (player.command == player.end_command && player.stretches < stretches) {
    const Stretch& stretch = recording_.blocks[block_][player.stretches++];
    player.command = stretch.first_command;
    player.end_command = stretch.end_command;
    player.trips = stretch.trips;
    player.trips.resize(recording_.body_count());
  }
  const auto asides = recording_.asides.find({player.command, block_});
  const bool has_command = player.command != player.end_command;
  x.out_s(0) = has_command ? 1 : 0;
  if (has_command) {
    x.out_s(1) = player.order.at(player.command++);
  } else {
    players_.erase(block_);
    player_ = nullptr;
  }
  return asides == recording_.asides.end() ? std::span<const Aside>() : asides->second;
}

}  // namespace aivsim::native
