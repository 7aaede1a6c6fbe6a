# Frozen: a version-1 file, and the module that the first release made of it. Users have checked
# such modules in, so neither this file nor ops.py may ever change, and both must go on working.
version: 1
namespace: frozen_v1

operators:
  - func: scale(Tensor x, Tensor? bias=None, *, float by=2.0) -> (Tensor y, Tensor total)
    doc: "`x * by + bias`, and the sum of its last dimension."
    kernel:
      - socs: [Ascend310P]
        prototype: aclop FrozenScale(const aclTensor *x, aclTensor *y, aclTensor *total)
        args: [x, y, total]
      - prototype: >
          aclnnFrozenScale(const aclTensor *x, const aclTensor *bias, double by,
          aclTensor *y, aclTensor *total)
        contiguous: true
    shapes: {x: [..., N], bias: {broadcasts_to: x}, total: {reduce: x, dim: -1}}
    dtypes: {x: [float16, float32], bias: x}
    max_rank: 8
    backward: {call: "frozen_rules:scale_gradients", args: [grad_y, by], gives: [x, bias]}

  - func: negate_all(Tensor[] xs, Tensor[] like, str how="neg") -> Tensor[]
    kernel: aclnnFrozenNegate(const aclTensorList *xs, aclTensorList *out)
    args: [xs, out]
    shapes: {like: xs}
    dtypes: {xs: [float16, float32], like: xs}
    max_rank: 8
    choices: {how: [neg]}

  - func: negate_all.out(Tensor[] xs, *, Tensor(a!)[] out) -> ()
    kernel: aclnnFrozenNegate(const aclTensorList *xs, aclTensorList *out)

  - func: times.out(Tensor a, Tensor b, *, Tensor(a!) out) -> Tensor(a!)
    kernel: aclnnMul(const aclTensor *self, const aclTensor *other, aclTensor *out)
    socs: [Ascend910B, Ascend910_93, Ascend950]
    shapes: {out: {broadcast: [a, b]}}
