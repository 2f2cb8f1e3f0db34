#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

std::pair<DType, DType> castable_pair(Sampler& draw, DTypeSet types) {
  const DType from = draw.type(types);
  const DType to = draw.type(from == DType::kU64 ? sets::kInts : types);
  return {from, to == DType::kU64 && is_float(from) ? from : to};
}

const Sampled kCast({"Cast"}, [](Sampler& draw, Call& call) {
  const auto [from, to] = castable_pair(draw, call.entry().op().types);
  call["self"] = draw.tensor(from, draw.shape(), {-300, 300});
  call["dtype"] = acl_type(to);
});

const Sampled kCopy({"InplaceCopy"}, [](Sampler& draw, Call& call) {
  const auto [from, to] = castable_pair(draw, call.entry().op().types);
  const Dims shape = draw.shape();
  call["selfRef"] = draw.tensor(draw.one_in(2) ? from : to, shape);
  call["src"] = draw.tensor(from, draw.broadcastable(shape), {-300, 300});
});

}  // namespace
}  // namespace aivsim::testing
