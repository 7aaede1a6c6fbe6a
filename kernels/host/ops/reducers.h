// What a reduction does with numbers; reduce_loops.h decides the order.
//
// Values are combined as a `Partial`, which is narrow and so fills a vector well, for at most kRun
// steps. Partials are then combined as a `Total`, which neither overflows nor drifts. `load` and
// `combine` take one value or a vector of them.
#pragma once

#include <limits>

#include "host/ops/lanes.h"

namespace ascend::host {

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
