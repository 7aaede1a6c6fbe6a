"""Quantisation after a linear map that spreads a token's outliers over all its features."""

import torch
from torch import Tensor

from ...._cann.dtypes import MX_BLOCK
from ...._cann.operators.quantization.rotated import FlatQuant, RotateQuant
from ...._common.dtypes import E8M0
from ...math.microscaling import block_maxima, spread
from ...math.quantization import store_per_token
from .. import kernel, store
from ._mx_outputs import store_blocks


def _product(left: Tensor, right: Tensor) -> Tensor:
    """The cube unit sums in float32, and hands on its inputs' dtype."""
    return (left.float() @ right.float()).to(left.dtype)


@kernel()
def flat_quant(call: FlatQuant) -> None:
    turned = _product(call.x, call.right) if call.right.numel() else call.x
    values = _product(call.left, turned).float()
    if call.scale_out.dtype == E8M0:
        store_blocks(call, values.flatten(1))
    else:
        store(call.scale_out, store_per_token(call.out, values, dim=(1, 2), share=call.clip_ratio))


@kernel()
def rotate_quant(call: RotateQuant) -> None:
    """Each run of features is turned by `rotation`, or by its own matrix of that."""
    x, rotation, clip_ratio = call.x, call.rotation, call.clip_ratio
    runs = x.reshape(-1, x.shape[-1]).unflatten(1, (-1, rotation.shape[-1])).transpose(0, 1)
    values = _product(runs, rotation).transpose(0, 1).reshape(x.shape).float()
    if clip_ratio is not None:
        ratio = torch.where((clip_ratio > 0) & (clip_ratio < 1), clip_ratio, 1)
        bound = spread(block_maxima(values, -1, MX_BLOCK) * ratio, -1, MX_BLOCK, x.shape[-1])
        values = values.clamp(-bound, bound).to(x.dtype).float()
    if call.scale_out.dtype == E8M0:
        store_blocks(call, values)
    else:
        store(call.scale_out, store_per_token(call.out, values, call.round_mode))
