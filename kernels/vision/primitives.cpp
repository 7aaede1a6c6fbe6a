#include "vision/primitives.h"

#include <algorithm>

#include "common/simd.h"

namespace ascend::vision {
namespace {

void blend(const uint8_t* from, int64_t stride, const Taps& taps, int64_t length, uint8_t* to) {
  for (int64_t start = 0; start < length; start += kLanes) {
    int32_t sums[kLanes];
    std::fill_n(sums, kLanes, 1 << (kWeightBits - 1));
    for (int64_t tap = 0; tap < taps.end - taps.first; ++tap) {
      const TapPair& pair = taps.pairs[tap / 2];
      const int32_t weight = pair.high[tap % 2] * (1 << kLowBits) + pair.low[tap % 2];
      for (int64_t i = 0; i < kLanes; ++i) sums[i] += weight * from[tap * stride + start + i];
    }
    for (int64_t i = 0; i < kLanes; ++i) to[start + i] = std::clamp(sums[i] >> kWeightBits, 0, 255);
  }
}

void transpose(const uint8_t* const* rows, int64_t column, uint8_t* to, int64_t stride) {
  for (int64_t r = 0; r < kLanes; ++r) {
    const uint8_t* row = rows[r] + column;
    for (int64_t x = 0; x < kTileWidth; ++x) to[x * stride + r] = row[x];
  }
}

constexpr Primitives kPortablePrimitives{blend, transpose};

}  // namespace

const Primitives& primitives() {
#if defined(__x86_64__)
  if (has_avx2()) return kAvx2Primitives;
#elif defined(__aarch64__)
  return kNeonPrimitives;
#endif
  return kPortablePrimitives;
}

}  // namespace ascend::vision
