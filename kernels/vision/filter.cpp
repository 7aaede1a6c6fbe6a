// To give Pillow's weights to the last bit, this is compiled without fused multiply-adds.
#include "vision/filter.h"

#include <algorithm>
#include <cmath>

namespace ascend::vision {
namespace {

// Keys' cubic, with a = -0.5.
double cubic(double distance) {
  const double x = std::abs(distance);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

void set_weight(TapPair* pairs, int64_t tap, double weight) {
  const auto fixed = static_cast<int32_t>(weight * (1 << kWeightBits) + (weight < 0 ? -0.5 : 0.5));
  pairs[tap / 2].high[tap % 2] = fixed >> kLowBits;
  pairs[tap / 2].low[tap % 2] = fixed & ((1 << kLowBits) - 1);
}

}  // namespace

Filter::Filter(int64_t input_size, int64_t output_size) : taps_(output_size) {
  if (input_size == output_size) {
    reach_ = 1;
    pairs_.resize(1);
    set_weight(pairs_.data(), 0, 1);
    for (int64_t i = 0; i < output_size; ++i) taps_[i] = {i, i + 1, pairs_.data()};
    return;
  }
  const double scale = static_cast<double>(input_size) / output_size;
  const double stretch = std::max(scale, 1.0), support = 2 * stretch, shrink = 1 / stretch;
  reach_ = std::min(2 * static_cast<int64_t>(std::ceil(support)) + 1, input_size);
  const int64_t pairs_per_output = (reach_ + 1) / 2;
  pairs_.resize(output_size * pairs_per_output);
  std::vector<double> weights(reach_);
  for (int64_t i = 0; i < output_size; ++i) {
    const double centre = (i + 0.5) * scale;
    const int64_t first = std::max<int64_t>(centre - support + 0.5, 0);
    const int64_t end = std::min<int64_t>(centre + support + 0.5, input_size);
    double total = 0;
    for (int64_t j = first; j < end; ++j) {
      total += weights[j - first] = cubic((j - centre + 0.5) * shrink);
    }
    TapPair* pairs = &pairs_[i * pairs_per_output];
    for (int64_t tap = 0; tap < end - first; ++tap) set_weight(pairs, tap, weights[tap] / total);
    taps_[i] = {first, end, pairs};
  }
}

}  // namespace ascend::vision
