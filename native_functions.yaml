# The operators that this package registers. docs/operator-yaml.md describes the keys.
# After a change, run `make generate`.
version: 1
namespace: torch_ascend_ops

operators:
  - func: aten::masked_fill_.Scalar(Tensor(a!) self, Tensor mask, Scalar value) -> Tensor(a!)
    doc: As on the CPU, for every dtype, rank and layout.
    kernel: aclnnInplaceMaskedFillScalar(aclTensor *selfRef, const aclTensor *mask, const aclScalar *value)
    shapes:
      mask: {broadcasts_to: self}
    dtypes:
      self: &fillable [bool, int8, int32, int64, float16, bfloat16, float32]
      mask: bool
    max_rank: 8
    accepts: torch_ascend_ops._ops.masked_fill:takes_scalar
    compose: torch_ascend_ops._ops.masked_fill:fill

  - func: aten::masked_fill_.Tensor(Tensor(a!) self, Tensor mask, Tensor value) -> Tensor(a!)
    doc: >
      As on the CPU. A value that is on the CPU, or that might overflow the dtype of `self`, is
      read first, which waits for the device.
    kernel: aclnnInplaceMaskedFillTensor(aclTensor *selfRef, const aclTensor *mask, const aclTensor *value)
    socs: [Ascend910A, Ascend910B, Ascend910_93, Ascend950]
    shapes:
      mask: {broadcasts_to: self}
      value: []
    dtypes: {self: *fillable, mask: bool, value: *fillable}
    max_rank: 8
    check: torch_ascend_ops._ops.masked_fill:check_value
    accepts: torch_ascend_ops._ops.masked_fill:takes_tensor
    compose: torch_ascend_ops._ops.masked_fill:fill

  - func: aten::masked_fill.Scalar(Tensor self, Tensor mask, Scalar value) -> Tensor
    doc: A copy, then `masked_fill_`.
    shapes:
      out: {broadcast: [self, mask]}
    compose: torch_ascend_ops._ops.masked_fill:filled_copy

  - func: aten::masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor
    doc: A copy, then `masked_fill_`.
    shapes:
      value: []
      out: {broadcast: [self, mask]}
    check: torch_ascend_ops._ops.masked_fill:check_value
    compose: torch_ascend_ops._ops.masked_fill:filled_copy
