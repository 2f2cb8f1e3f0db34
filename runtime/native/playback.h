// Gives the second pass the scalars of a Recording, block by block, in whatever order the cores ask.
#pragma once

#include <unordered_map>

#include "runtime/native/recording.h"

namespace aivsim::native {

class Playback final : public Recollection {
 public:
  /// The plan of the recall that gives whether the block has another command, and its number.
  static constexpr int64_t kNextCommand = 0;

  explicit Playback(const Recording& recording) : recording_(recording), plans_(1) {}

  /// The plan of a recall that runs once in each trip of `body`, and gives a value of each series.
  int64_t plan(const Body& body, const std::vector<const Series*>& series);

  std::span<const Aside> recall(Context& x) override;

 private:
  struct Plan {
    size_t body = 0;
    size_t first_cursor = 0;
  };
  struct Player {
    Series::Cursor order;
    std::vector<Series::Cursor> cursors;
    std::vector<uint64_t> trips{};
    size_t stretches = 0;
    uint64_t command = 0;
    uint64_t end_command = 0;
  };

  std::span<const Aside> next_command(Context& x);

  const Recording& recording_;
  std::vector<Plan> plans_;
  std::vector<Series::Cursor> cursors_;
  std::unordered_map<uint64_t, Player> players_;
  Player* player_ = nullptr;
  uint64_t block_ = 0;
};

}  // namespace aivsim::native
