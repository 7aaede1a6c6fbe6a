"""Gating: picks the experts of each token from its scores."""

import enum
import math

import torch
from torch import Tensor

from ...._cann.checks import require_among, require_shape
from ...math.routing import positions, require_values, store_or_clear
from .. import Out, kernel, require
from .._versions import older_version

_Choice = tuple[Tensor, Tensor, Tensor]


class _Norm(enum.IntEnum):
    SOFTMAX = 0
    SIGMOID = 1


def _best(scores: Tensor, k: int) -> Tensor:
    """The places of the k highest float32 scores. Unlike in torch.topk, the first of equals wins."""
    require(0 < k <= scores.shape[-1], f"k is {k}, but there are {scores.shape[-1]} to choose from")
    bits = (scores + 0.0).view(torch.int32)
    rising = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    return (rising.long() << 32).sub_(positions(scores, scores.shape[-1])).topk(k).indices


def _unless_finished(experts: Tensor, finished: Tensor | None, count: int) -> Tensor:
    """A finished token goes to an expert that does not exist."""
    require_shape("finished", finished, *experts.shape[:-1])
    return experts if finished is None else experts.masked_fill(finished[..., None], count)


@kernel()
def aclnnMoeGatingTopKSoftmax(x: Tensor, finished: Tensor | None, k: int) -> _Choice:
    scores = x.float().softmax(-1)
    experts = _best(scores, k)
    rows = positions(x, experts.numel()).view(k, *experts.shape[:-1]).movedim(0, -1)
    return scores.gather(-1, experts), _unless_finished(experts, finished, x.shape[-1]), rows


@kernel()
def aclnnMoeGatingTopKSoftmaxV2(
    x: Tensor,
    finished: Tensor | None,
    k: int,
    renorm: int,
    wants_softmax: bool,
    y: Out,
    experts_out: Out,
    softmax_out: Out | None,
) -> None:
    require_among("renorm", renorm, (0, 1))
    scores = x.float() if renorm else x.float().softmax(-1)
    experts = _best(scores, k)
    chosen = scores.gather(-1, experts)
    store_or_clear(y, chosen.softmax(-1) if renorm else chosen)
    store_or_clear(experts_out, _unless_finished(experts, finished, x.shape[-1]))
    store_or_clear(softmax_out, scores if wants_softmax and not renorm else None)


def _in_best_groups(scores: Tensor, kept: int, count: int, sums_two: int) -> Tensor:
    require_among("group_select_mode", sums_two, (0, 1))
    require(
        count > 0 and scores.shape[1] % count == 0,
        f"{scores.shape[1]} experts cannot be divided into {count} groups",
    )
    groups = scores.unflatten(1, (count, scores.shape[1] // count))
    best = _best(groups.topk(1 + sums_two).values.sum(-1), kept)
    is_dropped = scores.new_ones(len(scores), count, dtype=torch.bool).scatter_(1, best, False)
    return groups.masked_fill(is_dropped[..., None], -math.inf).flatten(1)


@kernel()
def aclnnMoeGatingTopKV2(
    x: Tensor,
    bias: Tensor | None,
    input_ids: Tensor | None,
    experts_by_id: Tensor | None,
    k: int,
    k_group: int,
    group_count: int,
    group_select_mode: int,
    renorm: int,
    norm_type: int,
    out_flag: bool,
    scaling: float,
    eps: float,
) -> _Choice:
    """The scores are written whatever `out_flag` says."""
    require_among("renorm", renorm, (0, 1))
    require_among("norm_type", norm_type, range(len(_Norm)))
    require_shape("bias", bias, x.shape[1])
    scores = x.float().sigmoid() if norm_type == _Norm.SIGMOID else x.float().softmax(1)
    if input_ids is not None and experts_by_id is not None:
        experts = experts_by_id.index_select(0, input_ids).long()
    else:
        biased = scores if bias is None else scores + bias
        experts = _best(_in_best_groups(biased, k_group, group_count, group_select_mode), k)
        room = x.shape[1] // group_count * k_group
        require(k <= room, f"k is {k}, but the chosen groups hold {room} experts")
    weights = scores.gather(1, experts)
    if renorm or norm_type == _Norm.SIGMOID:
        weights = weights / (weights.sum(1, keepdim=True) + eps)
    return weights * scaling, experts, scores


older_version("aclnnMoeGatingTopK", aclnnMoeGatingTopKV2, input_ids=None, experts_by_id=None)


@kernel()
def aclnnMoeGatingTopKBackward(
    scores: Tensor,
    grad: Tensor,
    experts: Tensor,
    renorm: int,
    norm_type: int,
    scaling: float,
    eps: float,
) -> Tensor:
    require(norm_type == _Norm.SIGMOID, "CANN has this gradient only for norm_type=1, the sigmoid")
    require_shape("grad", grad, *experts.shape)
    chosen = scores.gather(1, experts.long())
    total = chosen.sum(1, keepdim=True) + eps
    grad = grad.float() * scaling
    grad = (grad - (grad * chosen).sum(1, keepdim=True) / total) / total
    return torch.zeros_like(scores).scatter_add_(1, experts.long(), grad * chosen * (1 - chosen))


@kernel()
def aclnnMoeUpdateExpert(
    experts: Tensor,
    replicas: Tensor,
    weights: Tensor | None,
    threshold: Tensor | None,
    active: Tensor | None,
    rank: int,
    world_size: int,
    balance_mode: int,
) -> tuple[Tensor, Tensor]:
    """A row of `replicas` has the number of an expert's replicas, then their ids."""
    require_among("balance_mode", balance_mode, (0, 1))
    require((weights is None) == (threshold is None), "pruning needs both scales and a threshold")
    require_shape("active_mask", active, len(experts))
    rows = replicas[experts.long()]
    counts = rows[..., 0].long()
    require_values((counts > 0) | ~replicas.any(), "an expert has no replica")
    counts = counts.clamp(min=1)
    if balance_mode:
        replica = positions(experts)[:, None] % counts
    else:
        require(0 <= rank < world_size, f"rank {rank} is not in a world of size {world_size}")
        replica = rank // ((world_size + counts - 1) // counts)
    is_kept = torch.ones_like(experts, dtype=torch.bool)
    if weights is not None and threshold is not None:
        is_kept = weights >= weights.float().sum(1, keepdim=True) * threshold
    if active is not None:
        is_kept &= active[:, None]
    return rows.gather(2, replica[..., None] + 1).squeeze(2), is_kept
