"""ATB's choice of experts."""

import torch
from torch import Tensor

from ...._cann.operators.experts.atb import ExpertChoice, GroupChoice, GroupTopk
from .. import kernel


def _best_groups(call: GroupChoice, scores: Tensor) -> Tensor:
    """The scores, with zeros in all but the groups that are kept."""
    grouped = scores.unflatten(1, (call.groups, -1))
    totals = grouped.float().topk(call.summed).values.sum(2)
    ranks = totals.argsort(dim=1, descending=True, stable=True).argsort(1)
    return grouped.masked_fill(ranks[..., None] >= call.kept, 0).flatten(1)


@kernel(trial=False, has_cpp_entry=True)
def group_topk(call: GroupTopk) -> None:
    call.out.copy_(_best_groups(call, call.x))


@kernel(trial=False, has_cpp_entry=True)
def choose_experts(call: ExpertChoice) -> None:
    scores = call.x.float().sigmoid()
    ranked = _best_groups(call, scores + call.bias)
    chosen = ranked.argsort(dim=1, descending=True, stable=True)[:, : call.k]
    shares = scores.gather(1, chosen)
    call.weights.copy_(
        shares / shares.sum(1, keepdim=True) * call.scale if call.normalises else shares
    )
    if call.maps and call.copies is not None and call.placement is not None:
        # Tokens take an expert's copies in turn.
        turns = torch.arange(len(scores))[:, None] % call.copies[chosen].clamp(min=1)
        chosen = call.placement[chosen, turns]
    call.experts.copy_(chosen)
