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

struct Avx512 {
  static constexpr int kBytes = 64;
};

#define ASCEND_AVX2 __attribute__((target("avx2,fma,f16c")))
#define ASCEND_AVX512 \
  __attribute__((target("avx2,fma,f16c,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")))

// ATEN_CPU_CAPABILITY is torch's own switch for narrower code.
inline bool capability_is(const char* name) {
  const char* capability = std::getenv("ATEN_CPU_CAPABILITY");
  return capability && std::strcmp(capability, name) == 0;
}

inline bool has_avx2() {
  static const bool answer =
      !capability_is("default") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return answer;
}

// Every CPU with VNNI has the other parts that we use. The few before it slow down on 512 bits.
inline bool has_avx512() {
  static const bool answer =
      has_avx2() && !capability_is("avx2") && __builtin_cpu_supports("avx512vnni");
  return answer;
}

template <class Loop>
ASCEND_AVX2 __attribute__((flatten)) void compiled_for_avx2(Loop loop) {
  loop();
}

template <class Loop>
ASCEND_AVX512 __attribute__((flatten)) void compiled_for_avx512(Loop loop) {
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

// Also with AVX-512. That is for loops which are bound by arithmetic: one that waits for memory
// gains nothing, and each instruction set lengthens the build.
template <class Loop>
void with_widest_vectors(Loop loop) {
#if defined(__x86_64__)
  if (has_avx512()) return compiled_for_avx512([=] { loop(Avx512{}); });
#endif
  with_vectors(loop);
}

}  // namespace ascend
