#include "runtime/native/block_variables.h"

#include <algorithm>
#include <span>

#include "aivsim/native/block.h"

namespace aivsim::native {
namespace {

struct AllVariables {
  std::vector<std::span<std::byte>> places;
  std::vector<std::byte> first_values;
};

/// A launch at exit still needs it.
AllVariables& all_variables() {
  static auto* const all = new AllVariables;
  return *all;
}

}  // namespace

bool make_block_local(void* variable, size_t bytes) {
  auto& [places, first_values] = all_variables();
  const std::span place(static_cast<std::byte*>(variable), bytes);
  // Each unit that defines an inline variable names it.
  if (std::none_of(places.begin(), places.end(),
                   [&](std::span<std::byte> known) { return known.data() == place.data(); })) {
    places.push_back(place);
    first_values.insert(first_values.end(), place.begin(), place.end());
  }
  return true;
}

void BlockVariables::bring_in() {
  const auto& [places, first_values] = all_variables();
  values_.insert(values_.end(), first_values.begin() + std::ssize(values_), first_values.end());
  const std::byte* next = values_.data();
  for (const std::span<std::byte> place : places) {
    std::copy_n(next, place.size(), place.begin());
    next += place.size();
  }
}

void BlockVariables::put_away() {
  values_.clear();
  for (const std::span<std::byte> place : all_variables().places)
    values_.insert(values_.end(), place.begin(), place.end());
}

}  // namespace aivsim::native
