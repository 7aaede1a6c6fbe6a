"""The MX formats: each block of neighbours along one dimension shares a power of two, in E8M0.

CANN stores the scales of two neighbouring blocks side by side: for `x[m, k]` in blocks along k they
have the shape `[m, ceil(k / 64), 2]`, and along m `[ceil(m / 64), k, 2]`.
"""

import math

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..._cann.dtypes import MX_BLOCK, ScaleAlgorithm
from ..._common.dtypes import E8M0
from .quantization import decode, divided, encode, largest_magnitude, max_abs_scale, value_range

_MANTISSA_BITS = 23
_NAN_CODE = 255


def block_maxima(x: Tensor, dim: int, block: int) -> Tensor:
    """The largest magnitude in each block along `dim`. The last block may be short."""
    x = x.movedim(dim, -1)
    count = -(-x.shape[-1] // block)
    blocks = pad(x, (0, count * block - x.shape[-1])).unflatten(-1, (count, block))
    return largest_magnitude(blocks).squeeze(-1).movedim(-1, dim)


def spread(scale: Tensor, dim: int, block: int, size: int) -> Tensor:
    """A block's scale for each of the `size` elements along `dim`."""
    if scale.shape[dim] != (count := -(-size // block)):
        raise ValueError(
            f"{size} elements in blocks of {block} need {count} scales, not {scale.shape[dim]}"
        )
    return scale.repeat_interleave(block, dim).narrow(dim, 0, size)


def quantized_blocks(x: Tensor, dtype: torch.dtype, block: int) -> tuple[Tensor, Tensor]:
    """Like `quantized`, with a float32 scale for each block along the last dimension."""
    scales = max_abs_scale(block_maxima(x, -1, block), dtype)
    return encode(divided(x, spread(scales, -1, block, x.shape[-1])), dtype), scales


def through_blocks(x: Tensor, dtype: torch.dtype, block: int) -> Tensor:
    """What is left of float32 `x` after `quantized_blocks`."""
    codes, scales = quantized_blocks(x, dtype, block)
    return decode(codes) * spread(scales, -1, block, x.shape[-1])


def shared_exponents(
    maxima: Tensor, dtype: torch.dtype, algorithm: int, limit: float = 0
) -> Tensor:
    """E8M0 scales for blocks with these maxima. `limit` replaces the dtype's largest value."""
    if ScaleAlgorithm(algorithm) is ScaleAlgorithm.FLOOR:
        largest = value_range(dtype)[1]
        codes = (maxima.view(torch.int32) >> _MANTISSA_BITS) - int(math.log2(largest))
    else:
        ratio = max_abs_scale(maxima, dtype, limit)
        codes = (ratio.view(torch.int32) + (1 << _MANTISSA_BITS) - 1) >> _MANTISSA_BITS
        codes = codes.masked_fill(ratio <= 2.0**-127, 0)
    codes = codes.clamp(0, _NAN_CODE - 1).masked_fill(~maxima.isfinite(), _NAN_CODE)
    return codes.to(torch.uint8).view(E8M0)


def paired(scales: Tensor, dim: int) -> Tensor:
    """E8M0 scales in CANN's layout. An odd one out is paired with code 0."""
    dim %= scales.dim()
    codes = scales.view(torch.uint8).movedim(dim, -1)
    count = (codes.shape[-1] + 1) // 2
    pairs = pad(codes, (0, codes.shape[-1] % 2)).unflatten(-1, (count, 2))
    return pairs.movedim(-2, dim).view(E8M0)


def mx_scales(pairs: Tensor, dim: int, size: int, block: int = MX_BLOCK) -> Tensor:
    """A float32 for each of the `size` elements along `dim` of the data, from CANN's layout."""
    if pairs.dim() < 2 or pairs.shape[-1] != 2:
        raise ValueError(f"MX scales have a last dimension of 2, not the shape {list(pairs.shape)}")
    dim %= pairs.dim() - 1
    scales = decode(pairs).movedim(-1, dim + 1).flatten(dim, dim + 1)
    return spread(scales, dim, block, size + -size % (2 * block)).narrow(dim, 0, size)
