"""RMS normalisation fused with quantisation."""

import torch
from torch import Tensor

from ...._cann.dtypes import check_dst_type
from ...math.microscaling import store_mx
from ...math.outputs import clear
from ...math.quantization import store_per_token, store_static
from .. import Out, kernel, store
from ..norms.plain import aclnnRmsNormGrad, normalised_dims


def _normalised(x: Tensor, gamma: Tensor, beta: Tensor | None, eps: float) -> tuple[Tensor, Tensor]:
    """In float32, and the inverse of the root mean square. gamma may have a leading 1."""
    if gamma.dim() == 2 and len(gamma) == 1:
        gamma, beta = gamma[0], None if beta is None else beta.flatten()
    x = x.float()
    # Ascend950 refines the root until it is rounded correctly, which torch's in float32 is not.
    rstd = (
        x.square().mean(normalised_dims(x, gamma), keepdim=True).add_(eps).double().rsqrt_().float()
    )
    values = (x * rstd).mul_(gamma)
    return values if beta is None else values.add_(beta), rstd


def _store_sum(out: Tensor, x1: Tensor, x2: Tensor) -> Tensor:
    """What is normalised is the float32 sum, not the rounded one in `out`."""
    if x1.shape != x2.shape:
        raise ValueError(f"x1 has shape {list(x1.shape)}, but x2 {list(x2.shape)}")
    total = x1.float() + x2
    store(out, total)
    return total


def _store_rstd(out: Tensor | None, rstd: Tensor, is_wanted: bool) -> None:
    if not is_wanted:
        clear(out)
    elif out is None:
        raise ValueError("outputRstd is true, but rstdOut is NULL")
    else:
        store(out, rstd)


@kernel()
def aclnnRmsNormQuantV3(
    x: Tensor,
    gamma: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    beta: Tensor | None,
    eps: float,
    divides: bool,
    wants_rstd: bool,
    out: Out,
    rstd_out: Out | None,
) -> None:
    values, rstd = _normalised(x, gamma, beta, eps)
    store_static(out, values, scale, offset, divides=divides)
    _store_rstd(rstd_out, rstd, wants_rstd)


@kernel()
def aclnnRmsNormQuant(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor | None,
    scale: Tensor,
    offset: Tensor | None,
    eps: float,
    out: Out,
) -> None:
    """CANN divides by the scale, although torch_npu's page says that it multiplies."""
    aclnnRmsNormQuantV3(x, gamma, scale, offset, beta, eps, True, False, out, None)


@kernel()
def aclnnAddRmsNormQuantV2(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    scale: Tensor,
    scale2: Tensor | None,
    zero_point: Tensor | None,
    zero_point2: Tensor | None,
    beta: Tensor | None,
    axis: int,
    eps: float,
    divides: bool,
    out: Out,
    out2: Out | None,
    sum_out: Out | None,
    norm_out: Out | None,
) -> None:
    """CANN reserves `axis`: whatever its value, the scales lie along gamma's dimensions."""
    total = _store_sum(torch.empty_like(x1) if sum_out is None else sum_out, x1, x2)
    values, _ = _normalised(total, gamma, None, eps)
    if norm_out is not None:
        store(norm_out, values)
    if beta is not None:
        values += beta
    store_static(out, values, scale, zero_point, divides=divides)
    if scale2 is None or out2 is None:
        clear(out2)
    else:
        store_static(out2, values, scale2, zero_point2, divides=divides)


@kernel()
def aclnnAddRmsNormQuant(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    scale: Tensor,
    scale2: Tensor | None,
    zero_point: Tensor | None,
    zero_point2: Tensor | None,
    axis: int,
    eps: float,
    divides: bool,
    out: Out,
    out2: Out,
    sum_out: Out,
) -> None:
    inputs = x1, x2, gamma, scale, scale2, zero_point, zero_point2
    aclnnAddRmsNormQuantV2(*inputs, None, axis, eps, divides, out, out2, sum_out, None)


@kernel()
def aclnnAddRmsNormDynamicQuantV2(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    smooth: Tensor | None,
    smooth2: Tensor | None,
    beta: Tensor | None,
    eps: float,
    mask: list[bool] | None,
    out: Out,
    out2: Out,
    sum_out: Out,
    scale_out: Out,
    scale_out2: Out,
) -> None:
    values, _ = _normalised(_store_sum(sum_out, x1, x2), gamma, beta, eps)
    mask = mask or [True, smooth is not None and smooth2 is not None]
    branches = (smooth, out, scale_out), (smooth2, out2, scale_out2)
    for is_wanted, (factor, codes, scales) in zip(mask, branches, strict=True):
        if is_wanted:
            scale = store_per_token(codes, values if factor is None else values * factor)
            store(scales, scale.flatten() if scales.dim() == 1 else scale)
        elif factor is None:
            clear(codes, scales)
        else:
            raise ValueError("a smooth scale was given for an output that is not computed")


@kernel()
def aclnnRmsNormDynamicMxQuant(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor | None,
    eps: float,
    algorithm: int,
    round_mode: str | None,
    dst_type: int,
    wants_rstd: bool,
    out: Out,
    scale_out: Out,
    rstd_out: Out | None,
) -> None:
    check_dst_type(dst_type, out)
    values, rstd = _normalised(x, gamma, beta, eps)
    store_mx(out, scale_out, values.to(x.dtype).float(), -1, round_mode, algorithm)
    _store_rstd(rstd_out, rstd, wants_rstd)


@kernel()
def aclnnAddRmsNormDynamicMxQuant(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    beta: Tensor | None,
    eps: float,
    algorithm: int,
    round_mode: str | None,
    dst_type: int,
    wants_rstd: bool,
    out: Out,
    sum_out: Out,
    scale_out: Out,
    rstd_out: Out | None,
) -> None:
    check_dst_type(dst_type, out)
    values, rstd = _normalised(_store_sum(sum_out, x1, x2), gamma, beta, eps)
    store_mx(out, scale_out, values.to(x1.dtype).float(), -1, round_mode, algorithm)
    _store_rstd(rstd_out, rstd, wants_rstd)


@kernel()
def aclnnRmsNormGradQuant(
    grad: Tensor,
    x: Tensor,
    rstd: Tensor,
    gamma: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    quant_mode: str,
    divides: bool,
    out: Out,
    d_gamma_out: Out,
) -> None:
    if quant_mode != "static":
        raise ValueError(f"quantMode is {quant_mode!r}; CANN has only 'static'")
    rstd = rstd.reshape(*x.shape[: x.dim() - gamma.dim()], *[1] * gamma.dim())
    dx, d_gamma = aclnnRmsNormGrad(grad, x, rstd, gamma)
    store_static(out, dx, scale, offset, divides=divides)
    store(d_gamma_out, d_gamma)
