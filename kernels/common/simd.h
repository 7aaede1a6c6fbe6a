// Picks vector code at run time, so that one binary serves every CPU of its architecture.
#pragma once

#include <cstdlib>
#include <cstring>

namespace ascend {

template <class T, int kLanes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kLanes * sizeof(T))));
};
template <class T, int kLanes>
using Vector = typename VectorOf<T, kLanes>::Type;

// The vectors that every CPU has: SSE2's, or NEON's.
struct Baseline {
  static constexpr int kBytes = 16;
};

#if defined(__x86_64__)

struct Avx2 {
  static constexpr int kBytes = 32;
};

#define ASCEND_AVX2 __attribute__((target("avx2,fma,f16c")))

// ATEN_CPU_CAPABILITY=default is torch's own switch for portable code.
inline bool has_avx2() {
  static const bool answer = [] {
    const char* capability = std::getenv("ATEN_CPU_CAPABILITY");
    if (capability && std::strcmp(capability, "default") == 0) return false;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  }();
  return answer;
}

template <class Loop>
ASCEND_AVX2 __attribute__((flatten)) void compiled_for_avx2(Loop loop) {
  loop();
}

#endif

// Runs a plain loop, which the compiler vectorises once for each instruction set. Capture by
// value: a store through a pointer may alias a captured reference, which stops vectorisation.
template <class Loop>
void vectorized(Loop loop) {
#if defined(__x86_64__)
  if (has_avx2()) return compiled_for_avx2(loop);
#endif
  loop();
}

// The same for a loop that is written in vectors, and so is told which to use.
template <class Loop>
void with_vectors(Loop loop) {
#if defined(__x86_64__)
  if (has_avx2()) return compiled_for_avx2([=] { loop(Avx2{}); });
#endif
  loop(Baseline{});
}

}  // namespace ascend
