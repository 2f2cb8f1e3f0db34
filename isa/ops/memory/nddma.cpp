// The copy into UB by elements, in several dimensions.
#include <algorithm>
#include <optional>
#include <span>

#include "isa/ops/memory/dma.h"

namespace aivsim {
namespace {

/// One dimension of an aiv.nddma. The strides count bytes.
struct Axis : DmaLoop {
  uint64_t left = 0;
  uint64_t right = 0;

  uint64_t padded_count() const { return left + count + right; }
};

struct GridStep {
  uint64_t stride;
  uint64_t count;
};

/// Touches what `steps` reach from the element `span`, in runs as long as can be, and gives its host address.
uint8_t* touch_grid(const Context& x, Span span, std::vector<GridStep> steps) {
  std::erase_if(steps, [](const GridStep& step) { return step.count == 1 || step.stride == 0; });
  std::sort(steps.begin(), steps.end(),
            [](const GridStep& a, const GridStep& b) { return a.stride < b.stride; });
  auto step = steps.begin();
  for (; step != steps.end() && step->stride == span.bytes; ++step) span.bytes *= step->count;
  if (step != steps.end()) {
    span.stride = step->stride;
    span.rows = static_cast<uint32_t>(step++->count);
  }
  std::vector<uint64_t> offsets{0};
  for (; step != steps.end(); ++step) {
    const size_t inner = offsets.size();
    for (size_t i = inner; i < inner * step->count; ++i) offsets.push_back(offsets[i - inner] + step->stride);
  }
  const uint64_t first = span.address;
  uint8_t* const start = x.touch(span);
  for (const uint64_t offset : std::span(offsets).subspan(1)) {
    span.address = first + offset;
    if (reinterpret_cast<uintptr_t>(x.touch(span)) - offset != reinterpret_cast<uintptr_t>(start))
      throw KernelFault(kinds::kOutOfBounds, "the strides lead from one GM buffer into another");
  }
  return start;
}

/// `from` is null where the elements are padding.
void copy_grid(std::span<const Axis> axes, const uint8_t* from, uint8_t* to, size_t element,
               const std::optional<uint64_t>& pad) {
  if (axes.empty()) return store_bits(to, element, from != nullptr ? load_bits(from, element) : *pad);
  const Axis& axis = axes.back();
  for (uint64_t i = 0; i < axis.padded_count(); ++i) {
    const uint64_t nearest = std::clamp(i, axis.left, axis.left + axis.count - 1);
    const bool is_padding = from == nullptr || (pad && nearest != i);
    copy_grid(axes.first(axes.size() - 1),
              is_padding ? nullptr : from + (nearest - axis.left) * axis.source_stride,
              to + i * axis.dest_stride, element, pad);
  }
}

}  // namespace

void copy_elements(Context& x) {
  constexpr size_t kMaxAxes = 5;
  constexpr size_t kAxisOperands = 5;
  const auto element = static_cast<uint32_t>(x.form().scale);
  std::vector<Axis> axes;
  std::vector<GridStep> reads;
  std::vector<GridStep> writes;
  uint64_t elements = 1;
  size_t i = 3;
  for (; i + kAxisOperands <= x.operand_count(); i += kAxisOperands) {
    require_at_most(x.s(i), kMaxRows, "a loop's count");
    require_at_most(x.s(i + 1), kMaxStride, "a source stride");
    require_at_most(x.s(i + 2), kMaxRows, "a destination stride");
    require_at_most(std::max(x.s(i + 3), x.s(i + 4)), UINT8_MAX, "a loop's padding");
    const Axis& axis =
        axes.emplace_back(Axis{{x.s(i), x.s(i + 1) * element, x.s(i + 2) * element}, x.s(i + 3), x.s(i + 4)});
    reads.push_back({axis.source_stride, axis.count});
    writes.push_back({axis.dest_stride, axis.padded_count()});
    elements *= axis.count == 0 ? 0 : axis.padded_count();
    require_at_most(elements, kMaxRows, "the number of elements");
  }
  require_at_most(axes.size(), kMaxAxes, "the number of loops");
  if (elements == 0) return;
  x.require_aligned(x.s(1), element);
  const uint8_t* from = touch_grid(
      x, {.address = x.s(0), .bytes = element, .space = Space::kGm, .bypass_l2 = x.s(2) >= kFirstL2Bypass},
      reads);
  uint8_t* to = touch_grid(x, {.address = x.s(1), .bytes = element, .write = true}, writes);
  copy_grid(axes, from, to, element, i < x.operand_count() ? std::optional(x.lane_value(i)) : std::nullopt);
}

}  // namespace aivsim
