"""Joins the attention over two parts of the keys, as ring attention does after each exchange."""

from __future__ import annotations

import torch
from torch import Tensor

from ...._cann.checks import require_shape
from ...math.sequences import lengths_from, spans_of
from .. import Out, require, store
from .._phases import Phases, phased


def _by_token(shares: Tensor, ends: Tensor) -> Tensor:
    """Of flash attention's packed statistics, in which each sequence's lie as [head, token]."""
    tokens, heads = shares.shape
    spans = spans_of(lengths_from(ends.tolist()), tokens)
    require(spans and spans[-1].stop == tokens, f"actualSeqQlen must end in {tokens}")
    return torch.cat([shares[span.start : span.stop].reshape(heads, len(span)).T for span in spans])


@phased
def aclnnRingAttentionUpdateV2(
    first: Tensor,
    first_largest: Tensor,
    first_total: Tensor,
    second: Tensor,
    second_largest: Tensor,
    second_total: Tensor,
    ends: Tensor | None,
    layout: str | None,
    statistics_layout: str | None,
    out: Out,
    largest: Out,
    total: Out,
) -> Phases:
    is_packed = layout == "TND"
    require(is_packed or layout in (None, "SBH"), f"the layout is {layout}, not SBH or TND")
    require(statistics_layout in (None, "", "SBH", "TND"), "the softmax layout is unknown")
    require(ends is not None or not is_packed, "layout TND needs actualSeqQlen")
    heads = first_largest.shape[1]
    shape = first.shape[:2] if is_packed else (first.shape[1], heads, len(first))
    require(heads and (is_packed or first.shape[2] % heads == 0), f"there are not {heads} heads")
    for statistic in (first_largest, first_total, second_largest, second_total, largest, total):
        require_shape("a softmax statistic", statistic, *shape, 8)
    for tensor in (second, out):
        require_shape("an attention output", tensor, *first.shape)
    yield
    new_largest = first_largest.maximum(second_largest)
    first_part = first_total * (first_largest - new_largest).exp()
    second_part = second_total * (second_largest - new_largest).exp()
    new_total = first_part + second_part
    terms = []
    for tensor, part in ((first, first_part), (second, second_part)):
        shares = (part / new_total)[..., 0]
        if not is_packed:
            shares, tensor = shares.permute(2, 0, 1), tensor.unflatten(2, (heads, -1))
        elif ends is not None and statistics_layout != "TND":
            shares = _by_token(shares, ends)
        terms.append(tensor * shares[..., None])
    store(out, torch.add(*terms).reshape(out.shape))
    store(largest, new_largest)
    store(total, new_total)
