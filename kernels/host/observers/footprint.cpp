#include "host/observers/footprint.h"

#include <algorithm>

namespace ascend::host {

Footprint::Footprint(const void* start, int64_t item_size, size_t rank, const int64_t* shape,
                     const int64_t* strides)
    : start_(reinterpret_cast<intptr_t>(start)), span_(item_size) {
  std::vector<std::pair<int64_t, int64_t>> steps;
  for (size_t dim = 0; dim < rank; ++dim) {
    if (shape[dim] == 0) span_ = 0;
    if (shape[dim] > 1 && strides[dim] > 0) {
      steps.emplace_back(strides[dim] * item_size, shape[dim]);
    }
  }
  if (span_ == 0) {
    start_ = 0;
    return;
  }
  std::sort(steps.begin(), steps.end());
  for (const auto& [stride, count] : steps) {
    if (!levels_.empty() || stride > span_) levels_.insert(levels_.begin(), {count, stride, span_});
    span_ += (count - 1) * stride;
  }
}

bool Footprint::overlap(Part a, Part b) {
  if (a.start >= b.start + b.span() || b.start >= a.start + a.span()) return false;
  if (a.stride() < b.stride()) std::swap(a, b);
  if (a.is_dense()) return true;
  // Only the parts of `a` that reach into the span of `b` need a look.
  const auto [count, stride, part_span] = a.whole->levels_[a.depth];
  const int64_t first = std::max<int64_t>(0, (b.start - a.start - part_span) / stride);
  const int64_t last = std::min(count - 1, (b.start + b.span() - a.start) / stride);
  for (int64_t index = first; index <= last; ++index) {
    if (overlap({a.whole, a.depth + 1, a.start + index * stride}, b)) return true;
  }
  return false;
}

}  // namespace ascend::host
