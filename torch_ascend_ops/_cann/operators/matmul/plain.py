"""Matrix products. CANN limits their ranks and dtypes, which the table has, but few of their sizes."""

from torch import Tensor

from ...checks import Broken, Faults, require
from .. import ON_910B, Call, Int8, Int32, Maybe, Scalar, limit

_ROOT = "hicann/ops-nn: matmul"
_KEEP_PLAIN = "Leave this weight in the format ND"
_TRANSPOSED = f"{_ROOT}/transpose_batch_mat_mul/docs/aclnnTransposeBatchMatMul"


class AddedBatch(Call):
    prototypes = dict.fromkeys(("aclnnAddbmm", "aclnnBaddbmm"), "addend _ _ _ _ out")

    addend: Tensor
    out: Tensor

    @limit(source=f"{_ROOT}/batch_mat_mul_v3/op_host/op_api/aclnn_addbmm.cpp and aclnn_baddbmm.cpp")
    def empty_product(self) -> Faults:
        if self.addend.numel() and not self.out.numel():
            yield Broken(
                f"the input has shape {list(self.addend.shape)} and the product "
                f"{list(self.out.shape)}; if the product is empty, the input must be too",
                "Expand the input to the product's shape",
            )


class Addmv(Call):
    prototypes = {"aclnnAddmv": "addend matrix _ alpha"}

    addend: Tensor
    matrix: Tensor
    alpha: Scalar

    @limit(source=f"{_ROOT}/addmv/op_host/op_api/aclnn_addmv.cpp")
    def repeated_input(self) -> Faults:
        if self.alpha == 0 and self.addend.shape == (1,) and (rows := self.matrix.shape[0]) > 1:
            yield Broken(
                f"the input has 1 element for {rows} rows; with alpha 0, it needs one for each",
                "Expand the input",
            )


class MatmulWeightNz(Call):
    prototypes = {"aclnnMatmulWeightNz": "_ weight"}

    weight: Tensor

    @limit(source=f"{_ROOT}/mat_mul_v3/op_host/op_api/aclnn_matmul.cpp")
    def weight_is_no_vector(self) -> Faults:
        if 1 in (shape := list(self.weight.shape)):
            yield Broken(f"the weight has shape {shape}; neither size may be 1", _KEEP_PLAIN)


class Transposed(Call, of="aclnnTransposeBatchMatMul aclnnTransposeBatchMatMulWeightNz"):
    """[B, M, K] times [B, K, N], each after its permutation, as [M, B, N]."""

    x1: Tensor
    x2: Tensor
    bias: Maybe
    scale: Maybe
    perm_x1: list[int]
    perm_x2: list[int]
    perm_y: list[int]
    cube_math: Int8
    batch_split_factor: Int32

    def check(self) -> None:
        require(self.bias is None, "CANN reserves bias, and does not take one")
        require(sorted(self.perm_x1) == [0, 1, 2], f"perm_x1, {self.perm_x1}, is no permutation")
        require(self.perm_y == [1, 0, 2], f"perm_y is {self.perm_y}; it must be [1, 0, 2]")
        parts, batch = self.batch_split_factor, self.x1.shape[self.perm_x1[0]]
        require(parts > 0 and batch % parts == 0, f"{parts} does not divide the batch of {batch}")

    @limit(source=f"{_TRANSPOSED}.md")
    def permutations_are_offered(self) -> Faults:
        first, second = self.perm_x1, self.perm_x2
        if first not in ([0, 1, 2], [1, 0, 2]) or second not in ([0, 1, 2], [0, 2, 1]):
            yield Broken(f"CANN does not take the permutations {first} and {second}")

    @limit(
        ON_910B, source=f"{_TRANSPOSED}WeightNZ.md", operators=["aclnnTransposeBatchMatMulWeightNz"]
    )
    def weight_fills_its_tiles(self) -> Faults:
        if any(size % 16 for size in self.x2.shape[1:]):
            fault = f"the weight has shape {list(self.x2.shape)}; K and N must be multiples of 16"
            yield Broken(fault, _KEEP_PLAIN)
