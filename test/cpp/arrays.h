// What the C++ tests share. tools/checks/check_kernels.py builds and runs them.
#pragma once

#include <sanitizer/asan_interface.h>

#include <array>
#include <random>
#include <vector>

#include "../c/check.h"
#include "common/half.h"

using ascend::BFloat16;
using ascend::Half;
using Random = std::minstd_rand;

template <class T>
constexpr aclDataType kDtype = std::is_same_v<T, uint8_t>    ? ACL_UINT8
                               : std::is_same_v<T, bool>     ? ACL_BOOL
                               : std::is_same_v<T, int64_t>  ? ACL_INT64
                               : std::is_same_v<T, Half>     ? ACL_FLOAT16
                               : std::is_same_v<T, BFloat16> ? ACL_BF16
                                                             : ACL_FLOAT;

// For an operator that aclnn.h leaves out.
#define DECLARE(name, ...)                                                                \
  extern "C" aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t*, aclOpExecutor**); \
  extern "C" aclnnStatus name(void*, uint64_t, aclOpExecutor*, aclrtStream)

using Shape = std::array<int64_t, 3>;
enum Layout { kDense, kTransposed, kGaps };

#define FOR_EACH(shape)                      \
  for (int64_t i = 0; i < (shape)[0]; ++i)   \
    for (int64_t j = 0; j < (shape)[1]; ++j) \
      for (int64_t k = 0; k < (shape)[2]; ++k)

// Device memory is mapped, not allocated, so AddressSanitizer must be told where it ends.
template <class T>
class DeviceMemory {
 public:
  explicit DeviceMemory(size_t count)
      : size_(count * sizeof(T) + 2 * kFence), start_(static_cast<char*>(device_memory(size_))) {
    ASAN_POISON_MEMORY_REGION(start_, kFence);
    ASAN_POISON_MEMORY_REGION(start_ + size_ - kFence, kFence);
  }
  DeviceMemory(const DeviceMemory&) = delete;
  ~DeviceMemory() {
    ASAN_UNPOISON_MEMORY_REGION(start_, size_);
    OK(aclrtFree(start_));
  }

  T* data() const { return reinterpret_cast<T*>(start_ + kFence); }

 private:
  static constexpr size_t kFence = 256;
  size_t size_;
  char* start_;
};

// A tensor of rank 3 that holds whole numbers from `low` to `high`. Axes of size 1 broadcast.
template <class T>
class Array {
 public:
  Array(Shape shape, Layout layout, Random& random, int low = 1, int high = 100)
      : shape_(shape),
        strides_(layout == kDense        ? Shape{shape[1] * shape[2], shape[2], 1}
                 : layout == kTransposed ? Shape{shape[1] * shape[2], 1, shape[1]}
                                         : Shape{shape[1] * 2 * shape[2] + 3, 2 * shape[2], 2}),
        memory_(offset(shape[0] - 1, shape[1] - 1, shape[2] - 1) + 1),
        tensor_(aclCreateTensor(shape.data(), 3, kDtype<T>, strides_.data(), 0, ACL_FORMAT_ND,
                                nullptr, 0, memory_.data())) {
    FOR_EACH(shape) {
      memory_.data()[offset(i, j, k)] = T(static_cast<float>(low + random() % (high - low + 1)));
    }
  }
  ~Array() { OK(aclDestroyTensor(tensor_)); }

  operator aclTensor*() const { return tensor_; }
  // Its last two axes. The caller destroys it.
  aclTensor* new_matrix() const {
    return aclCreateTensor(&shape_[1], 2, kDtype<T>, &strides_[1], 0, ACL_FORMAT_ND, nullptr, 0,
                           memory_.data());
  }
  float operator()(int64_t i, int64_t j, int64_t k) const {
    return memory_
        .data()[offset(shape_[0] > 1 ? i : 0, shape_[1] > 1 ? j : 0, shape_[2] > 1 ? k : 0)];
  }

 private:
  int64_t offset(int64_t i, int64_t j, int64_t k) const {
    return i * strides_[0] + j * strides_[1] + k * strides_[2];
  }

  Shape shape_, strides_;
  DeviceMemory<T> memory_;
  aclTensor* tensor_;
};

void test_call_frame(Random& random);
void test_ciou(Random& random);
void test_elementwise(Random& random);
void test_jpeg(Random& random);
void test_qwen2vl(Random& random);
void test_reductions(Random& random);
void test_observers(Random& random);
void test_row_product(Random& random);
