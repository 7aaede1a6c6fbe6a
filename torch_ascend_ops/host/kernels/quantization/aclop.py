"""aclop kernels that quantise to integers, and that search for the best scale."""

import torch
from torch import Tensor

from ...math.quantization import encode, max_abs_scale
from .. import aclop, put, wide


@aclop("AscendQuantV2", writes=True, round_mode="round")
def _quantize_by_product(
    x: Tensor,
    scale: Tensor,
    offset: Tensor | None,
    out: Tensor,
    sqrt_mode: bool,
    round_mode: str,
    dst_type: object,
) -> None:
    scale = wide(scale).square() if sqrt_mode else wide(scale)
    put(out, encode(x * scale + (0 if offset is None else offset), out.dtype))


@aclop("IFMR", outputs=2)
def _search_for_scale(
    *tensors: Tensor,
    min_percentile: float,
    max_percentile: float,
    search_range: list[float],
    search_step: float,
    with_offset: bool,
) -> tuple[Tensor, Tensor]:
    """Stretches the range between two percentiles, and picks the int8 scale of least squared error."""
    data, least, greatest, counts = tensors
    shares = counts / data.numel()
    low, high = (
        least + (shares < share).sum() / len(counts) * (greatest - least)
        for share in (1 - min_percentile, max_percentile)
    )
    # The attributes are float32, whose rounding must not add a step.
    steps = round((search_range[1] - search_range[0]) / search_step, 3)
    stretches = search_range[0] + search_step * torch.arange(steps)
    if with_offset:
        low = low.clamp(max=0)
        scales = (high.clamp(min=0) * stretches - low) / 255
        scales = scales.where(scales >= torch.finfo(torch.float32).eps, 1)
        offsets = -128 - (low / scales).round()
    else:
        scales = max_abs_scale(low.abs().maximum(high.abs()) * stretches, torch.int8)
        offsets = torch.zeros_like(scales)

    def error(scale: Tensor, offset: Tensor) -> Tensor:
        levels = encode((data / scale).round() + offset, torch.int8)
        return ((levels - offset) * scale - data).square().sum()

    best = torch.stack(list(map(error, scales, offsets))).argmin()
    return scales[best], offsets[best]
