#include "sim/io/tensor.h"

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/ops/vector/lanewise.h"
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

/// From -1 up to 1, by the top 24 bits of `word`.
float random_float(uint32_t word) {
  return static_cast<float>(static_cast<int32_t>(word >> 8U)) * 0x1p-23F - 1;
}

uint64_t random_element(DType type, uint64_t bits) {
  if (is_float(type)) return from_double(random_float(bits >> 32U), type);
  return type == DType::kBool ? bits % 2 : bits % 100;
}

/// A register at a time, so that the conversions run on host SIMD.
template <class L>
void randomize_floats(Tensor& tensor, uint64_t seed) {
  uint64_t index = 0;
  for (size_t at = 0; at < tensor.bytes.size(); at += kVectorBytes) {
    std::array<uint32_t, kLanesOf<L>> words;
    for (uint32_t& word : words) word = random_bits(seed, index++) >> 32U;
    VReg lanes;
    Values<L>::store(lanes, [&](size_t i) { return random_float(words[i]); });
    std::memcpy(&tensor.bytes[at], lanes.data(), std::min(kVectorBytes, tensor.bytes.size() - at));
  }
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
  if (contains(sets::kFloats, type))
    return visit_lane<sets::kFloats>(type, [&]<class L>(L) { randomize_floats<L>(tensor, seed); });
  const unsigned bits = bits_of(type);
  const uint64_t count = tensor.bytes.size() * 8 / bits;
  for (uint64_t i = 0; i < count; ++i)
    store_element(tensor.bytes.data(), i, bits, random_element(type, random_bits(seed, i)));
}

}  // namespace aivsim
