// The vector operators of one transformer decoder layer at a 7B model's sizes, and what each costs.
//
//   build/decoder-layer [TOKENS]
//
// The matrix products belong to the cube unit, so made-up activations stand in for their results.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_dynamic_quant.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aivsim/cost.h"

namespace {

constexpr int64_t kHidden = 4096;
constexpr int64_t kHeads = 32;
constexpr int64_t kHeadSize = kHidden / kHeads;
constexpr int64_t kFeedForward = 11008;
constexpr double kEpsilon = 1e-5;

/// The runtime has already printed the cause.
void check(int status) {
  if (status != ACL_SUCCESS) throw std::runtime_error("a call failed");
}

/// A stream, and the tensors and memory of the work on it.
class Device {
 public:
  Device() {
    check(aclInit(nullptr));
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream_));
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    for (const aclTensor* tensor : tensors_) aclDestroyTensor(tensor);
    for (void* memory : memory_) aclrtFree(memory);
    aclrtDestroyStream(stream_);
    aclrtResetDevice(0);
    aclFinalize();
  }

  aclTensor* empty(const std::vector<int64_t>& shape, aclDataType type = ACL_FLOAT16) {
    void* memory = allocate(count(shape) * aclDataTypeSize(type));
    return tensors_.emplace_back(aclCreateTensor(shape.data(), shape.size(), type, nullptr, 0, ACL_FORMAT_ND,
                                                 shape.data(), shape.size(), memory));
  }

  aclTensor* filled(const std::vector<int64_t>& shape) {
    constexpr size_t kPeriod = 997;
    std::vector<aclFloat16> values(count(shape));
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = i < kPeriod ? aclFloatToFloat16(std::sin(static_cast<float>(i))) : values[i - kPeriod];
    aclTensor* tensor = empty(shape);
    const size_t bytes = values.size() * sizeof(aclFloat16);
    check(aclrtMemcpy(memory_.back(), bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    return tensor;
  }

  /// Both phases of an operator.
  template <class First, class Second, class... Arguments>
  void run(First first, Second second, Arguments... arguments) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    check(first(arguments..., &size, &executor));
    check(second(size == 0 ? nullptr : allocate(size), size, executor, stream_));
  }

  void finish() { check(aclrtSynchronizeStream(stream_)); }

 private:
  static size_t count(const std::vector<int64_t>& shape) {
    return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
  }
  void* allocate(size_t bytes) {
    check(aclrtMalloc(&memory_.emplace_back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    return memory_.back();
  }

  aclrtStream stream_ = nullptr;
  std::vector<aclTensor*> tensors_;
  std::vector<void*> memory_;
};

void decoder_layer(Device& device, int64_t tokens) {
  const std::vector<int64_t> hidden{tokens, kHidden};
  const auto quantise = [&](const aclTensor* x, int64_t width) {
    device.run(aclnnDynamicQuantGetWorkspaceSize, aclnnDynamicQuant, x, nullptr,
               device.empty({tokens, width}, ACL_INT8), device.empty({tokens}, ACL_FLOAT));
  };
  const aclTensor* input = device.filled(hidden);
  const aclTensor* gain = device.filled({kHidden});
  aclTensor* normed = device.empty(hidden);
  aclTensor* inverse_rms = device.empty({tokens, 1}, ACL_FLOAT);

  // Attention
  device.run(aclnnRmsNormGetWorkspaceSize, aclnnRmsNorm, input, gain, kEpsilon, normed, inverse_rms);
  quantise(normed, kHidden);
  const std::vector<int64_t> heads{1, tokens, kHeads, kHeadSize};
  const aclTensor* cosines = device.filled({1, tokens, 1, kHeadSize});
  const aclTensor* sines = device.filled({1, tokens, 1, kHeadSize});
  for (const aclTensor* queries_or_keys : {device.filled(heads), device.filled(heads)}) {
    device.run(aclnnRotaryPositionEmbeddingGetWorkspaceSize, aclnnRotaryPositionEmbedding, queries_or_keys,
               cosines, sines, 0, device.empty(heads));
  }
  const std::vector<int64_t> scores{kHeads, tokens, tokens};
  device.run(aclnnSoftmaxGetWorkspaceSize, aclnnSoftmax, device.filled(scores), -1, device.empty(scores));
  quantise(device.filled(hidden), kHidden);

  // Feed-forward
  aclTensor* residual = device.empty(hidden);
  device.run(aclnnAddRmsNormGetWorkspaceSize, aclnnAddRmsNorm, input, device.filled(hidden), gain, kEpsilon,
             normed, inverse_rms, residual);
  quantise(normed, kHidden);
  aclTensor* gated = device.empty({tokens, kFeedForward});
  device.run(aclnnSwiGluGetWorkspaceSize, aclnnSwiGlu, device.filled({tokens, 2 * kFeedForward}), -1, gated);
  quantise(gated, kFeedForward);
  float one = 1;
  const aclScalar* alpha = aclCreateScalar(&one, ACL_FLOAT);
  device.run(aclnnInplaceAddGetWorkspaceSize, aclnnInplaceAdd, residual, device.filled(hidden), alpha);
  aclDestroyScalar(alpha);
  device.finish();
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int64_t kMostTokens = 8192;
  char* end = nullptr;
  const int64_t tokens = argc > 1 ? std::strtoll(argv[1], &end, 10) : 512;
  if (argc > 2 || tokens < 1 || tokens > kMostTokens || (end != nullptr && *end != '\0')) {
    std::fputs("usage: decoder-layer [TOKENS], from 1 to 8192\n", stderr);
    return 2;
  }
  try {
    Device device;
    decoder_layer(device, tokens);
    std::fputs(aivsim::cost_table().c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "decoder-layer: %s\n", error.what());
    return 1;
  }
}
