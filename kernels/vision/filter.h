// The weights of Pillow's antialiased bicubic filter along one axis, in its fixed point.
#pragma once

#include <cstdint>
#include <vector>

namespace ascend::vision {

constexpr int kWeightBits = 22;
constexpr int kLowBits = 8;

// The weights of two neighbouring samples. Vector units multiply 16-bit numbers best, so each is
// split as (high << kLowBits) + low, which loses nothing.
struct TapPair {
  int16_t high[2];
  int16_t low[2];
};

// One output is a weighted sum of samples [first, end). If their number is odd, the last pair
// gives sample `end` a weight of 0, so that one must be readable too.
struct Taps {
  int64_t first, end;
  const TapPair* pairs;

  int64_t pair_count() const { return (end - first + 1) / 2; }
};

class Filter {
 public:
  Filter(int64_t input_size, int64_t output_size);
  Filter(const Filter&) = delete;

  // Neither `first` nor `end` falls as `output` rises.
  const Taps& operator[](int64_t output) const { return taps_[output]; }
  int64_t size() const { return taps_.size(); }
  // No output has more samples than this.
  int64_t reach() const { return reach_; }

 private:
  int64_t reach_;
  std::vector<Taps> taps_;
  std::vector<TapPair> pairs_;
};

}  // namespace ascend::vision
