// A frame around a few lines of `.pto`, with the values that most of them need.
#pragma once

#include <string>

namespace aivsim::testing {

/// The line on which `body` starts.
inline constexpr int kSnippetLine = 14;

/// The kernel has one GM parameter, `%gm`.
inline std::string snippet(const std::string& body) {
  return R"(!v = !pto.vreg<64xf32>
!m = !pto.mask<b32>
!p = !pto.ptr<f32, ub>
func.func @kernel(%gm: !pto.ptr<f32, gm>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %n = arith.constant 32 : i64
  %one = arith.constant 1.0 : f32
  %yes = arith.constant true
  %ub = pto.castptr %c0 : index -> !p
  %far = pto.castptr 2048 -> !p
)" + body +
         "\n  return\n}\n";
}

/// In a vector scope on one line, with the mask `%all` and the vector `%x`.
inline std::string scoped(const std::string& body) {
  return "pto.vecscope { %all = pto.pset_b32 \"PAT_ALL\" : !m %x = pto.vbr %one : f32 -> !v " + body + "\n}";
}

}  // namespace aivsim::testing
