#if defined(__aarch64__)

#include <arm_neon.h>

#include "vision/primitives.h"

namespace ascend::vision {
namespace {

// The running sums of 16 outputs.
struct Sums {
  int32x4_t high[4], low[4];

  // `weights` holds a TapPair.
  template <int kTap>
  void add(uint8x16_t bytes, int16x4_t weights) {
    const int16x8_t samples[2] = {vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(bytes))),
                                  vreinterpretq_s16_u16(vmovl_high_u8(bytes))};
    for (int i = 0; i < 2; ++i) {
      high[2 * i] = vmlal_lane_s16(high[2 * i], vget_low_s16(samples[i]), weights, kTap);
      high[2 * i + 1] = vmlal_high_lane_s16(high[2 * i + 1], samples[i], weights, kTap);
      low[2 * i] = vmlal_lane_s16(low[2 * i], vget_low_s16(samples[i]), weights, kTap + 2);
      low[2 * i + 1] = vmlal_high_lane_s16(low[2 * i + 1], samples[i], weights, kTap + 2);
    }
  }

  uint8x8_t rounded(int half) const {
    const auto top = [&](int i) {
      return vshrn_n_s32(vaddq_s32(vshlq_n_s32(high[i], kLowBits), low[i]), 16);
    };
    return vqrshrun_n_s16(vcombine_s16(top(2 * half), top(2 * half + 1)), kWeightBits - 16);
  }
};

void blend(const uint8_t* from, int64_t stride, const Taps& taps, int64_t length, uint8_t* to) {
  const int32x4_t zero = vdupq_n_s32(0);
  const TapPair *const first = taps.pairs, *const end = first + taps.pair_count();
  for (int64_t start = 0; start < length; start += 16) {
    Sums sums{{zero, zero, zero, zero}, {zero, zero, zero, zero}};
    const uint8_t* row = from + start;
    const TapPair* pair = first;
    do {
      const int16x4_t weights = vld1_s16(reinterpret_cast<const int16_t*>(pair));
      sums.add<0>(vld1q_u8(row), weights);
      sums.add<1>(vld1q_u8(row + stride), weights);
      row += 2 * stride;
    } while (++pair != end);
    vst1q_u8(to + start, vcombine_u8(sums.rounded(0), sums.rounded(1)));
  }
}

// Four perfect shuffles transpose 16 x 16 bytes.
void transpose(const uint8_t* const* rows, int64_t column, uint8_t* to, int64_t stride) {
  for (int64_t top = 0; top < kLanes; top += 16) {
    uint8x16_t tile[16], shuffled[16];
    for (int r = 0; r < 16; ++r) tile[r] = vld1q_u8(rows[top + r] + column);
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) {
      for (int r = 0; r < 8; ++r) {
        shuffled[2 * r] = vzip1q_u8(tile[r], tile[r + 8]);
        shuffled[2 * r + 1] = vzip2q_u8(tile[r], tile[r + 8]);
      }
#pragma GCC unroll 16
      for (int r = 0; r < 16; ++r) tile[r] = shuffled[r];
    }
    for (int x = 0; x < 16; ++x) vst1q_u8(to + x * stride + top, tile[x]);
  }
}

}  // namespace

const Primitives kNeonPrimitives{blend, transpose};

}  // namespace ascend::vision

#endif
