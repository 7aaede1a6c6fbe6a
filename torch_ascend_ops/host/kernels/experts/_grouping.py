"""Divides a product among experts, as a *group list* says."""

import enum
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.checks import require_among
from ...._common.dtypes import E8M0
from ...math.expert_product import Weight, product
from ...math.microscaling import MX_BLOCK
from ...math.routing import as_bytes
from ...math.token_quantizers import WIDE_BLOCK
from .. import require

# Each group's expert, and its rows.
Groups = list[tuple[int, slice]]
# One tensor whose first dimension is the experts', or a tensor for each expert.
PerExpert = Tensor | Sequence[Tensor] | None
_TILED_RANK = 5


class Listing(enum.IntEnum):
    ENDS = 0
    SIZES = 1
    EXPERTS_AND_SIZES = 2


def groups_of(listed: Tensor | Sequence[int], listing: int, experts: int, length: int) -> Groups:
    """`length` is that of the divided dimension. The groups need not fill it."""
    require_among("group_list_type", listing, range(len(Listing)))
    if isinstance(listed, Tensor):
        wanted = (2,) if listing == Listing.EXPERTS_AND_SIZES else ()
        require(
            listed.dim() and listed.shape[1:] == wanted,
            f"a group list of type {listing} cannot have shape {list(listed.shape)}",
        )
        # A trial has no values, and goes on with empty groups.
        listed = torch.zeros(listed.shape, dtype=torch.int64) if listed.is_meta else listed
    values = torch.as_tensor(listed)
    if listing == Listing.EXPERTS_AND_SIZES:
        ids, sizes = values.t().tolist()
        require(all(0 <= each < experts for each in ids), f"an expert is not below {experts}")
    else:
        require(len(values) == experts, f"there are {len(values)} groups for {experts} experts")
        differences = values.diff(prepend=values.new_zeros(1))
        ids, sizes = range(experts), (differences if listing == Listing.ENDS else values).tolist()
    require(min(sizes, default=0) >= 0, f"a group has a negative size; is the type not {listing}?")
    require(sum(sizes) <= length, f"the groups have {sum(sizes)} rows, but there are {length}")
    ends = itertools.accumulate(sizes)
    return [(id_, slice(end - size, end)) for id_, size, end in zip(ids, sizes, ends, strict=True)]


def untiled(weight: Tensor, k: int) -> Tensor:
    """A caller may describe an NZ weight by its tiles, as [experts, n / n0, k / 16, 16, n0]."""
    if weight.dim() != _TILED_RANK:
        return weight
    tiles = as_bytes(weight).permute(0, 2, 3, 1, 4)
    return tiles.flatten(3).flatten(1, 2)[:, :k].view(weight.dtype)


@dataclass(frozen=True)
class Experts:
    """The fields of `Weight`, for all the experts."""

    matrix: Tensor | Sequence[Tensor]
    bias: PerExpert = None
    scale: PerExpert = None
    offset: PerExpert = None
    antiquant_scale: PerExpert = None
    antiquant_offset: PerExpert = None

    def __post_init__(self) -> None:
        require(len(self), "there are no experts")
        for name, each in vars(self).items():
            if each is not None and len(each) != len(self):
                raise ValueError(f"{name} is for {len(each)} experts, not {len(self)}")

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, expert: int) -> Weight:
        _, *others = vars(self).values()
        bias, scale, offset, antiquant_scale, antiquant_offset = (
            None if each is None else each[expert] for each in others
        )
        return Weight(self.matrix[expert], bias, scale, offset, antiquant_scale, antiquant_offset)


def listed_experts(weights: list[Tensor], k: int, *others: list[Tensor] | None) -> Experts:
    """From tensor lists, which hold either one tensor for all the experts or one for each."""
    require(weights, "the list of weights is empty")
    if len(weights) > 1 or weights[0].dim() == 2:
        return Experts(weights, *(each or None for each in others))
    require(all(len(each or ()) < 2 for each in others), "one weight takes one tensor of each kind")
    return Experts(untiled(weights[0], k), *(each[0] if each else None for each in others))


def products_by_rows(
    x: Tensor, x_scale: Tensor | None, experts: Experts, groups: Groups
) -> Iterator[tuple[int, Tensor]]:
    """It passes over empty groups, so that an idle expert costs nothing."""
    is_per_token = x_scale is not None and len(x_scale) == len(x)
    if x_scale is not None and not is_per_token:
        require(
            x_scale.numel() == len(experts) and x.dtype != torch.int8,
            f"there are {len(x_scale)} scales for {len(x)} tokens",
        )
    busy = [group for group in groups if group[1].stop > group[1].start]
    # With no rows at all, one empty product still checks the shapes.
    for expert, rows in busy or [(0, slice(0))]:
        scale = None if x_scale is None else x_scale[rows if is_per_token else expert]
        yield expert, product(x[rows], experts[expert], scale)


def filled(parts: Sequence[Tensor], length: int) -> Tensor:
    """The parts, then zeros for the rows that are in no group."""
    y = torch.cat(list(parts))
    return pad(y, (0, 0, 0, length - len(y))) if len(y) < length else y


def grouped_product(x: Tensor, x_scale: Tensor | None, experts: Experts, groups: Groups) -> Tensor:
    return filled([y for _, y in products_by_rows(x, x_scale, experts, groups)], len(x))


def products_by_depth(
    x: Tensor, matrix: Tensor, x_scale: Tensor | None, scale: Tensor | None, groups: Groups
) -> Iterator[Tensor]:
    """Groups along k, as in the gradient of the weights."""
    require(x.shape[1] == len(matrix), f"x has {x.shape[1]} columns for {len(matrix)} rows")
    for index, depth in groups:
        if scale is None or (len(scale) == len(groups) and scale.dtype != E8M0):
            left, right = (None if each is None else each[index] for each in (x_scale, scale))
        else:
            # Each group's blocks start afresh, and room is left for a short one in each.
            block = 2 * MX_BLOCK if scale.dtype == E8M0 else WIDE_BLOCK
            first = depth.start // block + index
            span = slice(first, first - (depth.start - depth.stop) // block)
            left, right = None if x_scale is None else x_scale[:, span], scale[span]
        if depth.start == depth.stop:
            left = right = None
        yield product(x[:, depth], Weight(matrix[depth], scale=right), left)
