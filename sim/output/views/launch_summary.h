// What the HTML report shows of one launch.
#pragma once

#include "sim/output/views/json_text.h"
#include "sim/output/views/slice.h"

namespace aivsim::views {

struct CoreWork {
  Cycle end = 0;
  /// As Activity::add() counts it.
  std::array<Cycle, kLanes> busy{};
};

/// `Launch` in page/data.js, without the text of its files.
Json summarise(const RecordedLaunch& launch, const std::vector<CoreWork>& cores);

/// Adds the text around each of the summary's lines, from the files that can be read.
void add_source_text(Json& summary);

/// At most `bytes` of the text, and an ellipsis if there is more.
std::string clipped(std::string_view text, size_t bytes);

}  // namespace aivsim::views
