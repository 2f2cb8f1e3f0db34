#include "tests/kernels/operators/sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/acl/session.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

Real special_value(Sampler& draw, DType type) {
  if (is_float(type)) {
    const Real largest = type == DType::kF16 ? 65504 : 3e38;
    return draw.any_of<Real>(
        {0, -0.0, 1, -1, NAN, INFINITY, -INFINITY, largest, -largest, 1e-7, 1e-40, 100, -100});
  }
  const Real half = std::ldexp(1.0L, static_cast<int>(bits_of(type)) - 1);
  return draw.any_of<Real>({0, 1, -1, half, half - 1, half + 1, half / 2 + 3});
}

}  // namespace

DType Sampler::type(DTypeSet types) {
  const std::vector<DType> all = members(types);
  return all[between(0, std::ssize(all) - 1)];
}

Dims Sampler::shape(int64_t least_rank, int64_t most_rank) {
  Dims extents(one_in(5) ? between(least_rank, most_rank) : std::clamp(between(1, 3), least_rank, most_rank),
               1);
  auto room = any_of<int64_t>({60, 600, 4000, 20000});
  std::vector<size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 0; i < order.size(); ++i) {
    std::swap(order[i], order[between(static_cast<int64_t>(i), std::ssize(order) - 1)]);
    const bool last = i + 1 == order.size();
    const int64_t extent =
        last ? between(room / 2, room) : any_of<int64_t>({1, 2, 3, 3, 5, 8, 17, 64, 65, 130});
    room /= extents[order[i]] = std::clamp<int64_t>(last && one_in(4) ? extent / 64 * 64 : extent, 1, room);
  }
  if (!extents.empty() && one_in(20)) extents[order[0]] = 0;
  return extents;
}

Dims Sampler::broadcastable(Dims shape) {
  if (one_in(2)) return shape;
  for (int64_t& extent : shape) extent = one_in(3) ? 1 : extent;
  shape.erase(shape.begin(), shape.begin() + (one_in(2) ? between(0, std::ssize(shape)) : 0));
  return shape;
}

int64_t Sampler::axis(const Dims& shape) {
  const int64_t rank = std::max<int64_t>(std::ssize(shape), 1);
  return one_in(3) ? -1 : between(-rank, rank - 1);
}

Real Sampler::value(DType type, const Values& values) {
  if (values.special && one_in(8)) return as_type(special_value(*this, type), type);
  if (type == DType::kBool) return between(0, 1);
  if (is_float(type))
    return as_type(values.low + (values.high - values.low) * (random_() >> 11U) * 0x1p-53L, type);
  const Real low = is_signed(type) ? values.low : std::max<Real>(values.low, 0);
  return as_type(between(static_cast<int64_t>(low), static_cast<int64_t>(values.high)), type);
}

HostTensor Sampler::tensor(DType type, const Dims& shape, const Values& values) {
  Array array{type, shape, std::vector<Real>(count_of(shape))};
  const int64_t special_every = values.special && one_in(2) ? any_of<int64_t>({1, 200}) : 0;
  for (Real& element : array.values)
    element = value(type, {values.low, values.high, special_every != 0 && one_in(special_every)});
  HostTensor made(array);
  lay_out(made);
  return made;
}

void Sampler::lay_out(HostTensor& tensor) {
  if (one_in(2) || bits_of(tensor.dense.type) < 8) return;
  const Dims shape = tensor.shape();
  std::vector<size_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = one_in(2) ? order.size() : 0; i > 1; --i)
    std::swap(order[i - 1], order[between(0, static_cast<int64_t>(i) - 1)]);
  auto stride = any_of<int64_t>({1, 1, 1, 2, 3, 37});
  for (size_t i = order.size(); i-- > 0;) {
    tensor.strides[order[i]] = stride;
    stride = stride * std::max<int64_t>(shape[order[i]], 1) + (one_in(3) ? between(1, 9) : 0);
  }
  tensor.offset = one_in(2) ? between(1, 70) : 0;
}

std::map<std::string, Draw>& draws() {
  static std::map<std::string, Draw> registered;
  return registered;
}

Call call_of(const std::string& name, const std::vector<HostArg>& arguments) {
  Call call(*find_entry(name));
  std::copy(arguments.begin(), arguments.end(), call.values.begin());
  return call;
}

std::string problem_with(Call& call, const std::vector<std::string>& settings, const Tuning& tuning) {
  std::string messages;
  RuntimeOptions options;
  options.tuning = tuning;
  restart_runtime(options, config_with(settings), [&](const std::string& line) { messages += line + "\n"; });
  try {
    const std::vector<Expected> expected = call.expected();
    call.run();
    messages += call.mismatch(expected);
  } catch (const std::exception& error) {
    messages += error.what();
  }
  restart_runtime({}, config_with());
  return messages;
}

std::string refusal_of(Call& call) {
  restart_runtime({}, config_with());
  try {
    call.run();
  } catch (const Refusal& refusal) {
    return fmt::format("{} {}", refusal.status(), refusal.what());
  }
  return {};
}

}  // namespace aivsim::testing
