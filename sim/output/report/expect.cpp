#include "sim/output/report/expect.h"

#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/types/registers.h"

namespace aivsim {
namespace {

long double value_at(const Tensor& tensor, DType type, uint64_t index) {
  const uint64_t bits = load_element(tensor.bytes.data(), index, bits_of(type));
  if (is_float(type)) return to_double(bits, type);
  return is_signed(type) ? static_cast<long double>(static_cast<int64_t>(extend(bits, type)))
                         : static_cast<long double>(bits);
}

std::string index_text(uint64_t position, const std::vector<uint64_t>& shape) {
  std::vector<std::string> index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    index[axis] = std::to_string(position % shape[axis]);
  return "[" + join(index, ",") + "]";
}

}  // namespace

std::string first_difference(const Tensor& got, const Tensor& wanted, const Closeness& closeness) {
  const DType type = unpacked(got.type);
  const uint64_t pairs = bits_of(got.type) / bits_of(type);
  const uint64_t count = element_count(got.type, got.shape, {}) * pairs;
  std::string first;
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < count; ++i) {
    const long double a = value_at(got, type, i);
    const long double b = value_at(wanted, type, i);
    const long double allowed = closeness.absolute + (is_float(type) ? closeness.relative * std::abs(b) : 0);
    if (a == b || (std::isnan(a) && std::isnan(b)) || (std::isfinite(b) && std::abs(a - b) <= allowed))
      continue;
    if (wrong++ == 0)
      first = fmt::format("{0} is {1:.{3}g}, but {2:.{3}g} was expected", index_text(i / pairs, got.shape), a,
                          b, is_float(type) ? 9 : 20);
  }
  return wrong == 0 ? "" : fmt::format("{}; {} of {} elements differ", first, wrong, count);
}

}  // namespace aivsim
