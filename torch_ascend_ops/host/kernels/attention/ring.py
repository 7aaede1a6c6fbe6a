"""Joins the attention over two parts of the keys, as ring attention does after each exchange."""

import torch
from torch import Tensor

from ...._cann.lengths import size, spans_from
from ...._cann.operators.attention.ring import RingUpdate
from .. import kernel, require, store


def _by_token(shares: Tensor, ends: Tensor) -> Tensor:
    """Of flash attention's packed statistics, in which each sequence's lie as [head, token]."""
    tokens, heads = shares.shape
    spans = spans_from(ends.tolist(), tokens)
    require(spans and spans[-1].stop == tokens, f"actualSeqQlen must end in {tokens}")
    return torch.cat([shares[span].reshape(heads, size(span)).T for span in spans])


@kernel(trial=False)
def ring_update(call: RingUpdate) -> None:
    largest = call.first_largest.maximum(call.second_largest)
    first_part = call.first_total * (call.first_largest - largest).exp()
    second_part = call.second_total * (call.second_largest - largest).exp()
    total, terms = first_part + second_part, []
    for tensor, part in ((call.first, first_part), (call.second, second_part)):
        shares = (part / total)[..., 0]
        if call.layout != "TND":
            shares, tensor = shares.permute(2, 0, 1), tensor.unflatten(2, (shares.shape[1], -1))
        elif call.ends is not None and call.statistics_layout != "TND":
            shares = _by_token(shares, call.ends)
        terms.append(tensor * shares[..., None])
    store(call.out, torch.add(*terms).reshape(call.out.shape))
    store(call.largest, largest)
    store(call.total, total)
