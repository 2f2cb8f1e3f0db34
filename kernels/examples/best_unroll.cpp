// Uses the simulator as a compiler would: it writes a loop at several unrollings, and asks what each costs.
#include <chrono>
#include <cstdio>
#include <string>

#include "aivsim/simulator.h"

namespace {

constexpr int kVectors = 16;

/// y = exp(x) * x, from UB to UB. In the body, `#` stands for the number of its copy.
std::string kernel(int unroll) {
  const std::string body = R"(
      %at# = arith.addi %first, %offset# : index
      %x# = pto.vlds %x[%at#] : !pto.ptr<f32, ub> -> !v
      %e# = pto.vexp %x#, %all : !v, !m -> !v
      %y# = pto.vmul %e#, %x#, %all : !v, !m -> !v
      pto.vsts %y#, %y[%at#], %all : !v, !pto.ptr<f32, ub>, !m)";
  std::string text = R"(
!v = !pto.vreg<64xf32>
!m = !pto.mask<b32>
func.func @kernel(%x: !pto.ptr<f32, ub>, %y: !pto.ptr<f32, ub>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %trips = arith.constant )" +
                     std::to_string(kVectors / unroll) + R"( : index
  %step = arith.constant )" +
                     std::to_string(64 * unroll) + R"( : index
  pto.vecscope {
    %all = pto.pset_b32 "PAT_ALL" : !m
    scf.for %i = %zero to %trips step %one {
      %first = arith.muli %i, %step : index)";
  for (int copy = 0; copy < unroll; ++copy) {
    for (const char c : "\n      %offset# = arith.constant " + std::to_string(64 * copy) + " : index" + body)
      text += c == '#' ? std::to_string(copy) : std::string(1, c);
  }
  return text + "\n    }\n  }\n  return\n}\n";
}

}  // namespace

int main() {
  const aivsim::Simulator simulator;
  aivsim::Simulator::Options options;
  options.args = {"0", "8192"};  // Where x and y lie in UB.
  options.check = false;         // Nothing has written x.
  for (const int unroll : {1, 2, 4, 8}) {
    const auto start = std::chrono::steady_clock::now();
    const aivsim::Simulator::Result result = simulator.run(kernel(unroll), options);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::fputs(result.messages.c_str(), stderr);
    if (result.status != aivsim::Simulator::Status::kRan) return 1;
    std::printf("unroll %d: %s cycles, found in %.2f ms\n", unroll,
                std::to_string(result.vector_functions[0].cycles).c_str(), taken.count());
  }
}
