#include "sim/output/views/activity.h"

#include <algorithm>
#include <cmath>

namespace aivsim::views {
namespace {

// On the page a bin takes one byte, a slice up to 24, and a byte of a label up to 6: 5.6 MB in all.
constexpr double kMostBins = 2'200'000;
constexpr double kMostBinsInRow = 16384;
constexpr size_t kMostLaunches = 2000;
constexpr size_t kMostLabelBytes = 160'000;
constexpr size_t kLabelOverhead = 5;

struct LaneGroup {
  size_t first_lane;
  size_t lanes;
  size_t most_slices;
};
constexpr std::array<LaneGroup, 3> kLaneGroups{
    {{kScalar, 1, 10'000}, {kMte2, 3, 50'000}, {kLoad, 3, 40'000}}};
constexpr size_t kPipeGroup = 1;
/// If the pipes of all cores cannot have so many, the first cores do.
constexpr size_t kFewestPipeSlices = 600;

constexpr size_t kHistogramsPerCore = kLanes + kPipeCount;

void merge_pairs(std::vector<float>& bins) {
  const size_t merged = (bins.size() + 1) / 2;
  bins.resize(2 * merged);
  for (size_t i = 0; i < merged; ++i) bins[i] = bins[2 * i] + bins[2 * i + 1];
  bins.resize(merged);
  bins.shrink_to_fit();
}

/// A letter for each bin, from `a` for empty to `z` for full.
std::string letters(const std::vector<float>& bins, double full) {
  std::string text;
  for (const float bin : bins) {
    const double level = std::clamp(std::round(bin / full * ('z' - 'a')), 1.0, double{'z' - 'a'});
    text += static_cast<char>('a' + (bin > 0 ? static_cast<int>(level) : 0));
  }
  return text;
}

}  // namespace

std::optional<Cycle> Labels::number_of(const std::string& name, const std::string& subject,
                                       const SourceLoc& loc, bool idle) {
  const std::tuple label{name, subject, loc.file, loc.line, idle};
  if (const auto known = numbers_.find(label); known != numbers_.end()) return known->second;
  if (bytes_ > kMostLabelBytes) return std::nullopt;
  bytes_ += name.size() + subject.size() + loc.file.size() + kLabelOverhead;
  return numbers_.emplace(label, static_cast<Cycle>(numbers_.size())).first->second;
}

Json Labels::to_json() const {
  Json labels = Json::array();
  for (const auto& [label, number] : numbers_) labels[static_cast<size_t>(number)] = label;
  return labels;
}

void Activity::begin_launch(const RecordedLaunch& launch, const std::string& name, size_t cores_in_detail) {
  origin_ = end_;
  end_ += static_cast<Cycle>(launch.result.cycles);
  capacity_.fill(1);
  capacity_[kLoad] = launch.config.ub.ports;
  capacity_[kCompute] = launch.config.vector.ports;
  capacity_[kStore] = launch.config.ub.write_ports;
  cores_in_detail_ = std::max<size_t>(cores_in_detail, 1);
  if (end_ == origin_) return;
  cores_.resize(std::max<size_t>(cores_.size(), launch.result.cores));
  fit_bins(1);
  const bool fits = launches_.until == kNever && launches_.slices.size() < kMostLaunches;
  if (const std::optional<Cycle> label = fits ? labels_.number_of(name, "", {}, false) : std::nullopt) {
    launches_.slices.push_back({origin_, end_ - origin_, *label});
  } else {
    drop(launches_, origin_, end_);
  }
}

Cycle Activity::add(size_t core, const Event& event, const Slice& slice, bool wanted) {
  const Cycle start = origin_ + slice.start;
  const Cycle end = origin_ + slice.end;
  if (core >= cores_.size()) cores_.resize(core + 1);
  Row& row = cores_[core][slice.lane];
  const size_t group = slice.lane == kScalar ? 0 : slice.lane <= kVector ? kPipeGroup : 2;
  const auto& [first_lane, lanes, most] = kLaneGroups[group];
  const bool fits = wanted && row.until == kNever && slices_kept_[group] < most &&
                    (group != kPipeGroup || row.slices.size() < most / lanes / cores_in_detail_);
  if (const std::optional<Cycle> label =
          fits ? labels_.number_of(name_of(event), subject_of(event), event.inst->form.loc, slice.idle)
               : std::nullopt) {
    row.slices.push_back({start, end - start, *label});
    ++slices_kept_[group];
  } else {
    drop(row, start, end);
  }

  if (slice.lane > kVector) {
    count(row.busy, start, start + 1);
    return 1;
  }
  // Sets and waits that pass at once are drawn one cycle long, but take none.
  if (slice.idle && end - start == 1) return 0;
  const Cycle first = std::max(start, row.counted_until);
  if (first >= end) return 0;
  row.counted_until = end;
  count(slice.idle ? row.idle : row.busy, first, end);
  return slice.idle ? 0 : end - first;
}

void Activity::fit_bins(double share) {
  const double rows = static_cast<double>(kHistogramsPerCore * std::max<size_t>(cores_.size(), 1));
  const auto most = static_cast<Cycle>(std::clamp(share * kMostBins / rows, 1.0, kMostBinsInRow));
  for (; end_ > bin_cycles_ * most; bin_cycles_ *= 2) {
    for (Core& core : cores_) {
      for (Row& row : core) {
        merge_pairs(row.busy);
        merge_pairs(row.idle);
      }
    }
  }
}

size_t Activity::keep_earliest(std::span<Row> rows, size_t most) {
  size_t all = 0;
  for (const Row& row : rows) all += row.slices.size();
  if (all <= most) return all;
  std::vector<Cycle> starts;
  for (const Row& row : rows) {
    for (const auto& slice : row.slices) starts.push_back(slice[0]);
  }
  std::nth_element(starts.begin(), starts.begin() + static_cast<ptrdiff_t>(most), starts.end());
  const Cycle cut = starts[most];
  for (Row& row : rows) {
    if (std::erase_if(row.slices, [&](const auto& slice) { return slice[0] >= cut; }) == 0) continue;
    row.slices.shrink_to_fit();
    row.until = std::min(row.until, cut);
  }
  return most;
}

void Activity::shrink(double share) {
  // Even an empty row takes room.
  constexpr size_t kCoresAlwaysShown = 128;
  constexpr double kMostCores = 1024;
  cores_.resize(std::min(cores_.size(), kCoresAlwaysShown + static_cast<size_t>(share * kMostCores)));
  fit_bins(share);
  for (size_t group = 0; group < kGroups; ++group) {
    const auto& [first_lane, lanes, most] = kLaneGroups[group];
    auto left = static_cast<size_t>(share * static_cast<double>(most));
    const size_t for_each = group == kPipeGroup ? std::max(left / cores_in_detail_, kFewestPipeSlices) : left;
    for (Core& core : cores_)
      left -= keep_earliest(std::span(core).subspan(first_lane, lanes), std::min(left, for_each));
  }
}

void Activity::count(std::vector<float>& bins, Cycle start, Cycle end) const {
  const Cycle last = (end - 1) / bin_cycles_;
  if (static_cast<size_t>(last) >= bins.size()) bins.resize(last + 1);
  for (Cycle bin = start / bin_cycles_; bin <= last; ++bin)
    bins[bin] +=
        static_cast<float>(std::min(end, (bin + 1) * bin_cycles_) - std::max(start, bin * bin_cycles_));
}

/// A row's detail is one stretch without gaps, so that an empty place in it means an idle lane.
void Activity::drop(Row& row, Cycle start, Cycle end) {
  if (row.slices.empty()) {
    row.from = std::max(row.from, end);
  } else {
    row.until = std::min(row.until, start);
  }
}

Json Activity::row_json(const Row& row, double capacity) const {
  const auto full = static_cast<double>(bin_cycles_) * capacity;
  std::vector<Cycle> slices;
  for (const auto& slice : row.slices) slices.insert(slices.end(), slice.begin(), slice.end());
  return Json::array(
      {letters(row.busy, full), letters(row.idle, full), slices, row.from, std::min(row.until, end_)});
}

Json Activity::to_json() const {
  Json cores = Json::array();
  for (const Core& core : cores_) {
    Json& rows = cores.emplace_back();
    for (size_t lane = 0; lane < kLanes; ++lane) rows.push_back(row_json(core[lane], capacity_[lane]));
  }
  return {{"cycles", end_},
          {"binCycles", bin_cycles_},
          {"cores", std::move(cores)},
          {"launches", row_json(launches_, 1)}};
}

}  // namespace aivsim::views
