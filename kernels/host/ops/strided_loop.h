// Walks tensors of any layout together, in parallel, as rows that a plain loop can vectorise.
#pragma once

#include <algorithm>
#include <array>

#include "common/parallel.h"
#include "host/aclnn/descriptors.h"

namespace ascend::host {

// A stretch of `size` elements of each of N tensors.
template <size_t N>
struct Row {
  int64_t size;
  std::array<char*, N> start;
  std::array<int64_t, N> step;  // In bytes.

  template <class T>
  T* data(size_t tensor) const {
    return reinterpret_cast<T*>(start[tensor]);
  }
  template <class T>
  int64_t stride(size_t tensor) const {
    return step[tensor] / static_cast<int64_t>(sizeof(T));
  }
};

// The first tensor gives the shape and the order of the walk; the others broadcast to it.
template <size_t N>
class StridedLoop {
 public:
  struct Axis {
    int64_t size;
    std::array<int64_t, N> step;  // In bytes.
  };

  explicit StridedLoop(const std::array<const aclTensor*, N>& tensors)
      : numel_(tensors[0]->numel()) {
    if (numel_ == 0) return;
    for (size_t t = 0; t < N; ++t) base_[t] = tensors[t]->data();
    collect_axes(tensors);
    std::stable_sort(axes_.begin(), axes_.begin() + rank_,
                     [](const Axis& a, const Axis& b) { return a.step[0] < b.step[0]; });
    merge_axes();
  }

  // Calls body(row) on rows that cover every element once.
  template <class Body>
  void for_each_row(const Body& body) const {
    if (rereads_long_rows()) return for_each_tiled_row(body);
    parallel_for(numel_, kGrain, [&](int64_t begin, int64_t end) { walk(begin, end, body); });
  }

  // The axes that remain after merging, innermost first. An empty tensor has none.
  size_t rank() const { return rank_; }
  const Axis& axis(size_t index) const { return axes_[index]; }

 private:
  static constexpr int64_t kGrain = 1 << 16;
  // So few elements of a row stay in the cache until they are read again.
  static constexpr int64_t kTile = 1 << 12;
  // Axes of size 1 are dropped, so more than 63 would overflow the element count.
  static constexpr size_t kMaxAxes = 64;

  void collect_axes(const std::array<const aclTensor*, N>& tensors) {
    for (int64_t back = 1; back <= tensors[0]->rank(); ++back) {
      Axis axis{tensors[0]->shape.end()[-back], {}};
      if (axis.size == 1) continue;
      for (size_t t = 0; t < N; ++t) {
        const aclTensor& tensor = *tensors[t];
        const bool broadcast = back > tensor.rank() || tensor.shape.end()[-back] == 1;
        axis.step[t] = broadcast ? 0 : tensor.strides.end()[-back] * item_size(tensor.dtype);
      }
      axes_.at(rank_++) = axis;
    }
    if (rank_ == 0) axes_[rank_++] = {1, {}};
  }

  void merge_axes() {
    size_t last = 0;
    for (size_t next = 1; next < rank_; ++next) {
      bool adjacent = true;
      for (size_t t = 0; t < N; ++t) {
        adjacent &= axes_[next].step[t] == axes_[last].step[t] * axes_[last].size;
      }
      if (adjacent) {
        axes_[last].size *= axes_[next].size;
      } else {
        axes_[++last] = axes_[next];
      }
    }
    rank_ = last + 1;
  }

  bool rereads_long_rows() const {
    if (rank_ < 2 || axes_[0].size < 16 * kTile) return false;
    for (size_t t = 1; t < N; ++t) {
      const auto repeats = [t](const Axis& axis) { return axis.step[t] == 0; };
      if (!repeats(axes_[0]) && std::any_of(&axes_[1], &axes_[0] + rank_, repeats)) return true;
    }
    return false;
  }

  template <class Body>
  void for_each_tiled_row(const Body& body) const {
    const int64_t length = axes_[0].size, rows = numel_ / length;
    parallel_for(length, kTile, [&](int64_t begin, int64_t end) {
      StridedLoop tile = *this;
      for (; begin < end; begin += kTile) {
        tile.axes_[0].size = std::min(kTile, end - begin);
        for (size_t t = 0; t < N; ++t) tile.base_[t] = base_[t] + begin * axes_[0].step[t];
        tile.walk(0, rows * tile.axes_[0].size, body);
      }
    });
  }

  template <class Body>
  void walk(int64_t begin, int64_t end, const Body& body) const {
    Row<N> row{0, base_, axes_[0].step};
    std::array<int64_t, kMaxAxes> index;
    const auto move = [&](size_t axis, int64_t by) {
      index[axis] += by;
      for (size_t t = 0; t < N; ++t) row.start[t] += by * axes_[axis].step[t];
    };
    int64_t rest = begin;
    for (size_t axis = 0; axis < rank_; ++axis) {
      index[axis] = 0;
      move(axis, rest % axes_[axis].size);
      rest /= axes_[axis].size;
    }
    while (true) {
      row.size = std::min(axes_[0].size - index[0], end - begin);
      body(row);
      begin += row.size;
      if (begin == end) return;
      move(0, -index[0]);
      size_t axis = 1;
      for (; index[axis] + 1 == axes_[axis].size; ++axis) move(axis, -index[axis]);
      move(axis, 1);
    }
  }

  int64_t numel_;
  size_t rank_ = 0;
  std::array<char*, N> base_{};
  std::array<Axis, kMaxAxes> axes_;
};

}  // namespace ascend::host
