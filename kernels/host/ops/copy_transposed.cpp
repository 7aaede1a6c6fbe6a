#include "host/ops/copy_transposed.h"

#include "common/simd.h"

namespace ascend::host {
namespace {

constexpr int64_t kTileSide = 64;
constexpr int64_t kTileElements = kTileSide * kTileSide;
constexpr int64_t kTilesPerThread = 16;
constexpr int64_t kSmallestWorthTiling = 256;

// to[row * to_pitch + column] = from[column * from_pitch + row], in elements.
struct Tile {
  int64_t rows, columns, to_pitch, from_pitch;
};

// With a constant count, the compiler turns these two loops into shuffles.
template <int64_t kRows, class T>
void deinterleave(T* __restrict to, const T* __restrict from, int64_t columns, int64_t pitch) {
  vectorized([=] {
#pragma GCC ivdep
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t row = 0; row < kRows; ++row)
        to[row * pitch + column] = from[column * kRows + row];
    }
  });
}

template <int64_t kColumns, class T>
void interleave(T* __restrict to, const T* __restrict from, int64_t rows, int64_t pitch) {
  vectorized([=] {
#pragma GCC ivdep
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < kColumns; ++column) {
        to[row * kColumns + column] = from[column * pitch + row];
      }
    }
  });
}

// Points, pixels and boxes: [N, K] to [K, N], or back.
template <int64_t K, class T>
bool transpose_narrow(T* to, const T* from, const Tile& tile) {
  if (tile.rows == K && tile.from_pitch == K) {
    deinterleave<K>(to, from, tile.columns, tile.to_pitch);
  } else if (tile.columns == K && tile.to_pitch == K) {
    interleave<K>(to, from, tile.rows, tile.from_pitch);
  } else {
    return false;
  }
  return true;
}

template <class T>
void transpose(T* to, const T* from, const Tile tile) {
  if (transpose_narrow<2>(to, from, tile) || transpose_narrow<3>(to, from, tile) ||
      transpose_narrow<4>(to, from, tile)) {
    return;
  }
  // Staged, since the lines of a tile evict each other where the pitch is a power of two.
  alignas(64) char bytes[kTileElements * sizeof(T)];
  T* staged = reinterpret_cast<T*>(bytes);
  for (int64_t column = 0; column < tile.columns; ++column) {
    std::copy_n(from + column * tile.from_pitch, tile.rows, staged + column * tile.rows);
  }
  for (int64_t row = 0; row < tile.rows; ++row) {
#pragma GCC unroll 8
    for (int64_t column = 0; column < tile.columns; ++column) {
      to[row * tile.to_pitch + column] = staged[column * tile.rows + row];
    }
  }
}

// Transposes in the source's dtype, then converts contiguous rows.
template <class T>
void transpose_and_convert(char* to, int64_t to_size, const T* from, const Tile& tile,
                           RowCopy row_copy) {
  alignas(64) char staged[kTileElements * sizeof(T)];
  transpose(reinterpret_cast<T*>(staged), from,
            {tile.rows, tile.columns, tile.columns, tile.from_pitch});
  const bool is_one_row = tile.to_pitch == tile.columns;
  Row<2> row{tile.columns * (is_one_row ? tile.rows : 1), {to, staged}, {to_size, sizeof(T)}};
  for (int64_t left = is_one_row ? 1 : tile.rows; left > 0; --left) {
    row_copy(row);
    row.start[0] += tile.to_pitch * to_size;
    row.start[1] += tile.columns * sizeof(T);
  }
}

int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Calls body(to, from, tile) on tiles that span the loop's first axis and its axis `across`.
template <class Body>
void for_each_tile(const aclTensor& to, const aclTensor& from, const StridedLoop<2>& loop,
                   size_t across, const Body& body) {
  const auto &columns = loop.axis(0), &rows = loop.axis(across);
  const int64_t height = std::min(rows.size, kTileElements / std::min(columns.size, kTileSide));
  const int64_t width = kTileElements / height;
  const int64_t tiles_wide = ceil_div(columns.size, width),
                tiles_high = ceil_div(rows.size, height);
  const int64_t planes = to.numel() / (rows.size * columns.size);
  const int64_t grain = kTilesPerThread * kTileElements / (height * std::min(width, columns.size));
  const int64_t to_pitch = rows.step[0] / columns.step[0];
  const int64_t from_pitch = columns.step[1] / rows.step[1];
  const std::array<char*, 2> base{to.data(), from.data()};
  parallel_for(planes * tiles_high * tiles_wide, grain, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      std::array<char*, 2> start = base;
      int64_t rest = index;
      const auto advance = [&](const StridedLoop<2>::Axis& axis, int64_t count, int64_t by) {
        const int64_t position = rest % count * by;
        rest /= count;
        for (size_t t = 0; t < 2; ++t) start[t] += position * axis.step[t];
        return std::min(by, axis.size - position);
      };
      Tile tile{0, advance(columns, tiles_wide, width), to_pitch, from_pitch};
      tile.rows = advance(rows, tiles_high, height);
      for (size_t axis = 1; axis < loop.rank(); ++axis) {
        if (axis != across) advance(loop.axis(axis), loop.axis(axis).size, 1);
      }
      body(start[0], start[1], tile);
    }
  });
}

}  // namespace

bool copy_transposed(const aclTensor& to, const aclTensor& from, const StridedLoop<2>& loop,
                     RowCopy row_copy) {
  if (loop.rank() < 2) return false;
  const int64_t to_size = item_size(to.dtype), from_size = item_size(from.dtype);
  if (loop.axis(0).step[0] != to_size || loop.axis(0).step[1] <= from_size) return false;
  size_t across = 1;
  while (across < loop.rank() && loop.axis(across).step[1] != from_size) ++across;
  if (across == loop.rank() || loop.axis(0).size * loop.axis(across).size < kSmallestWorthTiling) {
    return false;
  }
  visit_bits(from.dtype, [&](auto bits) {
    using T = decltype(bits);
    for_each_tile(to, from, loop, across, [&](char* target, char* source, const Tile& tile) {
      if (to.dtype == from.dtype) {
        transpose(reinterpret_cast<T*>(target), reinterpret_cast<T*>(source), tile);
      } else {
        transpose_and_convert(target, to_size, reinterpret_cast<T*>(source), tile, row_copy);
      }
    });
  });
  return true;
}

}  // namespace ascend::host
