// What a reduction does with numbers; reduce_loops.h decides the order.
//
// Values are combined as a `Partial`, which is narrow and so vectorises well, for at most kRun
// steps. Partials are then combined as a `Total`, which neither overflows nor drifts.
#pragma once

#include <algorithm>
#include <limits>

#include "common/simd.h"
#include "host/aclnn/dtypes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace ascend::host {

#if defined(__x86_64__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif

template <class T>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kVectorBytes)));
};
template <class T>
using Vector = typename VectorOf<T>::Type;

template <class T>
struct Sum {
  static constexpr bool kIsBytes = std::is_same_v<T, uint8_t>;
  using Input = T;
  using Partial = std::conditional_t<kIsBytes, uint16_t, float>;
  using Total = std::conditional_t<kIsBytes, uint32_t, double>;
  static constexpr int64_t kRun = kIsBytes ? 256 : 64;
  static constexpr Partial kIdentity = 0;

  static Partial load(T value) {
#if defined(__aarch64__)
    if constexpr (std::is_same_v<T, Half>) return bit_cast<__fp16>(value.bits);
#endif
    return value;
  }
  template <class Value>
  static Value combine(Value a, Value b) {
    return a + b;
  }
  static Total result(Total total) { return total; }
};

// The most bytes whose sum fits its Total.
constexpr int64_t kMaxByteCount = int64_t{1} << 24;

// The largest value or the smallest. As in torch, a NaN wins.
template <class T, bool kIsMax, bool = is_16_bit_float<T>>
struct Extreme {
  using Limits = std::numeric_limits<T>;
  using Input = T;
  using Partial = T;
  using Total = T;
  static constexpr int64_t kRun = int64_t{1} << 30;
  static constexpr T kIdentity = Limits::has_infinity
                                     ? (kIsMax ? -Limits::infinity() : Limits::infinity())
                                     : (kIsMax ? Limits::min() : Limits::max());

  static T load(T value) { return value; }
  static Vector<T> load(Vector<T> values) { return values; }
  template <class Value>
  static Value combine(Value a, Value b) {
    // A NaN in b is chosen here, and one in a below.
    const Value chosen = (kIsMax ? a > b : a < b) ? a : b;
    if constexpr (Limits::has_quiet_NaN) return a != a ? a : chosen;
    return chosen;
  }
  static T result(T total) { return total; }
};

// 16-bit floats are compared as integers whose largest is the wanted value, so none is widened.
template <class T, bool kIsMax>
struct Extreme<T, kIsMax, true> : Extreme<int16_t, true> {
  using Input = T;
  static constexpr int16_t kInfinity = std::is_same_v<T, Half> ? 0x7c00 : 0x7f80;
  static constexpr int16_t kReversal = kIsMax ? 0 : -1;

  static int16_t load(T value) { return load<int16_t>(value.bits); }
  template <class Bits>
  static Bits load(Bits bits) {
    const Bits key = ordered(bits) ^ kReversal, highest = Bits{} + INT16_MAX;
    return (bits & 0x7fff) > kInfinity ? highest : key;
  }
  static T result(int16_t key) { return bit_cast<T>(ordered<int16_t>(key ^ kReversal)); }

  // Its own inverse.
  template <class Bits>
  static Bits ordered(Bits bits) {
    return bits ^ ((bits >> 15) & 0x7fff);
  }
};

// Combines kRows rows into `partials`, as a tree, which keeps sums accurate and the CPU busy.
template <class Reducer, int kRows>
struct RowCombiner {
  using Input = typename Reducer::Input;
  using Partial = typename Reducer::Partial;

  // `Stored` is an Input, or a vector of as many bytes as several.
  template <class Stored>
  static auto tree(const Input* column, int64_t stride) {
    if constexpr (kRows == 1) {
      Stored stored;
      std::memcpy(static_cast<void*>(&stored), column, sizeof(stored));
      return Reducer::load(stored);
    } else {
      using Halves = RowCombiner<Reducer, kRows / 2>;
      return Reducer::combine(Halves::template tree<Stored>(column, stride),
                              Halves::template tree<Stored>(column + kRows / 2 * stride, stride));
    }
  }

  // The compiler does not reliably vectorise a comparison that keeps NaN.
  static int64_t add_vectors(Partial* partials, const Input* rows, int64_t stride, int64_t width) {
    constexpr int64_t kLanes = sizeof(Vector<Partial>) / sizeof(Partial);
    for (int64_t i = 0; i + kLanes <= width; i += kLanes) {
      Vector<Partial> values;
      std::memcpy(&values, partials + i, sizeof(values));
      values = Reducer::combine(values, tree<Vector<Partial>>(rows + i, stride));
      std::memcpy(partials + i, &values, sizeof(values));
    }
    return width / kLanes * kLanes;
  }

#if defined(__x86_64__)
  // The compiler does not find the instruction that widens float16.
  ASCEND_AVX2 static int64_t add_halves(float* partials, const Half* rows, int64_t stride,
                                        int64_t width) {
    for (int64_t i = 0; i + 8 <= width; i += 8) {
      __m256 values[kRows];
      for (int r = 0; r < kRows; ++r) {
        const auto* halves = reinterpret_cast<const __m128i*>(rows + r * stride + i);
        values[r] = _mm256_cvtph_ps(_mm_loadu_si128(halves));
      }
#pragma GCC unroll 4
      for (int half = kRows / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
        for (int r = 0; r < half; ++r) values[r] += values[r + half];
      }
      _mm256_storeu_ps(partials + i, _mm256_loadu_ps(partials + i) + values[0]);
    }
    return width / 8 * 8;
  }
#endif

  static void add(Partial* __restrict partials, const Input* __restrict rows, int64_t stride,
                  int64_t width) {
    int64_t done = 0;
    if constexpr (!std::is_same_v<Reducer, Sum<Input>>) {
      done = add_vectors(partials, rows, stride, width);
    }
#if defined(__x86_64__)
    if constexpr (std::is_same_v<Reducer, Sum<Half>>) {
      if (has_avx2()) done = add_halves(partials, rows, stride, width);
    }
#endif
#pragma GCC ivdep
#pragma GCC unroll 1
    for (int64_t i = done; i < width; ++i) {
      partials[i] = Reducer::combine(partials[i], tree<Input>(rows + i, stride));
    }
  }
};

}  // namespace ascend::host
