"""The product of two quantised matrices, with scales for tensors, tokens, channels or blocks."""

import torch
from torch import Tensor

from ..._cann.dtypes import MX_BLOCK, PACKED_SCALES, block_sizes
from ..._common.dtypes import E8M0, INT4
from ..._common.torch_internals import has_quick_int8_product
from .microscaling import mx_scales, spread
from .quantization import along, decode, decode_scale, dequantized, unpack, widened

# float32 holds every sum of this many products of int8.
_EXACT_DEPTH = 1024


def unpacked_weight(weight: Tensor, depth: int) -> Tensor:
    """`weight[..., depth, n]`, whose 4-bit elements int32 or float32 may carry along either."""
    if weight.dtype in (torch.int32, torch.float32):
        weight = unpack(weight, -1 if weight.shape[-2] == depth else -2)
    if weight.shape[-2] != depth:
        raise ValueError(f"the input has {depth} columns, but the weight {weight.shape[-2]} rows")
    return weight


def exact_product(x1: Tensor, x2: Tensor) -> Tensor:
    """In int32 for integers, as on the cube unit, and otherwise in float32."""
    if not {x1.dtype, x2.dtype} <= {torch.int8, INT4}:
        return decode(x1) @ decode(x2)
    x1, x2 = widened(x1), widened(x2)
    if x2.dim() == 2 and min(x2.shape) > 1 and x1.numel() and has_quick_int8_product():
        weight = x2 if x2.mT.is_contiguous() else x2.contiguous()
        # The strides of a single row can be anything, so this gives it the usual ones.
        rows = x1.contiguous().view(-1).view(-1, x1.shape[-1])
        return torch._int_mm(rows, weight).view(*x1.shape[:-1], -1)
    # Otherwise an integer product is many times slower than a floating one.
    parts = zip(x1.split(_EXACT_DEPTH, -1), x2.split(_EXACT_DEPTH, -2), strict=True)
    first, *others = ((left.float() @ right.float()).int() for left, right in parts)
    return sum(others, first)


def scales_for(x: Tensor, scale: Tensor, blocks: tuple[int, int], depth_dim: int) -> Tensor:
    """What each element of the matrix `x` is multiplied by. `depth_dim` is its dimension k."""
    if scale.dtype == E8M0 and scale.dim() > 2:
        return mx_scales(scale, depth_dim, x.shape[depth_dim], blocks[depth_dim] or MX_BLOCK)
    values = decode_scale(scale)
    if values.dim() == 1:
        return along(values, x, -1 if depth_dim == -2 else -2)
    for dim in (-2, -1):
        size, count = x.shape[dim], values.shape[dim]
        if not blocks[dim] and size % count:
            raise ValueError(f"{count} scales do not divide {size} elements; state the group size")
        if count > 1:
            values = spread(values, dim, blocks[dim] or size // count, size)
    return values


def _is_per_channel(scale: Tensor, width: int) -> bool:
    return scale.dtype != E8M0 and scale.shape[-1] == scale.numel() and scale.numel() in (1, width)


def _for_tokens(scale: Tensor, sums: Tensor) -> Tensor:
    if scale.numel() in (1, sums.shape[-2]):
        return decode_scale(scale).reshape(-1, 1)
    return decode_scale(scale).reshape(*sums.shape[:-1], 1)


def quantized_product(
    x1: Tensor,
    x2: Tensor,
    x1_scale: Tensor | None,
    x2_scale: Tensor,
    bias: Tensor | None = None,
    group_size: int = 0,
) -> Tensor:
    """`x1[..., m, k] @ x2[..., k, n]` in float32. Both are unpacked already."""
    if _is_per_channel(x2_scale, x2.shape[-1]) and (x1_scale is None or x1_scale.dim() == 1):
        sums = exact_product(x1, x2)
        if bias is not None and x2_scale.dtype in PACKED_SCALES:
            # The cube unit applies such a scale itself, after a bias of any dtype.
            sums, bias = sums + bias, None
        token_scale = None if x1_scale is None else _for_tokens(x1_scale, sums)
        return dequantized(sums, decode_scale(x2_scale), token_scale, bias)
    rows, columns, depth = block_sizes(group_size)
    left = decode(x1)
    if x1_scale is not None:
        left = left * scales_for(x1, x1_scale, (rows, depth), -1)
    values = left @ (decode(x2) * scales_for(x2, x2_scale, (depth, columns), -2))
    if bias is not None and not bias.is_floating_point():
        raise ValueError("an integer bias needs one scale for each token and each channel")
    return values if bias is None else values + bias
