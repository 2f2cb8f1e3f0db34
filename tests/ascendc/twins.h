// Runs built-ins and the same instructions in `.pto` on the same random UB and GM, and compares all bytes.
//
// In the `.pto` text, V, M, P, G and T are the vector, mask, UB pointer, GM pointer and scalar of the twin's
// type, and V_f16 or M_16 those of another. V_index is the type of `i`, A a stream,
// #3 a constant of i64, and #3:T one of that type.
#pragma once

#include "aivsim/builtins.h"
#include "tests/ascendc/harness.h"

namespace aivsim::testing {

/// Each has its namesake in the text. The registers start random, with `i` counting up; `r` starts as `c`.
/// Those of `r`, `s`, `p` and `q` that the text defines are compared.
template <class T>
struct Operands {
  builtins::VectorOf<T> a, b, c, r, s;
  builtins::VectorOf<builtins::Unsigned<sizeof(T)>> i;
  vector_bool m, n, p, q;
  T* u;
  T* w;  ///< 2 KiB after `u`.
};

struct Twin {
  DType type;
  bool is_vector_code;
  std::string text;
  /// Takes UB and GM.
  std::function<void(uint8_t*, uint8_t*)> builtins;

  bool defines(char name) const;
  void compare() const;
};

inline constexpr int kTwinInputs = 0;
inline constexpr int kTwinResults = 1024;
inline constexpr int kTwinMemory = 2048;

template <class T, class Body>
void compare_vector_code(const std::string& text, Body body) {
  Twin twin{native::dtype_of<T>(), true, text, {}};
  twin.builtins = [&](uint8_t* ub, uint8_t* /*gm*/) {
    const native::VectorScope scope;
    Operands<T> x;
    x.u = reinterpret_cast<T*>(ub + kTwinMemory);
    x.w = reinterpret_cast<T*>(ub + 2 * kTwinMemory);
    vlds(x.a, ub, kTwinInputs, NORM);
    vlds(x.b, ub, kTwinInputs + 256, NORM);
    vlds(x.c, ub, kTwinInputs + 512, NORM);
    vlds(x.r, ub, kTwinInputs + 512, NORM);
    plds(x.m, ub, kTwinInputs + 768, NORM);
    plds(x.n, ub, kTwinInputs + 800, NORM);
    vci(x.i, 0);
    body(x);
    const vector_bool all = pset_b8(PAT_ALL);
    if (twin.defines('r')) vsts(x.r, ub, kTwinResults, NORM, all);
    if (twin.defines('s')) vsts(x.s, ub, kTwinResults + 256, NORM, all);
    if (twin.defines('p')) psts(x.p, ub, kTwinResults + 512, NORM);
    if (twin.defines('q')) psts(x.q, ub, kTwinResults + 544, NORM);
  };
  twin.compare();
}

/// `body` takes `u`, `w` and the GM pointer `g`.
template <class T, class Body>
void compare_scalar_code(const std::string& text, Body body) {
  const auto builtins = [&](uint8_t* ub, uint8_t* gm) {
    body(reinterpret_cast<T*>(ub + kTwinMemory), reinterpret_cast<T*>(ub + 2 * kTwinMemory),
         reinterpret_cast<T*>(gm));
  };
  Twin{native::dtype_of<T>(), false, text, builtins}.compare();
}

template <class... Types>
struct Each {
  template <class Body>
  static void vector(const std::string& text, Body body) {
    (compare_vector_code<Types>(text, body), ...);
  }
  template <class Body>
  static void scalar(const std::string& text, Body body) {
    (compare_scalar_code<Types>(text, body), ...);
  }
};

}  // namespace aivsim::testing

#define VECTOR_TWIN(Types, text, ...)                                       \
  Types::vector(text, [&](auto& operands) {                                 \
    [[maybe_unused]] auto& [a, b, c, r, s, i, m, n, p, q, u, w] = operands; \
    __VA_ARGS__;                                                            \
  })
#define SCALAR_TWIN(Types, text, ...)                                                                     \
  Types::scalar(text, [&]([[maybe_unused]] auto* u, [[maybe_unused]] auto* w, [[maybe_unused]] auto* g) { \
    __VA_ARGS__;                                                                                          \
  })
