// Splits a row of pixels, padded to four bytes, into the rows of three planes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "common/simd.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace ascend {

#if defined(__x86_64__)

constexpr int64_t kSplitPixels = 32;

// The compiler's own version crosses lanes four times as often, and has a scalar tail.
ASCEND_AVX2 inline void split_rgbx_avx2(const uint8_t* rgbx, int64_t width, uint8_t* out,
                                        size_t plane) {
  constexpr int64_t kLookAhead = 1024;
  const __m256i by_channel = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  for (int64_t next = 0; next < width; next += kSplitPixels) {
    // The last group overlaps the one before it.
    const int64_t x = std::min(next, width - kSplitPixels);
    __m256i part[4];
    for (int i = 0; i < 4; ++i) {
      part[i] = _mm256_shuffle_epi8(
          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rgbx + 4 * x) + i), by_channel);
    }
    const __m256i first = _mm256_unpacklo_epi32(part[0], part[1]),
                  second = _mm256_unpacklo_epi32(part[2], part[3]);
    const __m256i channels[] = {_mm256_unpacklo_epi64(first, second),
                                _mm256_unpackhi_epi64(first, second),
                                _mm256_unpacklo_epi64(_mm256_unpackhi_epi32(part[0], part[1]),
                                                      _mm256_unpackhi_epi32(part[2], part[3]))};
    for (int c = 0; c < 3; ++c) {
      uint8_t* to = out + c * plane + x;
      __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(to) + kLookAhead), 1);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                          _mm256_permutevar8x32_epi32(channels[c], in_order));
    }
  }
}

#endif

inline void split_rgbx(const uint8_t* __restrict rgbx, int64_t width, uint8_t* __restrict out,
                       size_t plane) {
#if defined(__x86_64__)
  if (has_avx2() && width >= kSplitPixels) return split_rgbx_avx2(rgbx, width, out, plane);
#endif
  for (int c = 0; c < 3; ++c) {
    for (int64_t x = 0; x < width; ++x) out[c * plane + x] = rgbx[4 * x + c];
  }
}

}  // namespace ascend
