#include "host/aclnn/descriptors.h"

#include <algorithm>

namespace ascend::host {

std::ostream& operator<<(std::ostream& stream, const Dims& dims) {
  stream << '[';
  for (size_t i = 0; i < dims.size(); ++i) stream << (i ? ", " : "") << dims[i];
  return stream << ']';
}

Dims contiguous_strides(const Dims& shape) {
  Dims strides = shape;
  int64_t step = 1;
  for (size_t dim = shape.size(); dim-- > 0;) {
    strides[dim] = step;
    step *= std::max<int64_t>(shape[dim], 1);
  }
  return strides;
}

namespace {

template <class Array, class Value>
Array* create_array(const Value* values, uint64_t count) {
  auto* array = new Array;
  if (!values) return array;
  array->values.reserve(count);
  for (uint64_t i = 0; i < count; ++i) array->values.emplace_back(values[i]);
  return array;
}

// torch_npu counts a 4-bit tensor's sizes and strides in elements, but its offset in bytes.
void describe_in_bytes(aclTensor& tensor) {
  for (int64_t dim = tensor.rank(); dim-- > 0 && tensor.packed_dim < 0;) {
    if (tensor.strides[dim] == 1 && tensor.shape[dim] % 2 == 0) tensor.packed_dim = dim;
  }
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    const bool splits_a_byte = tensor.shape[dim] > 1 && tensor.strides[dim] % 2;
    if (dim != tensor.packed_dim && splits_a_byte && tensor.numel()) tensor.packed_dim = -1;
  }
  if (tensor.packed_dim < 0) return;
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    (dim == tensor.packed_dim ? tensor.shape : tensor.strides)[dim] /= 2;
  }
  if (const size_t rank = tensor.storage_shape.size()) tensor.storage_shape[rank - 1] /= 2;
}

// Only one-byte elements are tiled in rows of 32. A view of them as a wider dtype, as vllm-ascend
// makes of int4 weights, still comes with the storage shape that counts bytes.
void count_tile_rows_in_elements(aclTensor& tensor) {
  const size_t rank = tensor.storage_shape.size();
  if (rank >= 4 && tensor.storage_shape[rank - 1] == 32) {
    tensor.storage_shape[rank - 1] /= std::max<int64_t>(item_size(tensor.dtype), 1);
  }
}

template <class Descriptor>
aclnnStatus destroy(const Descriptor* descriptor) {
  delete descriptor;
  return ACLNN_SUCCESS;
}

}  // namespace
}  // namespace ascend::host

using namespace ascend::host;

int64_t aclTensor::span() const {
  int64_t elements = 1;
  for (int64_t dim = 0; dim < rank(); ++dim) {
    if (shape[dim] == 0) return 0;
    elements += (shape[dim] - 1) * strides[dim];
  }
  return elements * item_size(dtype);
}

bool aclTensor::overlaps(const aclTensor& other) const {
  return data() < other.data() + other.span() && other.data() < data() + span();
}

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType dtype,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_shape, uint64_t storage_rank, void* storage) {
  if ((rank && !shape) || (storage_rank && !storage_shape)) return nullptr;
  auto* tensor = new aclTensor{Dims(shape, shape + rank), {}, offset, dtype, format, storage};
  tensor->strides = strides ? Dims(strides, strides + rank) : contiguous_strides(tensor->shape);
  tensor->storage_shape = Dims(storage_shape, storage_shape + storage_rank);
  if (kFourBit.contains(dtype)) describe_in_bytes(*tensor);
  if (format == ACL_FORMAT_FRACTAL_NZ) count_tile_rows_in_elements(*tensor);
  return tensor;
}

aclScalar* aclCreateScalar(void* value, aclDataType dtype) {
  if (!value) return nullptr;
  auto* scalar = new aclScalar{dtype, {}};
  std::memcpy(scalar->bytes, value, item_size(dtype));
  return scalar;
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return create_array<aclIntArray>(values, count);
}

aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return create_array<aclFloatArray>(values, count);
}

aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return create_array<aclBoolArray>(values, count);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* values, uint64_t count) {
  return create_array<aclTensorList>(values, count);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* values, uint64_t count) {
  return create_array<aclScalarList>(values, count);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return destroy(list); }
aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return destroy(list); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
  if (!tensor || !shape || !rank)
    return report(__func__, ACLNN_ERR_PARAM_NULLPTR, "an argument is NULL");
  *rank = tensor->rank();
  *shape = new int64_t[*rank];
  std::copy(tensor->shape.begin(), tensor->shape.end(), *shape);
  return ACLNN_SUCCESS;
}
