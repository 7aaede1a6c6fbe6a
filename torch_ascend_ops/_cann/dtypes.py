"""The dtypes of quantised numbers, and how a call names them."""

import enum

import torch
from torch import Tensor

from .._common.dtypes import ACL_DTYPES, FLOAT4_E1M2, FLOAT4_E2M1, INT4, NARROW_ACL_DTYPES
from .._common.tensors import dtype_name

FLOAT8 = (torch.float8_e4m3fn, torch.float8_e5m2)
FLOAT4 = (FLOAT4_E2M1, FLOAT4_E1M2)
# CANN's operators also take 4-bit elements packed into these.
CARRIED = {torch.int32: INT4, torch.int8: INT4, torch.float32: FLOAT4_E2M1}
# What aclnnTransQuantParam makes of a scale and an offset.
PACKED_SCALES = (torch.int64, torch.uint64)
# How many neighbours share a scale in the MX formats, and usually in float8 with float32 scales.
MX_BLOCK, WIDE_BLOCK = 32, 128


class ScaleAlgorithm(enum.IntEnum):
    """How an MX scale is chosen."""

    # The Open Compute Project's: it rounds the scale down, so a block's largest may saturate.
    FLOOR = 0
    # These round it up. CANN has the first for float8, and the second for float4.
    CEIL_FLOAT8 = 1
    CEIL_FLOAT4 = 2


def dtype_of(code: int) -> torch.dtype:
    """From an aclDataType that a prototype passes as an integer."""
    if dtype := ACL_DTYPES.get(code) or NARROW_ACL_DTYPES.get(code):
        return dtype
    raise ValueError(f"{code} is not the code of a dtype")


def check_dst_type(code: int, out: Tensor) -> None:
    dtype = dtype_of(code)
    if dtype not in (out.dtype, CARRIED.get(out.dtype)):
        raise ValueError(
            f"dstType is {dtype_name(dtype)}, but the output is {dtype_name(out.dtype)}"
        )


def element_dtype(out: Tensor, width: int) -> torch.dtype:
    """Of an output whose rows hold `width` elements. Shorter rows of int32 or int8 are packed."""
    is_packed = out.dtype in CARRIED and out.dim() > 0 and out.shape[-1] != width
    return CARRIED[out.dtype] if is_packed else out.dtype


def block_sizes(packed: int) -> tuple[int, int, int]:
    """How many elements along m, n and k share a scale, from groupSize. 0 leaves it to the shapes."""
    return packed >> 32 & 0xFFFF, packed >> 16 & 0xFFFF, packed & 0xFFFF
