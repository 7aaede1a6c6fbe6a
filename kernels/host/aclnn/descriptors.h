// What lies behind aclnn's opaque argument types.
#pragma once

#include <cstring>
#include <memory>
#include <ostream>
#include <vector>

#include "common/layout.h"
#include "common/small_vector.h"
#include "host/aclnn/dtypes.h"

namespace ascend::host {

struct Dims : SmallVector<int64_t, 8> {
  using SmallVector::SmallVector;
};

std::ostream& operator<<(std::ostream& stream, const Dims& dims);
Dims contiguous_strides(const Dims& shape);

// Reads one value of type `dtype` as a T.
template <class T>
T load_as(const void* address, aclDataType dtype) {
  return visit_dtype(dtype, [&](auto value) {
    std::memcpy(static_cast<void*>(&value), address, sizeof(value));
    return convert<T>(value);
  });
}

}  // namespace ascend::host

struct aclTensor {
  ascend::host::Dims shape;
  ascend::host::Dims strides;  // In elements, as is the offset.
  int64_t offset;
  aclDataType dtype;
  aclFormat format;
  void* storage;
  // How the whole storage is laid out. In a private format these differ from the view's.
  ascend::host::Dims storage_shape = {};
  aclFormat storage_format = format;
  // Only an aclop input can be.
  bool is_on_host = false;
  // A 4-bit tensor is described in bytes, so that code which moves or watches memory need not know.
  // Each byte holds two neighbours along this dimension, the first in its low bits. Otherwise -1.
  int8_t packed_dim = -1;

  int64_t rank() const { return shape.size(); }
  int64_t numel() const { return ascend::count_elements(rank(), shape.data()); }
  // The bytes from the first element to the end of the last.
  int64_t span() const;
  bool is_contiguous() const { return ascend::is_row_major(rank(), shape.data(), strides.data()); }
  bool overlaps(const aclTensor& other) const;

  template <class T = char>
  T* data() const {
    return reinterpret_cast<T*>(static_cast<char*>(storage) +
                                offset * ascend::host::item_size(dtype));
  }
};

struct aclScalar {
  aclDataType dtype;
  alignas(16) char bytes[16];

  template <class T>
  T as() const {
    return ascend::host::load_as<T>(bytes, dtype);
  }
};

struct aclIntArray {
  std::vector<int64_t> values;
};

struct aclFloatArray {
  std::vector<float> values;
};

struct aclBoolArray {
  std::vector<bool> values;
};

struct aclTensorList {
  aclTensorList() = default;
  aclTensorList(const aclTensorList&) = delete;

  std::vector<std::unique_ptr<const aclTensor>> values;
};

struct aclScalarList {
  aclScalarList() = default;
  aclScalarList(const aclScalarList&) = delete;

  std::vector<std::unique_ptr<const aclScalar>> values;
};
