#include "sim/check/race_finder.h"

namespace aivsim {

void RaceFinder::consume(const Piece& piece) {
  std::unique_ptr<BlockOrder>& block = running_[piece.block];
  if (!block && idle_.empty()) block = std::make_unique<BlockOrder>(launch_);
  if (!block) {
    block = std::move(idle_.back());
    idle_.pop_back();
  }
  block->consume(piece);
  if (piece.progress != Progress::kFinished) return;
  block->finish();
  idle_.push_back(std::move(block));
  running_.erase(piece.block);
}

void RaceFinder::finish() {
  for (const auto& block : running_) block.second->finish();
  running_.clear();
  launch_.shared.settle();
}

}  // namespace aivsim
