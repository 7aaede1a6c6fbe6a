// What follows from a tensor's shape and strides, for any type that has them as arrays.
#pragma once

#include <cstdint>

namespace ascend {

inline int64_t count_elements(int64_t rank, const int64_t* shape) {
  int64_t count = 1;
  for (int64_t dim = 0; dim < rank; ++dim) count *= shape[dim];
  return count;
}

inline bool is_row_major(int64_t rank, const int64_t* shape, const int64_t* strides) {
  int64_t step = 1;
  for (int64_t dim = rank; dim-- > 0;) {
    if (shape[dim] != 1 && strides[dim] != step) return count_elements(rank, shape) == 0;
    step *= shape[dim];
  }
  return true;
}

}  // namespace ascend
