// A small library of vector functions on 32-bit integers, written straight on issue().
#pragma once

#include "aivsim/native/block.h"
#include "aivsim/native/structure.h"
#include "tests/ascendc/harness.h"
#include "tests/support/values.h"

namespace aivsim::testing::lanes {

using namespace native;

inline constexpr int kLanes = 64;

inline int32_t* in_ub(size_t index) { return reinterpret_cast<int32_t*>(block().ub) + index; }

inline void flag(const char* name, const char* from, const char* to) {
  issue(name, attr("src_pipe", from), attr("dst_pipe", to), attr("event_id", "EVENT_ID0"));
}

inline void order(const char* from, const char* to) {
  flag("pto.set_flag", from, to);
  flag("pto.wait_flag", from, to);
}

inline void copy_in(int32_t* to, int32_t* from, int64_t count) {
  issue("pto.mte_gm_ub", gm(from), ub(to), 0, 4 * count, 1, 0, 0);
  order("PIPE_MTE2", "PIPE_V");
}

inline void copy_out(int32_t* to, int32_t* from, int64_t count) {
  order("PIPE_V", "PIPE_MTE3");
  issue("pto.mte_ub_gm", ub(from), gm(to), 4 * count, 1, 0, 0);
}

/// A vector function with all lanes on.
struct Lanes : VectorScope {
  Lanes() { issue("pto.pset_b32", attr("pattern", "PAT_ALL"), mask_out<int32_t>(all)); }

  static void load(Vector& to, int32_t* from) { issue("pto.vlds", ub(from), 0, vec_out<int32_t>(to)); }
  void store(int32_t* to, const Vector& from) const {
    issue("pto.vsts", vec<int32_t>(from), ub(to), 0, mask<int32_t>(all));
  }
  void add(Vector& to, const Vector& a, const Vector& b) const {
    issue("pto.vadd", vec<int32_t>(a), vec<int32_t>(b), mask<int32_t>(all), vec_out<int32_t>(to));
  }
  static void fill(Vector& to, int32_t value) { issue("pto.vbr", value, vec_out<int32_t>(to)); }

  Predicate all;
};

}  // namespace aivsim::testing::lanes
