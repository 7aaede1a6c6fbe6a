"""Quantisation after a linear map that spreads a token's outliers over all its features."""

import torch
from torch import Tensor

from ...._cann.dtypes import MX_BLOCK, ScaleAlgorithm
from ...._cann.operators.quantization.rotated import FlatQuant
from ...._common.dtypes import E8M0, INT4
from ...math.microscaling import block_maxima, spread, store_mx
from ...math.quantization import (
    divided,
    largest_magnitude,
    max_abs_scale,
    store_per_token,
    store_quantized,
)
from .. import Out, kernel, store


def _product(left: Tensor, right: Tensor) -> Tensor:
    """The cube unit sums in float32, and hands on its inputs' dtype."""
    return (left.float() @ right.float()).to(left.dtype)


@kernel()
def flat_quant(call: FlatQuant) -> None:
    x, limit = call.x, call.dtype_limit
    values = _product(call.left, _product(x, call.right) if call.right.numel() else x).float()
    if call.scale_out.dtype == E8M0:
        algorithm = ScaleAlgorithm.CEIL_FLOAT4 if limit else ScaleAlgorithm.FLOOR
        store_mx(call.out, call.scale_out, values.flatten(1), algorithm=algorithm, limit=limit)
        return
    scale = max_abs_scale(largest_magnitude(values, (1, 2)) * call.clip_ratio, INT4)
    store_quantized(call.out, divided(values, scale))
    store(call.scale_out, scale.flatten())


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
