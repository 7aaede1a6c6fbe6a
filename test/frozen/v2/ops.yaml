# Frozen: the keys that need contract 2, and the module that the second release made of them.
# Neither this file nor ops.py may ever change, and both must go on working.
namespace: frozen_v2

operators:
  - func: times(Tensor x, Tensor y) -> Tensor
    kernel: aclnnMul
    variants: [inplace, out]
    cpu_scalars: [y]
    resize_out: true
    shapes: {out: {broadcast: [x, y]}}
    dtypes: {out: {promote: [x, y]}}
    backward:
      - {expr: grad_out * y, gives: x}
      - {expr: "ops.times(grad_out, x)", gives: y}

  - func: turn(Tensor self, int[] shifts, int[] dims) -> Tensor
    kernel: aclnnRoll
    shapes: {out: {meta: "aten::roll"}}

  - func: halve(Tensor x, int dim=-1) -> Tensor
    kernel: aclnnSwiGlu
    shapes: {out: {expr: "with_size(x.shape, dim, x.shape[dim] // 2)"}}

  - func: areas(Tensor[] boxes) -> Tensor[] out
    kernel: aclnnFrozenAreas(const aclTensorList *boxes, aclTensorList *out)
    shapes: {boxes: [N, 4], out: [N]}
    dtypes: {boxes: [float32]}

  - func: negate_all(Tensor[] xs) -> Tensor[] out
    kernel: aclnnForeachNeg
    variants: [inplace, out]

  - func: pair_up(Tensor[] rows, Tensor[] columns) -> Tensor[] out
    kernel: aclnnFrozenPairs(const aclTensorList *rows, const aclTensorList *columns, aclTensorList *out)
    shapes: {rows: [M], columns: [N], out: [M, N]}

  - func: negate(Tensor x) -> Tensor
    compose: torch:neg
    variants: [inplace]
