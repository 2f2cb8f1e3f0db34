#include "runtime/native/series.h"

namespace aivsim::native {

void Series::start_run(uint64_t index, uint64_t value) {
  if (index != 0) store_run();
  open_ = {index, value};
}

void Series::store_run() {
  if (!patches_.empty() && patches_.back().first.count == open_.count &&
      patches_.back().first.step == open_.step) {
    Patch& patch = patches_.back();
    if (patch.runs == 1) {
      patch.index_step = open_.index - patch.first.index;
      patch.value_step = open_.value - patch.first.value;
    }
    if (open_.index == patch.first.index + patch.index_step * patch.runs &&
        open_.value == patch.first.value + patch.value_step * patch.runs) {
      ++patch.runs;
      return;
    }
  }
  patches_.push_back({open_});
}

void Series::Cursor::seek(uint64_t index) {
  const std::vector<Patch>& all = *patches_;
  const auto end_of = [&](size_t patch) {
    return patch + 1 < all.size() ? all[patch + 1].first.index : UINT64_MAX;
  };
  if (index < all[patch_].first.index || index >= end_of(patch_)) {
    const auto starts_after = [](uint64_t wanted, const Patch& patch) { return wanted < patch.first.index; };
    patch_ = std::upper_bound(all.begin(), all.end(), index, starts_after) - all.begin() - 1;
  }
  const Patch& patch = all[patch_];
  const uint64_t run = std::min((index - patch.first.index) / patch.index_step, patch.runs - 1);
  run_ = patch.first;
  run_.index += run * patch.index_step;
  run_.value += run * patch.value_step;
  reach_ = run + 1 < patch.runs ? patch.index_step : end_of(patch_) - run_.index;
}

}  // namespace aivsim::native
