"""Vision SDK's Reduce: CANN's reductions in a wide dtype, then one rounding."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from .._replay.eager import replayed

OPS = ("sum", "mean", "max", "min")
DIMS = ("height", "width")

_ops = torch.ops.torch_ascend_ops
_FLOATS = (torch.float16, torch.float32, torch.float64)
# For each dtype of an image, those that its result may have.
_RESULT_DTYPES = {
    torch.uint8: (torch.uint8, torch.int32, torch.int64, *_FLOATS),
    torch.float16: _FLOATS,
    torch.float32: _FLOATS,
}
# Up to this many bytes, a float32 mean lies on the same side of every tie as the exact one.
_MAX_FLOAT32_COUNT = 2**16 - 1


def axis_of(shape: Sequence[int], dim: str) -> int:
    """Raises for a shape that is not an image's."""
    rank = len(shape)
    if rank != 2 and not (rank in (3, 4) and 1 <= shape[-1] <= 4):
        raise ValueError(
            f"the shape {list(shape)} is not [H, W], [H, W, C] or [N, H, W, C] with 1 to 4 channels"
        )
    if dim not in DIMS:
        raise ValueError(f'dim must be "height" or "width", not {dim!r}')
    return (rank == 4) + (dim == "width")


def _result_dtype(image: Tensor, dtype: torch.dtype | None) -> torch.dtype:
    allowed = _RESULT_DTYPES.get(image.dtype)
    if allowed is None:
        raise TypeError(f"reduce takes uint8, float16 or float32, not {image.dtype}")
    if dtype is not None and dtype not in allowed:
        raise TypeError(f"for an image of {image.dtype}, dtype is one of {allowed}, not {dtype!r}")
    return dtype or image.dtype


def _sum(image: Tensor, axis: int, dtype: torch.dtype) -> Tensor:
    wide_sum = _ops._reduce_sum.default
    if dtype.is_floating_point:
        return wide_sum(image, [axis], torch.float32 if dtype is torch.float16 else dtype)
    most = 255 * image.shape[axis]
    total = wide_sum(
        image, [axis], torch.int64 if dtype is torch.int64 or most >= 2**31 else torch.int32
    )
    limit = torch.iinfo(dtype).max
    if most > limit:
        _ops._reduce_saturate.default(total, limit)
    return total


def _mean(image: Tensor, axis: int, dtype: torch.dtype) -> Tensor:
    rounds = not dtype.is_floating_point
    is_double = dtype is torch.float64 or (rounds and image.shape[axis] > _MAX_FLOAT32_COUNT)
    wide = torch.float64 if is_double else torch.float32
    mean = _ops._reduce_mean.default(image, [axis], wide)
    if rounds:
        _ops._reduce_round.default(mean)
    return mean


@replayed
def _reduce(image: Tensor, dim: str, op: str, dtype: torch.dtype | None) -> Tensor:
    if not isinstance(image, Tensor):
        raise TypeError(f"reduce takes a tensor on the NPU, not {type(image).__name__}")
    axis, dtype = axis_of(image.shape, dim), _result_dtype(image, dtype)
    if op not in OPS:
        raise ValueError(f'op must be "sum", "mean", "max" or "min", not {op!r}')
    if op != "sum" and image.shape[axis] == 0:
        raise ValueError(f"an image of {dim} 0 has no {op}")
    if op == "sum":
        result = _sum(image, axis, dtype)
    elif op == "mean":
        result = _mean(image, axis, dtype)
    elif op == "max":
        result = _ops._reduce_max.default(image, [axis])
    else:
        result = _ops._reduce_min.default(image, [axis])
    return result if result.dtype is dtype else _ops._reduce_cast.default(result, dtype)


def reduce(image: Tensor, dim: str, op: str, *, dtype: torch.dtype | None = None) -> Tensor:
    """The sum, mean, max or min over the "height" or "width" of an HW, HWC or NHWC image on the NPU.

    The result has the image's dtype unless `dtype` names another. An integer sum saturates, and an
    integer mean rounds half to even.
    """
    return _reduce(image, dim, op, dtype)
