#include "kernels/tiling/slabs.h"

#include <algorithm>
#include <bit>

#include "kernels/tiling/elementwise.h"

namespace aivsim {

Slabs::Slabs(const Dims& shape, size_t axis) {
  for (size_t i = 0; i < shape.size(); ++i) {
    if (i < axis) outer *= shape[i];
    if (i == axis) extent = shape[i];
    if (i > axis) inner *= shape[i];
  }
}

Cut Cut::evenly(int64_t total, int64_t most, int64_t step) {
  const int64_t steps = ceil_div(total, step);
  return {total, ceil_div(steps, ceil_div(steps, std::max<int64_t>(most / step, 1))) * step};
}

Stretch Cut::part(const Amount& index) const {
  if (parts() == 1) return {0, total};
  const Scalar start = index * size;
  return {start, total % size == 0 ? Amount(size) : Amount(pl::min(total - start, size))};
}

Stretch Cut::take(Scalar& job) const {
  Stretch taken = part(job % parts());
  job = job / parts();
  return taken;
}

int64_t wanted_tile(const Plan& plan, int64_t elements) {
  constexpr int64_t kWorthACopy = 2048;
  if (plan.tuning().tile_elements != 0) return plan.tuning().tile_elements;
  return std::max(ceil_div(elements, 2 * plan.config().chip.cores), kWorthACopy);
}

int64_t block_elements(DType type) { return static_cast<int64_t>(kBlockBytes / bytes_of(type)); }

View as_bits(const View& view) {
  constexpr std::array kByWidth{DType::kU8, DType::kU16, DType::kU32, DType::kU64};
  return retyped(view, kByWidth.at(std::countr_zero(bytes_of(view.type))));
}

void write_densely(Plan& plan, const View& out, const std::function<void(const View&)>& write) {
  if (is_contiguous(out)) return write(out);
  const View dense = plan.temporary(out.type, out.shape);
  write(dense);
  copy_elements(plan, dense, out);
}

pl::Transfer bursts(const Amount& elements, const std::vector<pl::Repeat>& repeats) {
  if (repeats.empty()) return {elements};
  const pl::Repeat& first = repeats[0];
  const std::vector<pl::Repeat> rest(repeats.begin() + 1, repeats.end());
  const std::optional<int64_t> length = elements.known();
  if (first.count.known() == 1) return bursts(elements, rest);
  if (length && first.gm_stride.known() == length && first.ub_stride.known() == length)
    return bursts(first.count * elements, rest);
  return {elements, repeats};
}

Reg quotient(const Reg& numbers, int64_t divisor) {
  const auto by = static_cast<uint64_t>(divisor);
  if (by == 1) return numbers;
  const auto bits = static_cast<unsigned>(std::bit_width(by - 1));
  if (std::has_single_bit(by)) return numbers >> bits;
  const uint64_t reciprocal = (uint64_t{1} << (31 + bits)) / by + 1;
  return vf::mull(numbers, vf::full(reciprocal, DType::kU32)).second >> (bits - 1);
}

}  // namespace aivsim
