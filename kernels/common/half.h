// float16 and bfloat16 as storage types. Conversions round to nearest even and have no branches
// that would stop a loop from vectorising.
#pragma once

#include <cstdint>
#include <cstring>

namespace ascend {

template <class To, class From>
inline To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

struct Half {
  uint16_t bits;

  Half() = default;

  explicit Half(float value) {
    const uint32_t word = bit_cast<uint32_t>(value);
    const int32_t magnitude = word & 0x7fffffff;
    const int32_t rebiased = magnitude - (112 << 23);
    const int32_t normal = (rebiased + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    // Adding 0.5 lets the FPU round a subnormal's bits into the low end of the mantissa.
    const int32_t subnormal = bit_cast<int32_t>(bit_cast<float>(magnitude) + 0.5f) - (126 << 23);
    const int32_t finite = magnitude < (113 << 23) ? subnormal : normal;
    const int32_t special = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    bits = (magnitude < (143 << 23) ? finite : special) | ((word >> 16) & 0x8000);
  }

  operator float() const {
    const int32_t magnitude = bits & 0x7fff;
    const int32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
    const int32_t subnormal = bit_cast<int32_t>(static_cast<float>(magnitude) * 0x1p-24f);
    const uint32_t sign = static_cast<uint32_t>(bits & 0x8000) << 16;
    return bit_cast<float>((magnitude < 0x400 ? subnormal : normal) | sign);
  }
};

struct BFloat16 {
  uint16_t bits;

  BFloat16() = default;

  explicit BFloat16(float value) {
    const uint32_t word = bit_cast<uint32_t>(value);
    bits = value != value ? 0x7fc0 : (word + 0x7fff + ((word >> 16) & 1)) >> 16;
  }

  operator float() const { return bit_cast<float>(static_cast<uint32_t>(bits) << 16); }
};

}  // namespace ascend
