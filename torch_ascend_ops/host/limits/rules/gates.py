"""SwiGLU and GeGLU, which take the gate and the value as the halves of one tensor."""

from __future__ import annotations

import math

from torch import Tensor

from .. import Broken, rule
from ._common import ON_310P, untileable

_ROOT = "hicann/ops-nn: activation"
_ALIGNMENT = 64


@rule(
    "aclnnSwiGlu",
    "aclnnSwiGluGrad",
    chips=ON_310P,
    source=f"{_ROOT}/swi_glu/op_host/swi_glu_tiling.cpp",
)
def aligned_halves(x: Tensor, dim: int) -> Broken | None:
    if not x.numel():
        return None
    half = math.prod(x.shape[dim:]) * x.element_size() // 2
    if half % _ALIGNMENT:
        return untileable(
            f"each half has {half} bytes; it must be a multiple of {_ALIGNMENT}",
            "Pad the halves, or use silu and a product",
        )
    return None


@rule("aclnnGeGluV3", chips=ON_310P, source=f"{_ROOT}/ge_glu_v2/op_kernel/ge_glu_v2.cpp")
@rule(
    "aclnnGeGluV3Backward",
    chips=ON_310P,
    source=f"{_ROOT}/ge_glu_grad_v2/op_host/ge_glu_grad_v2_tiling.cpp",
)
def tanh_only(uses_tanh: int) -> Broken | None:
    if not uses_tanh:
        return untileable("approximate is 0; this chip has only GELU's tanh formula", "Pass 1")
    return None
