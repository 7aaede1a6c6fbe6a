// How a reduction sees a tensor, and the pieces that threads share.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ascend::host {

// Strides count elements.
struct ReductionAxis {
  int64_t size = 1, stride = 0, out_stride = 0;
};

// A tensor as [outer..., reduced, inner], where `inner` is contiguous, or has size 1.
struct ReductionLayout {
  static constexpr int64_t kMaxChannels = 4;
  // The columns that one thread takes at least.
  static constexpr int64_t kColumnGroup = 64;

  std::vector<ReductionAxis> outer;
  ReductionAxis reduced, inner;

  // Along a row of pixels: what is reduced is one contiguous stretch.
  bool is_interleaved() const { return inner.size <= kMaxChannels && reduced.stride == inner.size; }

  int64_t groups() const { return (inner.size + kColumnGroup - 1) / kColumnGroup; }

  // The pieces that threads can share.
  int64_t tasks() const {
    int64_t count = groups();
    for (const ReductionAxis& axis : outer) count *= axis.size;
    return count;
  }

  // Where an index of the outer axes starts, in the input and in the output.
  std::pair<int64_t, int64_t> offsets(int64_t index) const {
    int64_t in = 0, out = 0;
    for (const ReductionAxis& axis : outer) {
      const int64_t position = index < axis.size ? index : index % axis.size;
      index = index < axis.size ? 0 : index / axis.size;
      in += position * axis.stride;
      out += position * axis.out_stride;
    }
    return {in, out};
  }
};

}  // namespace ascend::host
