"""Quantises tokens in blocks on their way to the experts. Each function returns the scales."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.dtypes import MX_BLOCK, WIDE_BLOCK, ScaleAlgorithm
from ...math.microscaling import block_maxima, paired, quantized_blocks, shared_exponents, spread
from ...math.quantization import decode, divided, store_codes, store_quantized

# The modes that clamp a block's largest magnitude keep it above this.
LEAST_MAXIMUM = 1e-4
_BFLOAT16_BITS = ~0xFFFF


def _store_divided(out: Tensor, x: Tensor, scales: Tensor, block: int) -> None:
    store_quantized(out, divided(x.float(), spread(scales, 1, block, x.shape[1])))


def store_mx_rows(
    out: Tensor, x: Tensor, algorithm: int = ScaleAlgorithm.FLOOR, least: float = 0
) -> Tensor:
    # The chip compares the magnitudes as bfloat16, which it gets by dropping bits.
    maxima = block_maxima(x.float(), 1, MX_BLOCK)
    if x.dtype == torch.float16:
        maxima = (maxima.view(torch.int32) & _BFLOAT16_BITS).view(torch.float32)
    scales = shared_exponents(maxima.clamp(min=least), out.dtype, algorithm)
    _store_divided(out, x, decode(scales), MX_BLOCK)
    return paired(scales, 1)


def store_wide_blocks(out: Tensor, x: Tensor) -> Tensor:
    codes, scales = quantized_blocks(x.float(), out.dtype, WIDE_BLOCK)
    store_codes(out, codes)
    return scales


def store_paired_wide_blocks(out: Tensor, x: Tensor) -> Tensor:
    scales = store_wide_blocks(out, x)
    return pad(scales, (0, scales.shape[1] % 2))


def store_wide_blocks_by_powers(out: Tensor, x: Tensor, least: float = 0) -> Tensor:
    maxima = block_maxima(x.float(), 1, WIDE_BLOCK).clamp(min=least)
    powers = decode(shared_exponents(maxima, out.dtype, ScaleAlgorithm.CEIL_FLOAT8))
    scales = powers.masked_fill(maxima == 0, 0)
    _store_divided(out, x, scales, WIDE_BLOCK)
    return scales


def empty_of(x: Tensor, dtype: torch.dtype) -> Tensor:
    """Room for x, quantised to a dtype of one byte."""
    return x.new_empty(x.shape, dtype=torch.uint8).view(dtype)
