"""Limits of the unquantised products whose weight is in the format FRACTAL_NZ."""

from torch import Tensor

from .. import Broken, Chip, rule

_TRANSPOSED = (
    "hicann/ops-nn: matmul/transpose_batch_mat_mul/docs/aclnnTransposeBatchMatMulWeightNZ.md"
)
_KEEP_PLAIN = "Leave this weight in the format ND"


@rule(
    "aclnnMatmulWeightNz", source="hicann/ops-nn: matmul/mat_mul_v3/op_host/op_api/aclnn_matmul.cpp"
)
def weight_is_no_vector(mat2: Tensor) -> Broken | None:
    if 1 in mat2.shape:
        return Broken(
            f"the weight has shape {list(mat2.shape)}; neither size may be 1", _KEEP_PLAIN
        )
    return None


@rule("aclnnTransposeBatchMatMulWeightNz", chips=[Chip.ASCEND910B], source=_TRANSPOSED)
def weight_fills_its_tiles(x2: Tensor) -> Broken | None:
    if any(size % 16 for size in x2.shape[1:]):
        fault = f"the weight has shape {list(x2.shape)}; K and N must be multiples of 16"
        return Broken(fault, _KEEP_PLAIN)
    return None
