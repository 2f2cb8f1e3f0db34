#include "sim/io/tensor.h"

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/numerics/lane_math.h"
#include "isa/types/registers.h"
#include "sim/io/pages.h"

namespace aivsim {
namespace {

/// SplitMix64: element `index` of a stream that depends only on `seed`.
uint64_t random_bits(uint64_t seed, uint64_t index) {
  uint64_t z = (seed << 40U) + (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
  return z ^ (z >> 31U);
}

uint64_t random_element(DType type, uint64_t bits) {
  if (!is_float(type)) return bits % (type == DType::kBool ? 2 : 100);
  const float value = static_cast<float>(bits >> 40U) * 0x1p-23F - 1;
  if (type == DType::kF32) return lane::bits(value);
  if (type == DType::kF16) return lane::to_f16(value);
  return type == DType::kBF16 ? lane::to_bf16(value) : from_double(value, type);
}

}  // namespace

uint64_t element_count(DType type, const std::vector<uint64_t>& shape, const SourceLoc& loc) {
  uint64_t count = 1;
  for (const uint64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count) || count > kMaxBufferBytes * 8 / bits_of(type)) {
      throw InputError(loc, "the tensor is larger than the limit of {} GiB", kMaxBufferBytes >> 30U);
    }
  }
  return count;
}

Tensor zero_tensor(std::string_view description, const SourceLoc& loc) {
  const size_t open = description.find('[');
  if (open == std::string_view::npos || !description.ends_with(']'))
    throw InputError(loc, "expected a type and shape such as f32[32,64], not '{}'", printable(description));
  const std::optional<DType> type = find_dtype(description.substr(0, open));
  if (!type)
    throw InputError(loc,
                     "unknown type '{}'; types are named like f32, bf16, i32 and ui8 (`aivsim list dtypes`)",
                     printable(description.substr(0, open)));
  Tensor tensor{*type, {}, {}};
  for (const std::string& extent : split(description.substr(open + 1, description.size() - open - 2), ", ")) {
    const std::optional<uint64_t> value = parse_number<uint64_t>(extent);
    if (!value) throw InputError(loc, "'{}' is not a size", printable(extent));
    tensor.shape.push_back(*value);
  }
  tensor.bytes = zero_bytes(data_size_of(*type, element_count(*type, tensor.shape, loc)));
  return tensor;
}

void randomize(Tensor& tensor, uint64_t seed) {
  const DType type = unpacked(tensor.type);
  const unsigned bits = bits_of(type);
  for (uint64_t i = 0; i < tensor.bytes.size() * 8 / bits; ++i)
    store_element(tensor.bytes.data(), i, bits, random_element(type, random_bits(seed, i)));
}

}  // namespace aivsim
