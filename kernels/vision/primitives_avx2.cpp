#if defined(__x86_64__)

#include <immintrin.h>

#include "common/half.h"
#include "common/simd.h"
#include "vision/primitives.h"

namespace ascend::vision {
namespace {

// Sums kept as __m256i cost GCC two registers each, and spill.
using Int32x8 = int32_t __attribute__((vector_size(32)));

ASCEND_AVX2 inline __m256i load(const uint8_t* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
}

ASCEND_AVX2 inline void store(uint8_t* to, __m256i value) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), value);
}

// Unpacking and packing both work within 128-bit halves, so the bytes end where they began.
ASCEND_AVX2 void blend(const uint8_t* from, int64_t stride, const Taps& taps, int64_t length,
                       uint8_t* to) {
  const __m256i zero = _mm256_setzero_si256();
  const Int32x8 half = Int32x8{} + (1 << (kWeightBits - 1));
  const TapPair *const first = taps.pairs, *const end = first + taps.pair_count();
  for (int64_t start = 0; start < length; start += kLanes) {
    Int32x8 high[4] = {}, low[4] = {half, half, half, half};
    const uint8_t* row = from + start;
    const TapPair* pair = first;
    do {
      const __m256i high_weights = _mm256_set1_epi32(bit_cast<int32_t>(pair->high));
      const __m256i low_weights = _mm256_set1_epi32(bit_cast<int32_t>(pair->low));
      const __m256i a = load(row), b = load(row + stride);
      const __m256i mixed[2] = {_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)};
      for (int i = 0; i < 4; ++i) {
        const __m256i samples = i % 2 ? _mm256_unpackhi_epi8(mixed[i / 2], zero)
                                      : _mm256_unpacklo_epi8(mixed[i / 2], zero);
        high[i] += Int32x8(_mm256_madd_epi16(samples, high_weights));
        low[i] += Int32x8(_mm256_madd_epi16(samples, low_weights));
      }
      row += 2 * stride;
    } while (++pair != end);
    __m256i sums[4];
    for (int i = 0; i < 4; ++i) sums[i] = __m256i(((high[i] << kLowBits) + low[i]) >> kWeightBits);
    store(to + start, _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]),
                                          _mm256_packs_epi32(sums[2], sums[3])));
  }
}

// Four perfect shuffles transpose 16 x 16 bytes; each half of a register holds one such square.
ASCEND_AVX2 void transpose(const uint8_t* const* rows, int64_t column, uint8_t* to,
                           int64_t stride) {
  __m256i tile[16], shuffled[16];
  for (int r = 0; r < 16; ++r) {
    const __m128i upper = _mm_loadu_si128(reinterpret_cast<const __m128i*>(rows[r] + column));
    const __m128i lower = _mm_loadu_si128(reinterpret_cast<const __m128i*>(rows[r + 16] + column));
    tile[r] = _mm256_set_m128i(lower, upper);
  }
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    for (int r = 0; r < 8; ++r) {
      shuffled[2 * r] = _mm256_unpacklo_epi8(tile[r], tile[r + 8]);
      shuffled[2 * r + 1] = _mm256_unpackhi_epi8(tile[r], tile[r + 8]);
    }
#pragma GCC unroll 16
    for (int r = 0; r < 16; ++r) tile[r] = shuffled[r];
  }
  for (int x = 0; x < 16; ++x) store(to + x * stride, tile[x]);
}

}  // namespace

const Primitives kAvx2Primitives{blend, transpose};

}  // namespace ascend::vision

#endif
