// What a reduction does with numbers; reduce_loops.h decides the order.
//
// Values are combined as a `Partial`, which is narrow and so fills a vector well, for at most kRun
// steps. Partials are then combined as a `Total`, which neither overflows nor drifts. `load` and
// `combine` take one value or a vector of them.
#pragma once

#include <limits>

#include "common/simd.h"
#include "host/aclnn/dtypes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace ascend::host {

template <class Value>
Value load_unaligned(const void* address) {
  Value value;
  std::memcpy(static_cast<void*>(&value), address, sizeof(value));
  return value;
}

// Reads one narrow value into each lane.
template <class Lanes, class T>
void widen(Lanes& lanes, const T* from) {
  if constexpr (sizeof(lanes[0]) == sizeof(T)) {
    lanes = load_unaligned<Lanes>(from);
  } else {
    for (size_t i = 0; i < sizeof(lanes) / sizeof(lanes[0]); ++i) lanes[i] = from[i];
  }
}

// The compiler does not find these instructions.
#if defined(__x86_64__)
ASCEND_AVX2 inline void widen(Vector<uint16_t, 16>& lanes, const uint8_t* from) {
  lanes = (Vector<uint16_t, 16>)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i*)from));
}
ASCEND_AVX2 inline void widen(Vector<float, 8>& lanes, const Half* from) {
  lanes = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i*)from));
}
ASCEND_AVX2 inline void widen(Vector<float, 8>& lanes, const BFloat16* from) {
  const __m256i bits = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i*)from));
  lanes = _mm256_castsi256_ps(_mm256_slli_epi32(bits, 16));
}
#elif defined(__aarch64__)
inline void widen(Vector<uint16_t, 8>& lanes, const uint8_t* from) {
  lanes = vmovl_u8(vld1_u8(from));
}
inline void widen(Vector<float, 4>& lanes, const Half* from) {
  lanes = vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(&from->bits)));
}
inline void widen(Vector<float, 4>& lanes, const BFloat16* from) {
  lanes = vreinterpretq_f32_u32(vshll_n_u16(vld1_u16(&from->bits), 16));
}
#endif

template <class T>
struct Sum {
  static constexpr bool kIsBytes = std::is_same_v<T, uint8_t>;
  using Input = T;
  using Partial = std::conditional_t<kIsBytes, uint16_t, float>;
  using Total = std::conditional_t<kIsBytes, uint32_t, double>;
  static constexpr int64_t kRun = kIsBytes ? 256 : 64;
  static constexpr Partial kIdentity = 0;

  template <class Lanes>
  static Lanes load(const T* values) {
    Lanes lanes{};
    if constexpr (std::is_same_v<Lanes, Partial>) {
      lanes = *values;
    } else {
      widen(lanes, values);
    }
    return lanes;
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

  template <class Lanes>
  static Lanes load(const T* values) {
    return load_unaligned<Lanes>(values);
  }
  template <class Value>
  static Value combine(Value a, Value b) {
    // A NaN in b is chosen here, and one in a below.
    const Value chosen = (kIsMax ? a > b : a < b) ? a : b;
    if constexpr (!Limits::has_quiet_NaN) {
      return chosen;
    } else if constexpr (std::is_same_v<Value, T>) {
      return a != a ? a : chosen;
    } else {
      // A true lane has every bit set, which is a NaN too, and quicker than a choice.
      return bit_cast<Value>(bit_cast<decltype(a != a)>(chosen) | (a != a));
    }
  }
  static T result(T total) { return total; }
};

// 16-bit floats are compared as integers whose largest is the wanted value, so none is widened.
template <class T, bool kIsMax>
struct Extreme<T, kIsMax, true> : Extreme<int16_t, true> {
  using Input = T;
  static constexpr int16_t kInfinity = std::is_same_v<T, Half> ? 0x7c00 : 0x7f80;
  static constexpr int16_t kReversal = kIsMax ? 0 : -1;

  template <class Lanes>
  static Lanes load(const T* values) {
    const auto bits = load_unaligned<Lanes>(values);
    const Lanes key = ordered(bits) ^ kReversal, highest = Lanes{} + INT16_MAX;
    return (bits & 0x7fff) > kInfinity ? highest : key;
  }
  static T result(int16_t key) { return bit_cast<T>(ordered<int16_t>(key ^ kReversal)); }

  // Its own inverse.
  template <class Bits>
  static Bits ordered(Bits bits) {
    return bits ^ ((bits >> 15) & 0x7fff);
  }
};

}  // namespace ascend::host
