#include "sim/io/tensor_text.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "isa/numerics/convert.h"
#include "isa/text/printer.h"
#include "isa/types/registers.h"

namespace aivsim {
namespace {

/// Counts both halves of a packed pair.
uint64_t value_count(const Tensor& tensor) {
  return element_count(tensor.type, tensor.shape, {}) *
         (bits_of(tensor.type) / bits_of(unpacked(tensor.type)));
}

std::string value_text(const Tensor& tensor, uint64_t index, bool brief) {
  const DType type = unpacked(tensor.type);
  const uint64_t bits = extend(load_element(tensor.bytes.data(), index, bits_of(type)), type);
  if (!is_float(type) || type == DType::kFP8 || type == DType::kHF4) return print_scalar(bits, type);
  const double value = to_double(bits, type);
  if (brief) return fmt::format("{:.4g}", value);
  return type == DType::kF64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

}  // namespace

std::string type_and_shape(const Tensor& tensor) {
  return fmt::format("{}[{}]", name_of(tensor.type), fmt::join(tensor.shape, ","));
}

std::string preview(const Tensor& tensor) {
  constexpr uint64_t kHead = 5;
  constexpr uint64_t kTail = 2;
  const uint64_t count = value_count(tensor);
  std::string text = type_and_shape(tensor) + " =";
  for (uint64_t i = 0; i < count; ++i) {
    if (i == kHead && count > kHead + kTail + 1) {
      text += " ...";
      i = count - kTail;
    }
    text += " " + value_text(tensor, i, true);
  }
  return text + "\n";
}

std::string listing(const Tensor& tensor, uint64_t limit) {
  constexpr size_t kRowWidth = 72;
  constexpr size_t kMostInRow = 16;
  const uint64_t count = std::min(value_count(tensor), limit);
  size_t width = 0;
  for (uint64_t i = 0; i < count; ++i) width = std::max(width, value_text(tensor, i, false).size());
  const size_t columns = std::bit_floor(std::min(kMostInRow, kRowWidth / (width + 1)));
  const size_t index_width = std::to_string(count).size();
  std::string text = type_and_shape(tensor);
  for (uint64_t i = 0; i < count; ++i) {
    if (i % columns == 0) text += fmt::format("\n  {:>{}}:", i, index_width);
    text += fmt::format(" {:>{}}", value_text(tensor, i, false), width);
  }
  return text + (count < value_count(tensor) ? " ...\n" : "\n");
}

}  // namespace aivsim
