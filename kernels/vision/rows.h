// Rows of RGB bytes in memory.
#pragma once

#include <cstdint>
#include <vector>

namespace ascend::vision {

constexpr int64_t kChannels = 3;
// A cache line, and the widest vector.
constexpr int64_t kLineBytes = 64;

inline int64_t padded(int64_t size) { return (size + kLineBytes - 1) / kLineBytes * kLineBytes; }

// Zeroed bytes that start a cache line, so that no vector straddles two.
class Buffer {
 public:
  explicit Buffer(int64_t size) : lines_(size / sizeof(Line) + 1) {}
  uint8_t* data() { return reinterpret_cast<uint8_t*>(lines_.data()); }
  uint8_t& operator[](int64_t index) { return data()[index]; }

 private:
  struct alignas(kLineBytes) Line {
    uint8_t bytes[kLineBytes];
  };
  std::vector<Line> lines_;
};

// Where a row's samples lie, in bytes.
struct RowLayout {
  int64_t width, pixel_stride, channel_stride;

  // Each channel apart, padded to whole vectors.
  static RowLayout planar(int64_t width) { return {width, 1, padded(width)}; }

  bool is_planar() const { return pixel_stride == 1; }
  // RGB, or RGB and a byte to skip.
  bool is_packed() const { return channel_stride == 1 && (pixel_stride == 3 || pixel_stride == 4); }
  bool is_dense() const { return is_planar() || is_packed(); }
  // From the first sample to the end of the last.
  int64_t span() const { return (width - 1) * pixel_stride + (kChannels - 1) * channel_stride + 1; }
  // The span, padded to whole vectors.
  int64_t size() const { return padded(span()); }
};

}  // namespace ascend::vision
