#include "sim/output/views/activity.h"

#include <algorithm>
#include <cmath>

#include "isa/base/strings.h"
#include "sim/output/report/profile.h"

namespace aivsim::views {
namespace {

// On the page a bin takes one byte, a slice up to 24, and a byte of a label up to 6: 5.5 MB in all.
constexpr size_t kMostBins = 2'500'000;
constexpr size_t kMostBinsInRow = 16384;
constexpr size_t kMostPipeSlices = 50'000;
constexpr size_t kMostInstructionSlices = 48'000;
constexpr size_t kMostLaunches = 2000;
constexpr size_t kMostLabelBytes = 100'000;

constexpr size_t kHistogramsPerCore = kLanes + kPipeCount;
constexpr size_t kNumbersPerSlice = 3;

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

void Activity::begin_launch(const RecordedLaunch& launch, size_t cores_in_detail) {
  end_ = origin_ + static_cast<Cycle>(launch.result.cycles);
  capacity_.fill(1);
  capacity_[kLoad] = launch.config.ub.ports;
  capacity_[kCompute] = launch.config.vector.ports;
  capacity_[kStore] = launch.config.ub.write_ports;
  slices_per_pipe_ = kMostPipeSlices / (kPipeCount - 1) / std::max<size_t>(cores_in_detail, 1);
  if (end_ != origin_ && launches_.until == kNever &&
      (launches_.slices.size() == kMostLaunches * kNumbersPerSlice ||
       !keep(launches_, origin_, end_, printable(name_of(launch)), printable(launch.label.operands), false)))
    drop(launches_, origin_, end_);
}

void Activity::end_launch() { origin_ = end_; }

Cycle Activity::add(size_t core, const Event& event, const Slice& slice, bool wanted) {
  const Cycle start = origin_ + slice.start;
  const Cycle end = origin_ + slice.end;
  if (core >= cores_.size()) cores_.resize(core + 1);
  const size_t most_bins =
      std::clamp<size_t>(kMostBins / kHistogramsPerCore / cores_.size(), 1, kMostBinsInRow);
  while (end_ > bin_cycles_ * static_cast<Cycle>(most_bins)) widen_bins();

  Row& row = cores_[core][slice.lane];
  const bool of_pipe = slice.lane != kScalar && slice.lane <= kVector;
  size_t& kept = of_pipe ? pipe_slices_ : instruction_slices_;
  const bool fits = of_pipe
                        ? kept < kMostPipeSlices && row.slices.size() < slices_per_pipe_ * kNumbersPerSlice
                        : kept < kMostInstructionSlices;
  if (wanted && fits && row.until == kNever &&
      keep(row, start, end, name_of(event), short_place(event.inst->form.loc) + " " + subject_of(event),
           slice.idle)) {
    ++kept;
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

void Activity::widen_bins() {
  bin_cycles_ *= 2;
  for (Core& core : cores_) {
    for (Row& row : core) {
      merge_pairs(row.busy);
      merge_pairs(row.idle);
    }
  }
}

void Activity::count(std::vector<float>& bins, Cycle start, Cycle end) const {
  const Cycle last = (end - 1) / bin_cycles_;
  if (static_cast<size_t>(last) >= bins.size()) bins.resize(last + 1);
  for (Cycle bin = start / bin_cycles_; bin <= last; ++bin)
    bins[bin] +=
        static_cast<float>(std::min(end, (bin + 1) * bin_cycles_) - std::max(start, bin * bin_cycles_));
}

bool Activity::keep(Row& row, Cycle start, Cycle end, const std::string& name, const std::string& detail,
                    bool idle) {
  auto label = labels_.find({name, detail, idle});
  if (label == labels_.end()) {
    if (label_bytes_ > kMostLabelBytes) return false;
    label_bytes_ += name.size() + detail.size() + kNumbersPerSlice;
    label = labels_.emplace(std::tuple{name, detail, idle}, static_cast<Cycle>(labels_.size())).first;
  }
  row.slices.insert(row.slices.end(), {start, end - start, label->second});
  return true;
}

/// A row's detail is one stretch without gaps, so that an empty place in it means an idle lane.
void Activity::drop(Row& row, Cycle start, Cycle end) {
  complete_ = false;
  if (row.slices.empty()) {
    row.from = std::max(row.from, end);
  } else {
    row.until = std::min(row.until, start);
  }
}

Json Activity::row_json(const Row& row, double capacity) const {
  const auto full = static_cast<double>(bin_cycles_) * capacity;
  return {{"busy", letters(row.busy, full)},
          {"idle", letters(row.idle, full)},
          {"slices", row.slices},
          {"from", row.from},
          {"until", std::min(row.until, end_)}};
}

Json Activity::to_json() const {
  Json labels = Json::array();
  for (const auto& [label, index] : labels_) labels[static_cast<size_t>(index)] = label;
  Json cores = Json::array();
  for (const Core& core : cores_) {
    Json& rows = cores.emplace_back();
    for (size_t lane = 0; lane < kLanes; ++lane) rows.push_back(row_json(core[lane], capacity_[lane]));
  }
  return {{"cycles", end_},   {"binCycles", bin_cycles_},  {"lanes", kLaneNames},
          {"labels", labels}, {"cores", std::move(cores)}, {"launches", row_json(launches_, 1)}};
}

}  // namespace aivsim::views
