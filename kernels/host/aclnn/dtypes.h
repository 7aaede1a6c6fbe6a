// CANN's data types as C++ types.
#pragma once

#include <complex>
#include <initializer_list>
#include <type_traits>

#include "ascend_host/aclnn.h"
#include "common/half.h"
#include "host/runtime/error.h"

namespace ascend::host {

// 0 for a type that the host runtime does not know. The item of a 4-bit type is a pair.
int64_t item_size(aclDataType dtype);
const char* name_of(aclDataType dtype);

class DtypeSet {
 public:
  constexpr DtypeSet(std::initializer_list<aclDataType> dtypes) {
    for (const aclDataType dtype : dtypes) bits_ |= uint64_t{1} << dtype;
  }
  constexpr bool contains(aclDataType dtype) const {
    return dtype >= 0 && dtype < 64 && (bits_ >> dtype & 1);
  }
  constexpr DtypeSet operator|(DtypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint64_t bits_ = 0;
};

constexpr DtypeSet kReal{ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,
                         ACL_UINT8, ACL_INT16,   ACL_INT32, ACL_INT64};
constexpr DtypeSet kComplex{ACL_COMPLEX64, ACL_COMPLEX128};
constexpr DtypeSet kWideUnsigned{ACL_UINT16, ACL_UINT32, ACL_UINT64};
constexpr DtypeSet kFourBit{ACL_INT4, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2};
// The types that visit_dtype knows.
constexpr DtypeSet kConvertible = kReal | kComplex | kWideUnsigned | DtypeSet{ACL_BOOL};

// Calls visitor(T{}) with the C++ type of `dtype`.
template <class Visitor>
decltype(auto) visit_dtype(aclDataType dtype, Visitor&& visitor) {
  switch (dtype) {
    // clang-format off
    case ACL_BOOL: return visitor(bool{});
    case ACL_INT8: return visitor(int8_t{});
    case ACL_INT16: return visitor(int16_t{});
    case ACL_INT32: return visitor(int32_t{});
    case ACL_INT64: return visitor(int64_t{});
    case ACL_UINT8: return visitor(uint8_t{});
    case ACL_UINT16: return visitor(uint16_t{});
    case ACL_UINT32: return visitor(uint32_t{});
    case ACL_UINT64: return visitor(uint64_t{});
    case ACL_FLOAT16: return visitor(Half{});
    case ACL_BF16: return visitor(BFloat16{});
    case ACL_FLOAT: return visitor(float{});
    case ACL_DOUBLE: return visitor(double{});
    case ACL_COMPLEX64: return visitor(std::complex<float>{});
    case ACL_COMPLEX128: return visitor(std::complex<double>{});
    // clang-format on
    default:
      fail(ACLNN_ERR_PARAM_INVALID, "the host runtime cannot convert ", name_of(dtype));
  }
}

// Calls visitor(T{}) with a plain type of the size of `dtype`, for kernels that only move bits.
template <class Visitor>
void visit_bits(aclDataType dtype, Visitor&& visitor) {
  switch (item_size(dtype)) {
    // clang-format off
    case 1: return visitor(uint8_t{});
    case 2: return visitor(uint16_t{});
    case 4: return visitor(uint32_t{});
    case 8: return visitor(uint64_t{});
    default: return visitor(std::complex<double>{});
      // clang-format on
  }
}

template <class T>
constexpr bool is_complex =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;
template <class T>
constexpr bool is_16_bit_float = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

// Converts as torch does on the CPU; CANN's documents leave out-of-range values open.
template <class To, class From>
inline To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_16_bit_float<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != From{};
  } else if constexpr (is_complex<From> && is_complex<To>) {
    return To(value);
  } else if constexpr (is_complex<From>) {
    return convert<To>(value.real());
  } else if constexpr (is_complex<To>) {
    return To(static_cast<typename To::value_type>(value));
  } else if constexpr (is_16_bit_float<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_floating_point_v<From> && std::is_same_v<To, uint8_t>) {
    return static_cast<To>(static_cast<int64_t>(value));
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace ascend::host
