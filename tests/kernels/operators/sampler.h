// Random arguments for the operators' property test, and the register of which operator takes which.
#pragma once

#include <map>
#include <random>

#include "kernels/host/call.h"
#include "kernels/host/reference.h"
#include "kernels/tiling/views.h"

namespace aivsim::testing {

struct Values {
  /// Floats and integers are drawn evenly from here, as far as the type allows.
  Real low = -8;
  Real high = 8;
  /// Whether a tensor sometimes has zeros, NaN, infinities and its type's extremes among them.
  bool special = true;
};

class Sampler {
 public:
  explicit Sampler(uint64_t seed) : random_(seed) {}

  /// Both ends included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % (high - low + 1));
  }
  bool one_in(int64_t count) { return between(1, count) == 1; }
  template <class T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  DType type(DTypeSet types);

  /// Up to about 20,000 elements, with odd tails, axes of one, and now and then an empty or a long axis.
  Dims shape(int64_t least_rank = 0, int64_t most_rank = 8);
  /// `shape`, or one that broadcasts to it.
  Dims broadcastable(Dims shape);
  /// From -rank to rank - 1.
  int64_t axis(const Dims& shape);

  Real value(DType type, const Values& values = {});
  Number number(DType type, const Values& values = {}) { return {type, value(type, values)}; }
  /// In a random layout.
  HostTensor tensor(DType type, const Dims& shape, const Values& values = {});
  /// Often leaves it contiguous, and otherwise permutes, pads, steps or offsets it.
  void lay_out(HostTensor& tensor);

 private:
  std::mt19937_64 random_;
};

inline Number whole(int64_t value) { return {DType::kI64, static_cast<Real>(value)}; }
inline Number acl_type(DType type) { return whole(info_of(type).acl); }

/// Sets a call's inputs and attributes. The test adds the outputs that it leaves out, and derives the Inplace
/// form.
using Draw = std::function<void(Sampler&, Call&)>;

std::map<std::string, Draw>& draws();

/// As a global, registers `draw` for these operators.
struct Sampled {
  Sampled(std::initializer_list<const char*> names, const Draw& draw) {
    for (const char* name : names) draws()[name] = draw;
  }
};

/// With its first arguments, in the order of the prototype.
Call call_of(const std::string& name, const std::vector<HostArg>& arguments);

/// Runs the call against its reference. Empty if all is well and nothing was said.
std::string problem_with(Call& call, const std::vector<std::string>& settings = {},
                         const Tuning& tuning = {});
/// The status and message of its refusal; empty if there is none.
std::string refusal_of(Call& call);

}  // namespace aivsim::testing
