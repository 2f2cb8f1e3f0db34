// An inline function that both scalar.asc and the plain C++ of hooks_host.cpp have a copy of.
#pragma once

#include <cstdint>

[[gnu::noinline]] inline int64_t shared_helper(int trips) {
  uint32_t state = 1;
  for (int i = 0; i < trips; ++i) state = (state ^ i) * 16777619U;
  return state;
}
