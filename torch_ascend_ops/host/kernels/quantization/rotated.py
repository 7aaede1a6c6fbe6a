"""Quantisation after a linear map that spreads a token's outliers over all its features."""

import torch
from torch import Tensor

from ...._common.dtypes import E8M0, INT4
from ...math.microscaling import MX_BLOCK, ScaleAlgorithm, block_maxima, spread, store_mx
from ...math.quantization import (
    divided,
    largest_magnitude,
    store_per_token,
    store_quantized,
    value_range,
)
from .. import Out, kernel, store


def _product(left: Tensor, right: Tensor) -> Tensor:
    """The cube unit sums in float32, and hands on its inputs' dtype."""
    return (left.float() @ right.float()).to(left.dtype)


@kernel()
def aclnnFlatQuantV2(
    x: Tensor,
    left: Tensor,
    right: Tensor,
    clip_ratio: float,
    limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    if not 0 < clip_ratio <= 1:
        raise ValueError(f"clipRatio is {clip_ratio}; it must be above 0 and at most 1")
    values = _product(left, _product(x, right) if right.numel() else x).float()
    if scale_out.dtype == E8M0:
        algorithm = ScaleAlgorithm.CEIL_FLOAT4 if limit else ScaleAlgorithm.FLOOR
        store_mx(out, scale_out, values.flatten(1), algorithm=algorithm, limit=limit)
        return
    scale = largest_magnitude(values, (1, 2)) * clip_ratio / value_range(INT4)[1]
    store_quantized(out, divided(values, scale))
    store(scale_out, scale.flatten())


@kernel()
def aclnnFlatQuant(
    x: Tensor, left: Tensor, right: Tensor, clip_ratio: float, out: Out, scale_out: Out
) -> None:
    aclnnFlatQuantV2(x, left, right, clip_ratio, 0, out, scale_out)


@kernel()
def aclnnRotateQuant(
    x: Tensor,
    rotation: Tensor,
    clip_ratio: Tensor | None,
    axis: int,
    round_mode: str | None,
    algorithm: int,
    limit: float,
    transposes: bool,
    out: Out,
    scale_out: Out,
) -> None:
    """Each run of features is turned by `rotation`, or by its own matrix of that."""
    if transposes or axis not in (-1, x.dim() - 1):
        raise ValueError("CANN quantises along the last axis only, and does not transpose")
    runs = x.reshape(-1, x.shape[-1]).unflatten(1, (-1, rotation.shape[-1])).transpose(0, 1)
    values = _product(runs, rotation).transpose(0, 1).reshape(x.shape).float()
    if clip_ratio is not None:
        ratio = torch.where((clip_ratio > 0) & (clip_ratio < 1), clip_ratio, 1)
        bound = spread(block_maxima(values, -1, MX_BLOCK) * ratio, -1, MX_BLOCK, x.shape[-1])
        values = values.clamp(-bound, bound).to(x.dtype).float()
    if scale_out.dtype == E8M0:
        store_mx(out, scale_out, values, -1, round_mode, algorithm, limit=limit)
    else:
        store(scale_out, store_per_token(out, values, round_mode))
