// Reduces one axis of a tensor, in parallel. The result does not depend on the number of threads.
#pragma once

#include <vector>

#include "common/parallel.h"
#include "host/ops/reducers.h"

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

// `store(totals, count, offset)` writes the results for a stretch of the inner axis.
template <class Reducer, class Store>
class ReductionLoop {
 public:
  using Input = typename Reducer::Input;
  using Partial = typename Reducer::Partial;
  using Total = typename Reducer::Total;

  ReductionLoop(const ReductionLayout& layout, const Input* input, const Store& store)
      : layout_(layout), input_(input), store_(store) {}

  void run() const {
    constexpr Walk kByChannels[] = {&ReductionLoop::along_rows<1>, &ReductionLoop::along_rows<2>,
                                    &ReductionLoop::along_rows<3>, &ReductionLoop::along_rows<4>};
    const Walk walk = layout_.is_interleaved() ? kByChannels[layout_.inner.size - 1]
                                               : &ReductionLoop::down_columns;
    const int64_t task_size = layout_.reduced.size * std::min(layout_.inner.size, kGroup);
    parallel_for(layout_.tasks(), kGrainBytes / (task_size * sizeof(Input)) + 1,
                 [&](int64_t begin, int64_t end) { (this->*walk)(begin, end); });
  }

 private:
  using Walk = void (ReductionLoop::*)(int64_t begin, int64_t end) const;
  static constexpr int64_t kGroup = ReductionLayout::kColumnGroup;
  static constexpr int64_t kGrainBytes = 1 << 18;
  // The partials of a block stay in the first-level cache.
  static constexpr int64_t kBlock = 16384 / sizeof(Partial);
  static constexpr int kTreeRows = 8;

  // A tree reads adjoining rows out of order, which the CPU takes for no stream at all.
  static void prefetch(const Input* start, int64_t count) {
    constexpr uintptr_t kLookAhead = 2048;
    if (count * sizeof(Input) > kLookAhead) return;
    for (uintptr_t byte = 0; byte < count * sizeof(Input); byte += 64) {
      __builtin_prefetch(
          reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(start) + byte + kLookAhead));
    }
  }

  // totals[i] = the reduction over r < count of rows[r * stride + i].
  static void reduce_rows(const Input* rows, int64_t stride, int64_t count, int64_t width,
                          Partial* __restrict partials, Total* __restrict totals) {
    std::fill_n(totals, width, Reducer::kIdentity);
    for (int64_t r = 0; r < count;) {
      std::fill_n(partials, width, Reducer::kIdentity);
      const int64_t end = std::min(count, r + Reducer::kRun);
      for (; r + kTreeRows <= end; r += kTreeRows) {
        if (stride == width) prefetch(rows + r * stride, kTreeRows * width);
        RowCombiner<Reducer, kTreeRows>::add(partials, rows + r * stride, stride, width);
      }
      for (; r < end; ++r) RowCombiner<Reducer, 1>::add(partials, rows + r * stride, stride, width);
      for (int64_t i = 0; i < width; ++i) {
        totals[i] = Reducer::combine(totals[i], static_cast<Total>(partials[i]));
      }
    }
  }

  void down_columns(int64_t begin, int64_t end) const {
    const int64_t groups = layout_.groups();
    const ReductionAxis reduced = layout_.reduced, inner = layout_.inner;
    vectorized([=] {
      alignas(64) Partial partials[kBlock];
      alignas(64) Total totals[kBlock];
      for (int64_t task = begin; task < end;) {
        const auto [in, out] = layout_.offsets(task / groups);
        const int64_t taken = std::min({end - task, groups - task % groups, kBlock / kGroup});
        const int64_t first = task % groups * kGroup;
        const int64_t width = std::min(taken * kGroup, inner.size - first);
        reduce_rows(input_ + in + first, reduced.stride, reduced.size, width, partials, totals);
        store_(totals, width, out + first * inner.out_stride);
        task += taken;
      }
    });
  }

  // Leaves the result for each of kTo lanes at the front.
  template <int kFrom, int kTo, class Value>
  static void fold(Value* values) {
    if constexpr (kFrom > kTo) {
#pragma GCC unroll 1
      for (int i = 0; i < kFrom / 2; ++i) {
        values[i] = Reducer::combine(values[i], values[i + kFrom / 2]);
      }
      fold<kFrom / 2, kTo>(values);
    }
  }

  // A row is read as lines of whole pixels and whole vectors, whose result is then folded.
  template <int kChannels>
  void along_rows(int64_t begin, int64_t end) const {
    constexpr int kLine = (kChannels == 3 ? 96 : 32) / sizeof(Input);
    const int64_t length = layout_.reduced.size * kChannels, lines = length / kLine;
    vectorized([=] {
      for (int64_t task = begin; task < end; ++task) {
        alignas(64) Partial partials[kLine];
        alignas(64) Total totals[kLine];
        const auto [in, out] = layout_.offsets(task);
        reduce_rows(input_ + in, kLine, lines, kLine, partials, totals);
        const Input* rest = input_ + in + lines * kLine;
        for (int64_t i = 0; i < length % kLine; ++i) {
          totals[i] = Reducer::combine(totals[i], static_cast<Total>(Reducer::load(rest[i])));
        }
        fold<kLine, kChannels>(totals);
        store_(totals, kChannels, out);
      }
    });
  }

  const ReductionLayout& layout_;
  const Input* input_;
  const Store& store_;
};

}  // namespace ascend::host
