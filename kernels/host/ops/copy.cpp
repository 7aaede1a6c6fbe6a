// Copies, casts and fills, which are all a copy from a source that may be broadcast.
#include "host/ops/copy.h"

#include "common/simd.h"
#include "host/aclnn/checks.h"
#include "host/aclnn/executor.h"
#include "host/ops/strided_loop.h"

namespace ascend::host {
namespace {

using RowCopy = void (*)(const Row<2>&);

template <class To, class From>
void copy_row(const Row<2>& row) {
  To* to = row.data<To>(0);
  const From* from = row.data<From>(1);
  const int64_t size = row.size, to_stride = row.stride<To>(0), from_stride = row.stride<From>(1);
  if constexpr (std::is_same_v<To, From>) {
    if (to_stride == 1 && from_stride == 1) return void(std::memmove(to, from, size * sizeof(To)));
    if (to_stride == 1 && from_stride == 0)
      return vectorized([=] { std::fill_n(to, size, To(*from)); });
  } else if constexpr (std::is_same_v<To, float> || std::is_same_v<From, float>) {
    if (to_stride == 1 && from_stride == 1) {
      return vectorized([=] {
        for (int64_t i = 0; i < size; ++i) to[i] = convert<To>(from[i]);
      });
    }
  }
  for (int64_t i = 0; i < size; ++i) to[i * to_stride] = convert<To>(from[i * from_stride]);
}

RowCopy choose_row_copy(aclDataType to, aclDataType from) {
  RowCopy chosen = nullptr;
  if (to == from) {
    visit_bits(to, [&](auto bits) { chosen = copy_row<decltype(bits), decltype(bits)>; });
    return chosen;
  }
  visit_dtype(to, [&](auto target) {
    visit_dtype(from, [&](auto source) { chosen = copy_row<decltype(target), decltype(source)>; });
  });
  return chosen;
}

Work copy_work(const aclTensor* to, const aclTensor* from) {
  choose_row_copy(to->dtype, from->dtype);
  if (!to->overlaps(*from)) return {[=](void*) { copy(*to, *from); }};
  const auto through_workspace = [=](void* workspace) {
    const aclTensor staged = contiguous_tensor(from->shape, from->dtype, workspace);
    copy(staged, *from);
    copy(*to, staged);
  };
  const uint64_t size = from->numel() * item_size(from->dtype);
  return {through_workspace, size, /*repeatable=*/false};
}

Work fill_work(const aclTensor* self, aclScalar value) {
  return {[=](void*) mutable {
    alignas(16) char converted[16];
    const aclTensor element = contiguous_tensor({}, self->dtype, converted);
    copy(element, contiguous_tensor({}, value.dtype, value.bytes));
    copy(*self, element);
  }};
}

}  // namespace

void copy(const aclTensor& to, const aclTensor& from) {
  StridedLoop<2>({&to, &from}).for_each_row(choose_row_copy(to.dtype, from.dtype));
}

}  // namespace ascend::host

using namespace ascend::host;

extern "C" aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src,
                                                        uint64_t* workspace_size,
                                                        aclOpExecutor** executor) {
  return plan("aclnnInplaceCopy", {selfRef, src}, workspace_size, executor, [=] {
    check_not_null(selfRef, src);
    check_max_rank("selfRef", *selfRef);
    check_max_rank("src", *src);
    check_broadcasts_to("src", *src, selfRef->shape);
    return copy_work(selfRef, src);
  });
}
ACLNN_PHASE_TWO(aclnnInplaceCopy)

extern "C" aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype,
                                                 aclTensor* out, uint64_t* workspace_size,
                                                 aclOpExecutor** executor) {
  return plan("aclnnCast", {self, dtype, out}, workspace_size, executor, [=] {
    check_not_null(self, out);
    check_dtype("self", *self, kConvertible);
    check_dtype("out", *out, kConvertible);
    if (out->dtype != dtype) fail(ACLNN_ERR_PARAM_INVALID, "out is not ", name_of(dtype));
    check_max_rank("self", *self);
    check_shape("out", *out, self->shape);
    return copy_work(out, self);
  });
}
ACLNN_PHASE_TWO(aclnnCast)

extern "C" aclnnStatus aclnnInplaceFillScalarGetWorkspaceSize(aclTensor* selfRef,
                                                              const aclScalar* value,
                                                              uint64_t* workspace_size,
                                                              aclOpExecutor** executor) {
  return plan("aclnnInplaceFillScalar", {selfRef, value}, workspace_size, executor, [=] {
    check_not_null(selfRef, value);
    check_dtype("selfRef", *selfRef, kConvertible);
    check_max_rank("selfRef", *selfRef);
    return fill_work(selfRef, *value);
  });
}
ACLNN_PHASE_TWO(aclnnInplaceFillScalar)

extern "C" aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef,
                                                        uint64_t* workspace_size,
                                                        aclOpExecutor** executor) {
  return plan("aclnnInplaceZero", {selfRef}, workspace_size, executor, [=] {
    check_not_null(selfRef);
    check_dtype("selfRef", *selfRef, kReal | kComplex | DtypeSet{ACL_BOOL, ACL_UINT16});
    return fill_work(selfRef, aclScalar{selfRef->dtype, {}});
  });
}
ACLNN_PHASE_TWO(aclnnInplaceZero)
