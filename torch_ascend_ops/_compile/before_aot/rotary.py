"""Rotary position embeddings, whether they pair a head's halves or its neighbours.

CANN takes few layouts. Every chip takes x as [B, S, N, D] with tables of [1, S, 1, D], so the
dimensions along which the tables vary are merged into S, and the others into B and N.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ..ledger import Rewrite
from . import chip
from .patterns import call, commuted, named
from .site import DeclinedError, Fusion, Replacement, Site
from .values import are_views, hint, same

# The leading dimensions that make B, S and N.
_Groups = Sequence[Sequence[int]]

_HALVES, _NEIGHBOURS = 0, 1


def _inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def _merged(tensor: Tensor, groups: _Groups) -> list[int]:
    return [math.prod(tensor.shape[dim] for dim in group) for group in groups]


def rotary(
    x: Tensor,
    tables: Sequence[Tensor],
    mode: int,
    doubles: bool,
    groups: _Groups,
    result_order: Sequence[int],
    dtype: torch.dtype,
) -> Tensor:
    order = [*(dim for group in groups for dim in group), x.dim() - 1]

    def arranged(tensor: Tensor) -> Tensor:
        tensor = tensor.to(dtype)[(None,) * (x.dim() - tensor.dim())]
        return tensor.permute(order).reshape(*_merged(tensor, groups), tensor.shape[-1])

    tables = [arranged(table) for table in tables]
    if doubles:
        tables = [torch.stack([each, each], -1 if mode else -2).flatten(-2) for each in tables]
    y = torch.ops.torch_ascend_ops._rotary(arranged(x), *tables, mode)
    y = y.view([x.shape[dim] for dim in order]).permute(_inverse(order))
    return y.permute(result_order).contiguous().permute(_inverse(result_order))


def _memory_order(tensor: Tensor) -> list[int]:
    leading = sorted(range(tensor.dim() - 1), key=lambda dim: -hint(tensor.stride(dim)))
    return [*leading, tensor.dim() - 1]


def _groups(order: Sequence[int], table: Tensor) -> _Groups:
    sizes = [*[1] * (len(order) - table.dim()), *map(hint, table.shape)]
    varying = [dim for dim in order[:-1] if sizes[dim] != 1]
    before = order[: order.index(varying[0])] if varying else []
    return before, varying, [dim for dim in order[:-1] if dim not in (*before, *varying)]


def _replace(mode: int, doubles: bool, site: Site) -> Replacement | None:
    x, cos, sin = (site.value(name) for name in ("x", "cos", "sin"))
    if not (same(x.shape, site.result.shape) and same(cos.shape, sin.shape)):
        return None
    if not same([size * (1 + doubles) for size in cos.shape[-1:]], x.shape[-1:]):
        return None
    if site.result.requires_grad and (cos.requires_grad or sin.requires_grad):
        raise DeclinedError("its tables need gradients")
    casts = site.casts("x")
    shared = (site.casts("cos", "sin") + 2 * doubles) / len(site.bound["cos"].users) * (1 + doubles)

    # The order of `x` needs no copy. But the caller gets what torch_npu gives.
    returned = site.root.graph.output_node().all_input_nodes
    is_returned = any(are_views(site.root, each) for each in returned)
    result_order = list(range(x.dim())) if is_returned else _memory_order(x)
    groups = _groups(_memory_order(x), cos)

    if chip.is_310p():
        raise DeclinedError("on Ascend310P, only recent versions of CANN have the kernel")
    batch, length, heads = _merged(x, groups)
    given = chip.like((batch, length, heads, x.shape[-1]), site.dtype)
    table = chip.like((1, length, 1, x.shape[-1]), site.dtype)
    # The gradient is the same call, with other sines.
    chip.require("aclnnRotaryPositionEmbedding", given, table, table, mode, given)

    kernel_order = [dim for group in groups for dim in group]
    copies = sum(
        [dim for dim in order[:-1] if hint(x.shape[dim]) != 1]
        != [dim for dim in kernel_order if hint(x.shape[dim]) != 1]
        for order in (_memory_order(x), result_order)
    )
    tables = site["cos"], site["sin"]
    arguments = site["x"], tables, mode, doubles, groups, result_order, site.dtype
    return Replacement(rotary, arguments, (1 + casts + copies + shared, 1 + casts + copies))


def _fusions(mode: int, join: str, *parts: str) -> list[Fusion]:
    x, cos, sin = named("x", "cos", "sin")
    first, second = (call(part, x) for part in parts)
    times = functools.partial(commuted, "mul")
    whole = commuted("add", times(x, cos), times(call(join, call("neg", second), first), sin))
    by_parts = call(
        join,
        call("sub", times(first, cos), times(second, sin)),
        commuted("add", times(second, cos), times(first, sin)),
    )
    return [
        Fusion(Rewrite.ROTARY, whole, functools.partial(_replace, mode, False)),
        Fusion(Rewrite.ROTARY, by_parts, functools.partial(_replace, mode, True)),
    ]


FUSIONS = (
    *_fusions(_HALVES, "cat", "first_half", "second_half"),
    *_fusions(_NEIGHBOURS, "interleave", "evens", "odds"),
)
