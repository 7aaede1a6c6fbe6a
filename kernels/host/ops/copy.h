#pragma once

#include "host/aclnn/descriptors.h"

namespace ascend::host {

// Broadcasts and converts `from` into `to`. They must not partly overlap.
void copy(const aclTensor& to, const aclTensor& from);

// A contiguous tensor on `storage`.
inline aclTensor contiguous_tensor(const Dims& shape, aclDataType dtype, void* storage) {
  return {shape, contiguous_strides(shape), 0, dtype, ACL_FORMAT_ND, storage};
}

}  // namespace ascend::host
