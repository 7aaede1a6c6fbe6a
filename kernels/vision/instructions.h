// The few instructions of a resize that no compiler finds by itself, for each instruction set.
//
// A vector is a row of 16-byte blocks, and no instruction moves a byte from one block to another.
// Vectors are passed by reference, since the callers are compiled for no instruction set of their
// own until they are inlined.
#pragma once

#include "common/half.h"
#include "common/simd.h"
#include "vision/filter.h"

#if defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

namespace ascend::vision {

constexpr int kBlockBytes = 16;

// Each specialisation has:
//   load_blocks(to, rows, column)  block i from rows[16 * i] + column
//   zip(low, high, a, b)           the bytes of a and b in turn
//   widen(samples, a, b)           two rows of bytes, in the form that `multiply_add` takes
//   multiply_add(sums, samples, weights)
//                                  sums[i] += a[i] * weights[0] + b[i] * weights[1], in any order
//   narrow(to, sums)               back to bytes, clamped, and in their first order
template <class Isa>
struct Instructions;

#if defined(__x86_64__)

// x86 spells an instruction alike in each width. It multiplies neighbours and adds them.
#define ASCEND_X86_INSTRUCTIONS(TARGET, mm)                                         \
  TARGET static void zip(Bytes& low, Bytes& high, const Bytes& a, const Bytes& b) { \
    low = mm##_unpacklo_epi8(a, b), high = mm##_unpackhi_epi8(a, b);                \
  }                                                                                 \
  TARGET static void widen(Bytes(&samples)[4], const Bytes& a, const Bytes& b) {    \
    Bytes low, high;                                                                \
    zip(low, high, a, b);                                                           \
    zip(samples[0], samples[1], low, Bytes{});                                      \
    zip(samples[2], samples[3], high, Bytes{});                                     \
  }                                                                                 \
  TARGET static void multiply_add(Sums(&sums)[4], const Bytes(&samples)[4],         \
                                  const int16_t(&weights)[2]) {                     \
    const Bytes both = mm##_set1_epi32(bit_cast<int32_t>(weights));                 \
    for (int i = 0; i < 4; ++i) add_products(sums[i], samples[i], both);            \
  }                                                                                 \
  TARGET static void narrow(Bytes& to, const Sums(&sums)[4]) {                      \
    to = mm##_packus_epi16(mm##_packs_epi32(Bytes(sums[0]), Bytes(sums[1])),        \
                           mm##_packs_epi32(Bytes(sums[2]), Bytes(sums[3])));       \
  }

inline __m128i load_block(const uint8_t* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}

template <>
struct Instructions<Baseline> {
  using Bytes = Vector<long long, 2>;
  using Sums = Vector<int32_t, 4>;
  static void load_blocks(Bytes& to, const uint8_t* const* rows, int64_t column) {
    to = load_block(rows[0] + column);
  }
  static void add_products(Sums& sums, const Bytes& a, const Bytes& b) {
    sums += Sums(_mm_madd_epi16(a, b));
  }
  ASCEND_X86_INSTRUCTIONS(, _mm)
};

template <>
struct Instructions<Avx2> {
  using Bytes = Vector<long long, 4>;
  using Sums = Vector<int32_t, 8>;
  ASCEND_AVX2 static void load_blocks(Bytes& to, const uint8_t* const* rows, int64_t column) {
    to = _mm256_set_m128i(load_block(rows[16] + column), load_block(rows[0] + column));
  }
  ASCEND_AVX2 static void add_products(Sums& sums, const Bytes& a, const Bytes& b) {
    sums += Sums(_mm256_madd_epi16(a, b));
  }
  ASCEND_X86_INSTRUCTIONS(ASCEND_AVX2, _mm256)
};

template <>
struct Instructions<Avx512> {
  using Bytes = Vector<long long, 8>;
  using Sums = Vector<int32_t, 16>;
  ASCEND_AVX512 static void load_blocks(Bytes& to, const uint8_t* const* rows, int64_t column) {
    to = _mm512_castsi128_si512(load_block(rows[0] + column));
    for (int i = 1; i < 4; ++i) {
      to = _mm512_mask_broadcast_i32x4(to, 0xf << 4 * i, load_block(rows[16 * i] + column));
    }
  }
  ASCEND_AVX512 static void add_products(Sums& sums, const Bytes& a, const Bytes& b) {
    sums = Sums(_mm512_dpwssd_epi32(Bytes(sums), a, b));
  }
  ASCEND_X86_INSTRUCTIONS(ASCEND_AVX512, _mm512)
};

#undef ASCEND_X86_INSTRUCTIONS

#else

template <>
struct Instructions<Baseline> {
  using Bytes = uint8x16_t;
  using Sums = int32x4_t;
  static void load_blocks(Bytes& to, const uint8_t* const* rows, int64_t column) {
    to = vld1q_u8(rows[0] + column);
  }
  static void zip(Bytes& low, Bytes& high, const Bytes& a, const Bytes& b) {
    low = vzip1q_u8(a, b), high = vzip2q_u8(a, b);
  }
  static void widen(Bytes (&samples)[4], const Bytes& a, const Bytes& b) {
    zip(samples[0], samples[1], a, Bytes{});
    zip(samples[2], samples[3], b, Bytes{});
  }
  static void multiply_add(Sums (&sums)[4], const Bytes (&samples)[4],
                           const int16_t (&weights)[2]) {
    for (int i = 0; i < 4; ++i) {
      const int16x8_t words = vreinterpretq_s16_u8(samples[i]);
      Sums* pair = sums + i % 2 * 2;
      pair[0] = vmlal_n_s16(pair[0], vget_low_s16(words), weights[i / 2]);
      pair[1] = vmlal_high_n_s16(pair[1], words, weights[i / 2]);
    }
  }
  static void narrow(Bytes& to, const Sums (&sums)[4]) {
    to = vqmovun_high_s16(vqmovun_s16(vqmovn_high_s32(vqmovn_s32(sums[0]), sums[1])),
                          vqmovn_high_s32(vqmovn_s32(sums[2]), sums[3]));
  }
};

#endif

}  // namespace ascend::vision
