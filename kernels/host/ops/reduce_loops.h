// Reduces one axis of a tensor, in parallel. The result does not depend on the number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "common/parallel.h"
#include "host/ops/reduce_layout.h"
#include "host/ops/reducers.h"

namespace ascend::host {

// Writes the results for a stretch of the inner axis.
template <class Reducer>
struct Store {
  using Write = void (*)(const typename Reducer::Total*, int64_t count, double divisor, void* out,
                         int64_t offset, int64_t stride);
  Write write;
  void* out;
  double divisor = 1;
  int64_t stride = 1;

  void operator()(const typename Reducer::Total* totals, int64_t count, int64_t offset) const {
    write(totals, count, divisor, out, offset, stride);
  }
};

// A thread's share of a reduction, in the vectors of one instruction set.
template <class Reducer, class Isa>
class ReductionLoop {
 public:
  using Input = typename Reducer::Input;

  ReductionLoop(const ReductionLayout& layout, const Input* input, const Store<Reducer>& store)
      : layout_(layout), input_(input), store_(store) {}

  void run(int64_t begin, int64_t end) const {
    switch (layout_.is_interleaved() ? layout_.inner.size : 0) {
      // clang-format off
      case 1: return along_rows<1>(begin, end);
      case 2: return along_rows<2>(begin, end);
      case 3: return along_rows<3>(begin, end);
      case 4: return along_rows<4>(begin, end);
      default: return down_columns(begin, end);
        // clang-format on
    }
  }

 private:
  using Partial = typename Reducer::Partial;
  using Total = typename Reducer::Total;
  static constexpr int kLanes = Isa::kBytes / sizeof(Partial);
  using Lanes = Vector<Partial, kLanes>;

  static constexpr int64_t kGroup = ReductionLayout::kColumnGroup;
  // The partials of a block stay in the first-level cache.
  static constexpr int64_t kBlock = 24576 / sizeof(Partial);
  // Reading a few places at once draws more from memory than reading one, or many.
  static constexpr int kRowsDown = 4, kRowsAlong = 2;

  // A tree keeps sums accurate and the CPU busy.
  template <int kRows, class Value>
  static Value tree(const Input* column, int64_t stride) {
    if constexpr (kRows == 1) {
      return Reducer::template load<Value>(column);
    } else {
      return Reducer::combine(tree<kRows / 2, Value>(column, stride),
                              tree<kRows / 2, Value>(column + kRows / 2 * stride, stride));
    }
  }

  template <int kRows>
  static void add_rows(Partial* partials, const Input* rows, int64_t stride, int64_t width) {
    int64_t i = 0;
    for (; i + kLanes <= width; i += kLanes) {
      const Lanes added = tree<kRows, Lanes>(rows + i, stride);
      const Lanes lanes = Reducer::combine(load_unaligned<Lanes>(partials + i), added);
      std::memcpy(partials + i, &lanes, sizeof(lanes));
    }
    for (; i < width; ++i) {
      partials[i] = Reducer::combine(partials[i], tree<kRows, Partial>(rows + i, stride));
    }
  }

  void down_block(const Input* rows, int64_t width, int64_t out) const {
    const int64_t count = layout_.reduced.size, stride = layout_.reduced.stride;
    alignas(64) Partial partials[kBlock];
    alignas(64) Total totals[kBlock];
    std::fill_n(totals, width, Reducer::kIdentity);
    for (int64_t r = 0; r < count;) {
      std::fill_n(partials, width, Reducer::kIdentity);
      const int64_t end = std::min(count, r + Reducer::kRun);
      const int64_t apart = (end - r) / kRowsDown;
      for (int64_t i = r; i < r + apart; ++i) {
        add_rows<kRowsDown>(partials, rows + i * stride, apart * stride, width);
      }
      for (r += apart * kRowsDown; r < end; ++r)
        add_rows<1>(partials, rows + r * stride, stride, width);
      for (int64_t i = 0; i < width; ++i)
        totals[i] = Reducer::combine(totals[i], Total(partials[i]));
    }
    store_(totals, width, out);
  }

  void down_columns(int64_t begin, int64_t end) const {
    const int64_t groups = layout_.groups();
    const ReductionAxis inner = layout_.inner;
    for (int64_t task = begin; task < end;) {
      const auto [in, out] = layout_.offsets(task / groups);
      const int64_t taken = std::min({end - task, groups - task % groups, kBlock / kGroup});
      const int64_t first = task % groups * kGroup;
      down_block(input_ + in + first, std::min(taken * kGroup, inner.size - first),
                 out + first * inner.out_stride);
      task += taken;
    }
  }

  // Combines the two halves of a line of vectors until one lane is left for each channel.
  template <int kChannels, int kWidth, size_t kCount>
  static void fold(const std::array<Vector<Total, kWidth>, kCount>& line, Total* totals) {
    if constexpr (kCount * kWidth == kChannels) {
      for (int c = 0; c < kChannels; ++c) {
        totals[c] = Reducer::combine(totals[c], line[c / kWidth][c % kWidth]);
      }
    } else {
      constexpr int kNarrower = kCount % 2 ? kWidth / 2 : kWidth;
      using Halved = std::array<Vector<Total, kNarrower>, kCount % 2 ? kCount : kCount / 2>;
      auto [front, back] = bit_cast<std::array<Halved, 2>>(line);
      for (size_t i = 0; i < front.size(); ++i) front[i] = Reducer::combine(front[i], back[i]);
      fold<kChannels, kNarrower>(front, totals);
    }
  }

  // Reduces the same stretch of each row, which is read as lines of whole pixels and whole vectors.
  template <int kChannels, int kCount>
  static void along_run(const Input* const* rows, int64_t begin, int64_t end,
                        Total (*totals)[kChannels]) {
    Lanes lines[kRowsAlong][kCount];
    for (auto& line : lines) std::fill_n(line, kCount, Lanes{} + Reducer::kIdentity);
    constexpr int kLine = kCount * kLanes;
    const auto add = [&](int64_t at, auto depth) {
      for (int r = 0; r < kRowsAlong; ++r) {
        for (int v = 0; v < kCount; ++v) {
          const Lanes added = tree<depth(), Lanes>(rows[r] + at + v * kLanes, kLine);
          lines[r][v] = Reducer::combine(lines[r][v], added);
        }
      }
    };
    for (; begin + 4 * kLine <= end; begin += 4 * kLine)
      add(begin, std::integral_constant<int, 4>{});
    for (; begin < end; begin += kLine) add(begin, std::integral_constant<int, 1>{});
    for (int r = 0; r < kRowsAlong; ++r) {
      using Wide = Vector<Total, kLanes>;
      std::array<Wide, kCount> line;
      for (int v = 0; v < kCount; ++v) line[v] = __builtin_convertvector(lines[r][v], Wide);
      constexpr int kWidth = Isa::kBytes / sizeof(Total);
      using Native = std::array<Vector<Total, kWidth>, kCount * kLanes / kWidth>;
      fold<kChannels, kWidth>(bit_cast<Native>(line), totals[r]);
    }
  }

  // Bytes of one channel may be summed in any order, so none is widened. The sum of the words
  // wraps, but less that of their high bytes it is that of their low ones.
  static void add_bytes(const Input* const* rows, int64_t begin, int64_t end, Total (*totals)[1]) {
    Lanes words[kRowsAlong] = {}, highs[kRowsAlong] = {};
#pragma GCC unroll 4
    for (; begin < end; begin += sizeof(Lanes)) {
      for (int r = 0; r < kRowsAlong; ++r) {
        const Lanes loaded = load_unaligned<Lanes>(rows[r] + begin);
        words[r] += loaded, highs[r] += loaded >> 8;
      }
    }
    for (int r = 0; r < kRowsAlong; ++r) {
      using Wide = Vector<Total, kLanes / 2>;
      const Wide low = bit_cast<Wide>(words[r] - (highs[r] << 8)), high = bit_cast<Wide>(highs[r]);
      const Wide sums = (low & 0xffff) + (low >> 16) + (high & 0xffff) + (high >> 16);
      fold<1, kLanes / 2>(std::array<Wide, 1>{sums}, totals[r]);
    }
  }

  template <int kChannels>
  void along_rows(int64_t begin, int64_t end) const {
    constexpr int kCount = kChannels == 3 ? 3 : 2, kLine = kCount * kLanes;
    constexpr int64_t kRun = Reducer::kRun * kLine;
    const int64_t length = layout_.reduced.size * kChannels, whole = length / kLine * kLine;
    const int64_t apart = (end - begin + kRowsAlong - 1) / kRowsAlong;
    for (int64_t task = begin; task < begin + apart; ++task) {
      const Input* rows[kRowsAlong];
      int64_t outs[kRowsAlong];
      Total totals[kRowsAlong][kChannels];
      for (int r = 0; r < kRowsAlong; ++r) {
        // Where the rows run out, the last is done again.
        const auto [in, out] = layout_.offsets(std::min(task + r * apart, end - 1));
        rows[r] = input_ + in, outs[r] = out;
        std::fill_n(totals[r], kChannels, Reducer::kIdentity);
      }
      for (int64_t i = 0; i < whole; i += kRun) {
        if constexpr (kChannels == 1 && std::is_same_v<Reducer, Sum<uint8_t>>) {
          add_bytes(rows, i, std::min(i + kRun, whole), totals);
        } else {
          along_run<kChannels, kCount>(rows, i, std::min(i + kRun, whole), totals);
        }
      }
      for (int r = 0; r < kRowsAlong; ++r) {
        for (int64_t i = whole; i < length; i += kChannels) {
          for (int c = 0; c < kChannels; ++c) {
            const Total value = Reducer::template load<Partial>(rows[r] + i + c);
            totals[r][c] = Reducer::combine(totals[r][c], value);
          }
        }
        store_(totals[r], kChannels, outs[r]);
      }
    }
  }

  const ReductionLayout& layout_;
  const Input* input_;
  const Store<Reducer>& store_;
};

template <class Reducer>
void run_tasks(const ReductionLayout& layout, const typename Reducer::Input* input,
               const Store<Reducer>& store, int64_t begin, int64_t end) {
  with_vectors([&](auto isa) {
    ReductionLoop<Reducer, decltype(isa)>(layout, input, store).run(begin, end);
  });
}

// Threads that share short rows each read memory in scraps. So the upper and the lower half of the
// rows are reduced apart.
template <class Reducer>
void run_in_halves(const ReductionLayout& layout, const typename Reducer::Input* input,
                   const Store<Reducer>& store, int64_t grain) {
  using Total = typename Reducer::Total;
  const int64_t width = layout.inner.size, tasks = layout.tasks(), upper = layout.reduced.size / 2;
  std::vector<Total> totals(2 * width);
  const auto keep = [](const Total* from, int64_t count, double, void* to, int64_t at, int64_t) {
    std::copy_n(from, count, static_cast<Total*>(to) + at);
  };
  parallel_for(2 * tasks, 2 * grain, [&](int64_t begin, int64_t end) {
    for (int64_t half = begin / tasks; half * tasks < end; ++half) {
      ReductionLayout part = layout;
      part.reduced.size = half ? layout.reduced.size - upper : upper;
      part.inner.out_stride = 1;
      run_tasks<Reducer>(part, input + half * upper * layout.reduced.stride,
                         {keep, &totals[half * width]}, std::max<int64_t>(begin - half * tasks, 0),
                         std::min(end - half * tasks, tasks));
    }
  });
  vectorized([width, both = totals.data()] {
    for (int64_t i = 0; i < width; ++i) both[i] = Reducer::combine(both[i], both[width + i]);
  });
  store(totals.data(), width, 0);
}

template <class Reducer>
void run_reduction(const ReductionLayout& layout, const typename Reducer::Input* input,
                   const Store<Reducer>& store) {
  constexpr int64_t kGrainBytes = 1 << 18, kShortRowBytes = 1 << 16, kManyRows = 256;
  constexpr int64_t kSize = sizeof(*input);
  const int64_t columns = std::min(layout.inner.size, ReductionLayout::kColumnGroup);
  const int64_t grain = kGrainBytes / (layout.reduced.size * columns * kSize) + 1;
  if (layout.outer.empty() && !layout.is_interleaved() && layout.reduced.size >= kManyRows &&
      layout.inner.size * kSize <= kShortRowBytes) {
    return run_in_halves(layout, input, store, grain);
  }
  parallel_for(layout.tasks(), grain,
               [&](int64_t begin, int64_t end) { run_tasks(layout, input, store, begin, end); });
}

}  // namespace ascend::host
