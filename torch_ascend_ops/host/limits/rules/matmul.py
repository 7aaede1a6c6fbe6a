"""Matrix products. CANN limits their ranks and dtypes, which the table has, but not their sizes."""

from __future__ import annotations

from torch import Tensor

from ...._cann.types import Scalar
from .. import Broken, rule

_ROOT = "hicann/ops-nn: matmul"


@rule(
    "aclnnAddbmm",
    "aclnnBaddbmm",
    source=f"{_ROOT}/batch_mat_mul_v3/op_host/op_api/aclnn_addbmm.cpp and aclnn_baddbmm.cpp",
)
def empty_product(self: Tensor, out: Tensor) -> Broken | None:
    if self.numel() and not out.numel():
        return Broken(
            f"the input has shape {list(self.shape)} and the product {list(out.shape)}; "
            "if the product is empty, the input must be too",
            "Expand the input to the product's shape",
        )
    return None


@rule("aclnnAddmv", source=f"{_ROOT}/addmv/op_host/op_api/aclnn_addmv.cpp")
def repeated_input(self: Tensor, mat: Tensor, alpha: Scalar) -> Broken | None:
    if alpha == 0 and self.shape == (1,) and len(mat) > 1:
        return Broken(
            f"the input has 1 element for {len(mat)} rows; with alpha 0, it needs one for each",
            "Expand the input",
        )
    return None
