// The two loops that a resize is made of, once for each instruction set.
//
// A vertical pass blends whole rows, which suits vectors. A horizontal pass becomes one by
// transposing a strip of rows, blending, and transposing back.
#pragma once

#include "vision/filter.h"

namespace ascend::vision {

// The rows in a strip, and the bytes that `blend` takes at a time.
constexpr int64_t kLanes = 32;
// The bytes of each row that `transpose` takes.
constexpr int64_t kTileWidth = 16;

struct Primitives {
  // to[i] = the rounded and clamped sum over taps t of weight[t] * from[t * stride + i].
  // `length` is a multiple of kLanes.
  void (*blend)(const uint8_t* from, int64_t stride, const Taps& taps, int64_t length, uint8_t* to);
  // to[x * stride + r] = rows[r][column + x], for r < kLanes and x < kTileWidth.
  void (*transpose)(const uint8_t* const* rows, int64_t column, uint8_t* to, int64_t stride);
};

// The best that this CPU runs.
const Primitives& primitives();

extern const Primitives kAvx2Primitives, kNeonPrimitives;

}  // namespace ascend::vision
