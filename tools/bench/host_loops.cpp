#include "tools/bench/host_loops.h"

#include <algorithm>
#include <cmath>

namespace aivsim {
namespace {

void silu(const float* in, float* out, size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = in[i] / (1 + std::exp(-in[i]));
}

void softmax(const float* in, float* out, size_t count) {
  float largest = in[0];
  for (size_t i = 0; i < count; ++i) largest = std::max(largest, in[i]);
  float sum = 0;
  for (size_t i = 0; i < count; ++i) sum += out[i] = std::exp(in[i] - largest);
  for (size_t i = 0; i < count; ++i) out[i] /= sum;
}

void rms_norm(const float* in, const float* weights, float* out, size_t count) {
  float squares = 0;
  for (size_t i = 0; i < count; ++i) squares += in[i] * in[i];
  const float scale = 1 / std::sqrt(squares / static_cast<float>(count) + 1e-6F);
  for (size_t i = 0; i < count; ++i) out[i] = in[i] * scale * weights[i];
}

}  // namespace

void run_on_host(std::string_view name, const float* in, const float* other, float* out, size_t rows,
                 size_t columns) {
  for (size_t at = 0; at < rows * columns; at += columns) {
    if (name == "add")
      std::transform(in + at, in + at + columns, other + at, out + at,
                     [](float a, float b) { return a + b; });
    if (name == "silu") silu(in + at, out + at, columns);
    if (name == "softmax") softmax(in + at, out + at, columns);
    if (name == "rms_norm") rms_norm(in + at, other, out + at, columns);
  }
}

}  // namespace aivsim
