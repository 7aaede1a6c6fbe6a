// Loads vectors, from values of their own type or of a narrower one.
#pragma once

#include "common/simd.h"
#include "host/aclnn/dtypes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace ascend::host {

template <class Value>
Value load_unaligned(const void* address) {
  Value value;
  std::memcpy(static_cast<void*>(&value), address, sizeof(value));
  return value;
}

// Reads one narrow value into each lane.
template <class Lanes, class T>
void widen(Lanes& lanes, const T* from) {
  if constexpr (sizeof(lanes[0]) == sizeof(T)) {
    lanes = load_unaligned<Lanes>(from);
  } else {
    for (size_t i = 0; i < sizeof(lanes) / sizeof(lanes[0]); ++i) lanes[i] = from[i];
  }
}

// The compiler does not find these instructions.
#if defined(__x86_64__)
ASCEND_AVX2 inline void widen(Vector<uint16_t, 16>& lanes, const uint8_t* from) {
  lanes = (Vector<uint16_t, 16>)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i*)from));
}
ASCEND_AVX2 inline void widen(Vector<float, 8>& lanes, const Half* from) {
  lanes = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)from));
}
ASCEND_AVX2 inline void widen(Vector<float, 8>& lanes, const BFloat16* from) {
  const __m256i bits = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i*)from));
  lanes = _mm256_castsi256_ps(_mm256_slli_epi32(bits, 16));
}
#elif defined(__aarch64__)
inline void widen(Vector<uint16_t, 8>& lanes, const uint8_t* from) {
  lanes = vmovl_u8(vld1_u8(from));
}
inline void widen(Vector<float, 4>& lanes, const Half* from) {
  lanes = vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&from->bits)));
}
inline void widen(Vector<float, 4>& lanes, const BFloat16* from) {
  lanes = vreinterpretq_f32_u32(vshll_n_u16(vld1_u16(&from->bits), 16));
}
#endif

}  // namespace ascend::host
