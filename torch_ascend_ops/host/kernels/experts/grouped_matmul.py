"""Grouped matrix products: each expert multiplies its own rows by its own weight."""

import dataclasses
import enum
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import gelu, relu, silu

from ...._cann.checks import refuse_reserved, require_among, require_shape
from ...math.expert_product import product, store_product, with_packed_offset
from ...math.microscaling import store_mx
from ...math.quantization import divided, encode, largest_magnitude, store_per_token
from .. import Float32, Out, OutList, kernel, require, store
from .._versions import older_version
from ..activations.gated import aclnnFastGelu, aclnnSwiGlu
from ._grouping import (
    Experts,
    Groups,
    Listing,
    filled,
    grouped_product,
    groups_of,
    listed_experts,
    products_by_depth,
    products_by_rows,
    untiled,
)

_Tensors = list[Tensor] | None
_ACTIVATIONS: dict[int, Callable[[Tensor], Tensor]] = {
    0: lambda y: y,
    1: relu,
    2: partial(gelu, approximate="tanh"),
    4: aclnnFastGelu,
    5: silu,
}
_JOINED_OUTPUT = (2, 3)
_PER_TOKEN, _MX = 0, 2
# By aclDataType. The product is rounded to this before SwiGLU.
_DEQUANTIZED = {1: torch.float16, 27: torch.bfloat16}
_INT8_LARGEST = 127


class _Axis(enum.IntEnum):
    """The one that the groups divide."""

    NONE = -1
    M = 0
    K = 2


def _only(tensors: _Tensors) -> Tensor | None:
    return tensors[0] if tensors else None


def _separate_products(x: list[Tensor], x_scales: _Tensors, experts: Experts) -> list[Tensor]:
    require(len(x) == len(experts), f"there are {len(x)} tensors in x for {len(experts)} weights")
    require(len(x_scales or x) == len(x), "each tensor in x needs its own per_token_scale")
    return [
        product(each.flatten(0, -2), experts[index], x_scales[index] if x_scales else None)
        for index, each in enumerate(x)
    ]


def _store_by_depth(
    x: Tensor,
    weights: list[Tensor],
    scales: tuple[Tensor | None, Tensor | None],
    group_list: Tensor | None,
    listing: int,
    out: list[Tensor],
) -> None:
    targets = list(out[0]) if out[0].dim() == 3 else out
    if len(weights) > 1:
        require(scales[0] is scales[1] is None, "several weights along k take no scales")
        parts = x.split([len(each) for each in weights], 1)
        results = _separate_products(list(parts), None, Experts(weights))
    elif group_list is None:
        raise ValueError("groups along k need a group list")
    else:
        groups = groups_of(group_list, listing, len(targets), x.shape[1])
        results = list(products_by_depth(x, weights[0], *scales, groups))
    for target, y in zip(targets, results, strict=True):
        store(target, y)


def _store_by_rows(
    x: list[Tensor],
    x_scales: _Tensors,
    experts: Experts,
    groups: Groups | None,
    activation: Callable[[Tensor], Tensor],
    out: list[Tensor],
) -> None:
    if out[0].dtype == torch.int32:
        # The raw sums, whatever scales were passed.
        experts, x_scales = dataclasses.replace(experts, scale=None), None
    elif x[0].dtype == torch.int8:
        require(experts.scale is not None, f"an output of {out[0].dtype} needs a scale")
    if groups is None or len(x) > 1:
        sizes = [rows.stop - rows.start for _, rows in groups or ()]
        require(not any(sizes) or sizes == [len(each) for each in x], "the groups do not match x")
        results = list(enumerate(_separate_products(x, x_scales, experts)))
    elif len(out) > 1:
        results = list(
            enumerate(_separate_products([x[0][rows] for _, rows in groups], x_scales, experts))
        )
    else:
        results = list(products_by_rows(x[0], _only(x_scales), experts, groups))
    if out[0].dtype == torch.int8:
        results = [(expert, with_packed_offset(y, experts[expert].scale)) for expert, y in results]
    parts = [activation(y) for _, y in results]
    if len(out) == 1:
        parts = [filled(parts, sum(each.shape[:-1].numel() for each in x))]
    for target, y in zip(out, parts, strict=True):
        store_product(target, y.unflatten(0, target.shape[:-1]))


def _check_split(split_item: int, out: list[Tensor]) -> None:
    require_among("split_item", split_item, range(4))
    require(out and (len(out) == 1 or split_item not in _JOINED_OUTPUT), "expected one output")


@kernel()
def aclnnGroupedMatmulWeightNz(
    x: list[Tensor],
    weight: list[Tensor],
    bias: _Tensors,
    scale: _Tensors,
    offset: _Tensors,
    antiquant_scale: _Tensors,
    antiquant_offset: _Tensors,
    per_token_scale: _Tensors,
    group_list: Tensor | None,
    activation_input: _Tensors,
    activation_scale: _Tensors,
    activation_offset: _Tensors,
    split_item: int,
    group_type: int,
    listing: int,
    act_type: int,
    tuning: list[int] | None,
    quant_group_size: int,
    out: OutList,
    activation_out: OutList | None,
    scale_out: OutList | None,
) -> None:
    """`tuning` and `quant_group_size` guide the chip's tiling. The scales' shapes say the same."""
    refuse_reserved(activation_input=activation_input, activation_quant_scale=activation_scale)
    refuse_reserved(activation_quant_offset=activation_offset)
    refuse_reserved(activation_out=activation_out, scale_out=scale_out)
    require_among("group_type", group_type, [*map(int, _Axis)])
    require_among("act_type", act_type, _ACTIVATIONS)
    _check_split(split_item, out)
    if group_type == _Axis.K:
        require(
            len(x) == 1 and not (bias or offset or antiquant_scale or antiquant_offset or act_type),
            "groups along k take one x, and no bias, offset, antiquant scale or activation",
        )
        _store_by_depth(
            x[0], weight, (_only(per_token_scale), _only(scale)), group_list, listing, out
        )
        return
    experts = listed_experts(
        weight, x[0].shape[-1], bias, scale, offset, antiquant_scale, antiquant_offset
    )
    groups = None
    if group_type == _Axis.NONE:
        require(group_list is None, "group_type -1 takes no group list")
        require(split_item not in _JOINED_OUTPUT, "group_type -1 needs split_item 0 or 1")
    elif group_list is not None:
        require(
            len(x) == len(out) or len(out) == 1,
            "one x with a tensor of groups needs split_item 2 or 3",
        )
        groups = groups_of(group_list, listing, len(experts), sum(map(len, x)))
    _store_by_rows(x, per_token_scale, experts, groups, _ACTIVATIONS[act_type], out)


older_version("aclnnGroupedMatmulV5", aclnnGroupedMatmulWeightNz, quant_group_size=0)
older_version("aclnnGroupedMatmulV4", aclnnGroupedMatmulWeightNz, quant_group_size=0, tuning=None)


@kernel()
def aclnnGroupedMatmul(
    x: list[Tensor],
    weight: list[Tensor],
    bias: _Tensors,
    scale: _Tensors,
    offset: _Tensors,
    antiquant_scale: _Tensors,
    antiquant_offset: _Tensors,
    ends: list[int] | None,
    split_item: int,
    out: OutList,
) -> None:
    _check_split(split_item, out)
    others = bias, scale, offset, antiquant_scale, antiquant_offset
    experts, length = listed_experts(weight, x[0].shape[-1], *others), sum(map(len, x))
    groups = None
    if ends:
        require(ends[-1] == length, f"the last group ends at {ends[-1]}, not at {length}")
        groups = groups_of(ends, Listing.ENDS, len(experts), length)
    _store_by_rows(x, None, experts, groups, _ACTIVATIONS[0], out)


@kernel()
def aclnnQuantGroupedMatmulInplaceAdd(
    x: Tensor,
    weight: Tensor,
    x_scale: Tensor | None,
    scale: Tensor | None,
    group_list: Tensor,
    total: Out,
    listing: int,
    group_size: int,
) -> None:
    require_among("group_size", group_size, (0,))
    shape = len(group_list), len(x), weight.shape[1]
    if total.dim() == 2:
        total = total.unflatten(0, shape[:2])
    require_shape("the sum", total, *shape)
    groups = groups_of(group_list, listing, len(total), x.shape[1])
    for target, y in zip(total, products_by_depth(x, weight, x_scale, scale, groups), strict=True):
        target.add_(y)


@kernel()
def aclnnGroupedMatmulAddV2(
    x: Tensor,
    weight: Tensor,
    group_list: Tensor,
    total: Out,
    transposes_x: bool,
    transposes_weight: bool,
    group_type: int,
    listing: int,
) -> None:
    require(
        transposes_x and not transposes_weight and group_type == _Axis.K,
        "CANN takes only transpose_x=True, transpose_weight=False and group_type=2",
    )
    aclnnQuantGroupedMatmulInplaceAdd(x.t(), weight, None, None, group_list, total, listing, 0)


older_version("aclnnGroupedMatmulAdd", aclnnGroupedMatmulAddV2, listing=Listing.ENDS)


@kernel("aclnnGroupedMatmulSwigluQuantWeightNzV2")
@kernel()
def aclnnGroupedMatmulSwigluQuantV2(
    x: Tensor,
    weight: list[Tensor],
    scale: list[Tensor],
    assist: _Tensors,
    bias: Tensor | None,
    x_scale: Tensor,
    smooth: Tensor | None,
    group_list: Tensor,
    dequant_mode: int,
    dequant_dtype: int,
    quant_mode: int,
    listing: int,
    tuning: list[int] | None,
    out: Out,
    scale_out: Out,
) -> None:
    """`dequant_mode` repeats what the scale's shape and dtype say."""
    refuse_reserved(bias=bias)
    require_among("dequant_mode", dequant_mode, range(3))
    require_among("quant_mode", quant_mode, (_PER_TOKEN, _MX))
    require(not assist or weight[0].dtype != x.dtype, "only int8 by int4 takes an assist matrix")
    experts = listed_experts(
        weight, x.shape[1] * (8 if x.dtype == torch.int32 else 1), assist, scale
    )
    require(smooth is None or len(smooth) == len(experts), "each expert needs a smoothing scale")
    groups = groups_of(group_list, listing, len(experts), len(x))
    parts = []
    for expert, y in products_by_rows(x, x_scale, experts, groups):
        gated = aclnnSwiGlu(y.to(_DEQUANTIZED.get(dequant_dtype, y.dtype)), -1)
        parts.append(gated if smooth is None else gated * smooth[expert])
    if quant_mode == _MX:
        store_mx(out, scale_out, filled(parts, len(x)))
    else:
        store(scale_out, store_per_token(out, filled(parts, len(x))))


@kernel()
def aclnnGroupedMatmulSwigluQuantWeightNZ(
    x: Tensor,
    weight: Tensor,
    assist: Tensor | None,
    offset: Tensor | None,
    scale: Tensor,
    x_scale: Tensor,
    group_list: Tensor,
    out: Out,
    scale_out: Out,
    offset_out: Out | None,
) -> None:
    refuse_reserved(offset=offset)
    operands = x, [weight], [scale], None if assist is None else [assist], None, x_scale, None
    aclnnGroupedMatmulSwigluQuantV2(
        *operands, group_list, 0, 0, _PER_TOKEN, Listing.ENDS, None, out, scale_out
    )
    if offset_out is not None:
        offset_out.zero_()


@kernel("aclnnGroupedMatmulFinalizeRoutingWeightNzV2")
@kernel()
def aclnnGroupedMatmulFinalizeRoutingV3(
    x: Tensor,
    weight: Tensor,
    scale: Tensor,
    bias: Tensor | None,
    offset: Tensor | None,
    antiquant_scale: Tensor | None,
    antiquant_offset: Tensor | None,
    x_scale: Tensor | None,
    group_list: Tensor,
    shared: Tensor | None,
    logit: Tensor | None,
    tokens: Tensor,
    dtype: int,
    shared_weight: Float32,
    shared_offset: int,
    transposes_x: bool,
    transposes_weight: bool,
    listing: int,
    tuning: list[int] | None,
    out: Out,
) -> None:
    refuse_reserved(antiquant_scale=antiquant_scale, antiquant_offset=antiquant_offset)
    require(not (dtype or transposes_x or transposes_weight), "CANN neither casts nor transposes")
    require_shape("logit", logit, len(x))
    require_shape("row_index", tokens, len(x))
    experts = Experts(untiled(weight, x.shape[1]), bias, scale, offset)
    groups = groups_of(group_list, listing, len(experts), len(x))
    live = groups[-1][1].stop
    y = grouped_product(x, x_scale, experts, groups)
    y = y if logit is None else y * logit[:, None]
    out.zero_().index_add_(0, tokens[:live], y[:live])
    if shared is not None:
        require_shape("shared_input", shared, len(shared), out.shape[1])
        out.narrow(0, shared_offset, len(shared)).add_(shared.float(), alpha=shared_weight)


older_version(
    "aclnnGroupedMatmulFinalizeRoutingV2", aclnnGroupedMatmulFinalizeRoutingV3, tuning=None
)
older_version(
    "aclnnGroupedMatmulFinalizeRoutingWeightNz",
    aclnnGroupedMatmulFinalizeRoutingV3,
    offset=None,
    antiquant_scale=None,
    antiquant_offset=None,
    tuning=None,
)


@kernel("aclnnQuantGroupedMatmulDequantWeightNZ")
@kernel()
def aclnnQuantGroupedMatmulDequant(
    x: Tensor,
    weight: Tensor,
    scale: Tensor,
    group_list: Tensor,
    bias: Tensor | None,
    x_scale: Tensor | None,
    x_offset: Tensor | None,
    smooth: Tensor | None,
    mode: str | None,
    transposes_weight: bool,
) -> Tensor:
    """Quantises x to int8 first, with its own scales unless `x_scale` gives them."""
    refuse_reserved(bias=bias, x_offset=x_offset)
    require_among("quant_mode", mode or "pertoken", ("pertoken", "pertensor"))
    values = x.float() if smooth is None else x.float() * smooth
    if x_scale is None:
        x_scale = largest_magnitude(values, (0, 1) if mode == "pertensor" else 1) / _INT8_LARGEST
    x_scale = x_scale.reshape(-1, 1).expand(len(x), 1)
    experts = Experts(weight.mT if transposes_weight else weight, scale=scale)
    groups = groups_of(group_list, Listing.ENDS, len(experts), len(x))
    return grouped_product(encode(divided(values, x_scale), torch.int8), x_scale, experts, groups)
