"""A whole feed-forward layer, dense or of experts: two products with an activation between them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import gelu, relu, silu

from ...._cann.checks import require_among
from ...math.expert_product import product
from ...math.quantization import encode
from .. import kernel, require
from ..activations.gated import aclnnFastGelu
from ._grouping import Experts, Listing, groups_of

_tanh_gelu = partial(gelu, approximate="tanh")


def _gated(activation: Callable[[Tensor], Tensor], y: Tensor) -> Tensor:
    """Unlike npu_swiglu, this operator activates the second half."""
    value, gate = y.unflatten(1, (2, y.shape[1] // 2)).unbind(1)
    return activation(gate) * value


_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "fastgelu": aclnnFastGelu,
    "gelu": _tanh_gelu,
    "relu": relu,
    "silu": silu,
    "geglu": partial(_gated, _tanh_gelu),
    "reglu": partial(_gated, relu),
    "swiglu": partial(_gated, silu),
}


@kernel()
def aclnnFFNV2(
    x: Tensor,
    weight1: Tensor,
    weight2: Tensor,
    expert_tokens: list[int] | None,
    bias1: Tensor | None,
    bias2: Tensor | None,
    scale: Tensor | None,
    offset: Tensor | None,
    dequant_scale1: Tensor | None,
    dequant_scale2: Tensor | None,
    antiquant_scale1: Tensor | None,
    antiquant_scale2: Tensor | None,
    antiquant_offset1: Tensor | None,
    antiquant_offset2: Tensor | None,
    activation: str,
    inner_precise: int,
    lists_ends: bool,
) -> Tensor:
    require_among("activation", activation.lower(), _ACTIVATIONS)
    require_among("inner_precise", inner_precise, (0, 1))
    require(
        weight1.dim() == weight2.dim() == (3 if expert_tokens else 2),
        "the weights have rank 3 with expert_tokens, and rank 2 without",
    )
    is_quantized = x.dtype == torch.int8
    require(
        all(
            (each is not None) == is_quantized
            for each in (scale, offset, dequant_scale1, dequant_scale2)
        ),
        "an x of int8 needs scale, offset and both deq_scales, and no other x takes them",
    )

    def stacked(weight: Tensor, *others: Tensor | None) -> Experts:
        if expert_tokens:
            return Experts(weight, *others)
        return Experts([weight], *(None if each is None else [each] for each in others))

    first = stacked(weight1, bias1, dequant_scale1, None, antiquant_scale1, antiquant_offset1)
    second = stacked(weight2, bias2, dequant_scale2, None, antiquant_scale2, antiquant_offset2)
    tokens = x.flatten(0, -2)
    listing = Listing.ENDS if lists_ends else Listing.SIZES
    groups = groups_of(expert_tokens or [len(tokens)], listing, len(first), len(tokens))
    require(groups[-1][1].stop == len(tokens), f"the experts must share all {len(tokens)} tokens")
    parts = []
    for expert, rows in groups:
        hidden = product(tokens[rows], first[expert])
        if inner_precise and x.dtype == torch.float16:
            hidden = hidden.half().float()
        hidden = _ACTIVATIONS[activation.lower()](hidden)
        if scale is not None and offset is not None:
            factor = scale[expert] if expert_tokens else scale
            hidden = encode(hidden * factor + offset[expert], torch.int8)
        parts.append(product(hidden.to(x.dtype), second[expert]))
    return torch.cat(parts).unflatten(0, x.shape[:-1])
