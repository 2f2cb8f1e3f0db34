// What the HTML report shows of one launch.
#pragma once

#include "sim/output/views/json_text.h"
#include "sim/output/views/slice.h"
#include "sim/output/views/ub_map.h"

namespace aivsim::views {

struct CoreWork {
  Cycle end = 0;
  /// As Activity::add() counts it.
  std::array<Cycle, kLanes> busy{};
};

/// What only the launch's events tell.
struct LaunchDetail {
  std::vector<CoreWork> cores{};
  std::optional<uint64_t> ub_block{};
  std::vector<UbRegion> ub{};
};

/// `Launch` in page/data.js, without the text of its files.
Json summarise(const RecordedLaunch& launch, const LaunchDetail& detail);

/// Adds the text around each of the summary's lines, or says why a file has none.
void add_source_text(Json& summary, const SharedSources& sources);

/// At most `bytes` of the text, and an ellipsis if there is more.
std::string clipped(std::string_view text, size_t bytes);

}  // namespace aivsim::views
