// Resizes a frame row by row, holding only a strip of it at a time.
#pragma once

#include <vector>

#include "vision/filter.h"
#include "vision/qwen2vl.h"

namespace ascend::vision {

constexpr int64_t kChannels = 3;

// Zeroed bytes that start a cache line, so that no vector straddles two.
class Buffer {
 public:
  explicit Buffer(int64_t size) : lines_(size / sizeof(Line) + 1) {}
  uint8_t* data() { return reinterpret_cast<uint8_t*>(lines_.data()); }
  uint8_t& operator[](int64_t index) { return data()[index]; }

 private:
  struct alignas(64) Line {
    uint8_t bytes[64];
  };
  std::vector<Line> lines_;
};

// Where a row's samples lie, in bytes.
struct RowLayout {
  int64_t width, pixel_stride, channel_stride;

  // Each channel apart, padded for `blend`.
  static RowLayout planar(int64_t width);

  bool is_planar() const { return pixel_stride == 1; }
  // RGB, or RGB and a byte to skip.
  bool is_packed() const { return channel_stride == 1 && (pixel_stride == 3 || pixel_stride == 4); }
  bool is_dense() const { return is_planar() || is_packed(); }
  // From the first sample to the end of the last.
  int64_t span() const { return (width - 1) * pixel_stride + (kChannels - 1) * channel_stride + 1; }
  // The span, padded for `blend`.
  int64_t size() const;
};

class Resizer {
 public:
  explicit Resizer(const VisionClip& clip);

  // That of the resized rows.
  const RowLayout& layout() const { return resized_; }

  // Gets ready to give resized rows [begin, end) of a frame.
  void start(int64_t frame, int64_t begin, int64_t end);
  void next_row(uint8_t* to);

 private:
  void copy_source_rows(int64_t first, int64_t count, uint8_t* to) const;
  void resize_across(const uint8_t* from, int64_t stride, const RowLayout& layout, int64_t count,
                     uint8_t* to);
  void extend_window(int64_t keep_from);
  void resize_down(int64_t row, uint8_t* to);

  const VisionClip& clip_;
  const Filter across_, down_;
  // `staged_` is for copies of source rows.
  const RowLayout source_, staged_, resized_;
  const int64_t window_stride_;

  // The input of the vertical pass, for source rows [window_begin_, window_end_).
  Buffer window_;
  // A strip before and after the horizontal pass, where that cannot work in place.
  Buffer staged_strip_, resized_strip_;
  // A strip transposed, as [x][channel][row], and likewise after blending.
  Buffer columns_, blended_columns_;

  const uint8_t* frame_ = nullptr;
  int64_t begin_ = 0, next_ = 0, end_ = 0, window_begin_ = 0, window_end_ = 0;
};

}  // namespace ascend::vision
