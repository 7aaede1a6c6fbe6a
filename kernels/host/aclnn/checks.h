// The argument checks that kernels share, with CANN's status codes.
#pragma once

#include "host/aclnn/descriptors.h"
#include "host/aclnn/embedder.h"

namespace ascend::host {

constexpr int64_t kMaxRank = 8;

template <class... Pointers>
void check_not_null(const Pointers*... pointers) {
  if ((!pointers || ...)) fail(ACLNN_ERR_PARAM_NULLPTR, "a required argument is NULL");
}

inline void check_dtype(const char* name, const aclTensor& tensor, DtypeSet allowed) {
  if (!allowed.contains(tensor.dtype)) {
    fail(ACLNN_ERR_PARAM_INVALID, name, " cannot be ", name_of(tensor.dtype));
  }
}

// These two are for limits that the table has too, and that a kernel can compute beyond. They serve
// C programs. An embedder asks the table, and may let the call go on.
inline void limit_dtype(const char* name, const aclTensor& tensor, DtypeSet allowed) {
  if (!embedder) check_dtype(name, tensor, allowed);
}

inline void limit_rank(const char* name, const aclTensor& tensor, int64_t limit = kMaxRank) {
  if (tensor.rank() > limit && !embedder) {
    fail(ACLNN_ERR_PARAM_INVALID, name, " has rank ", tensor.rank(), "; the limit is ", limit);
  }
}

inline void check_shape(const char* name, const aclTensor& tensor, const Dims& shape) {
  if (tensor.shape != shape) {
    fail(ACLNN_ERR_PARAM_INVALID, name, " has shape ", tensor.shape, ", not ", shape);
  }
}

inline bool is_one(const aclScalar* scalar) {
  return scalar && kReal.contains(scalar->dtype) && scalar->as<double>() == 1;
}

inline bool broadcasts_to(const Dims& from, const Dims& to) {
  const auto fits = [](int64_t size, int64_t wanted) { return size == wanted || size == 1; };
  return from.size() <= to.size() && std::equal(from.rbegin(), from.rend(), to.rbegin(), fits);
}

inline void check_broadcasts_to(const char* name, const aclTensor& tensor, const Dims& shape) {
  if (!broadcasts_to(tensor.shape, shape)) {
    fail(ACLNN_ERR_PARAM_INVALID, name, " of shape ", tensor.shape, " does not broadcast to ",
         shape);
  }
}

}  // namespace ascend::host
