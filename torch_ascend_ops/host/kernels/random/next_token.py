"""Choosing a language model's next token: top-k, top-p and min-p."""

import torch
from torch import Tensor

from .. import Maybe, Out, kernel, require, store
from .._phases import Phases, phased

# A larger k turns top-k off.
_LARGEST_K = 1024


@kernel()
def aclnnApplyTopKTopP(logits: Tensor, p: Maybe, k: Maybe) -> Tensor:
    require(p is not None or k is not None, "p and k cannot both be absent")
    for given in (p, k):
        require(given is None or given.shape == (len(logits),), "p and k have one element a row")
    values, order = logits.sort(stable=True)
    count = logits.shape[1]
    if k is not None:
        least = values.gather(
            1, count - torch.where(k > 0, k, count).clamp(max=count)[:, None].long()
        )
        values = values.masked_fill(values < least, -torch.inf)
    if p is not None:
        dropped = values.float().softmax(1).cumsum(1) <= 1 - p.float()[:, None]
        dropped[:, -1] = False
        values = values.masked_fill(dropped, -torch.inf)
    return values.scatter(1, order, values)


def _candidates(
    row: Tensor, k: int, p: float, min_p: float, are_logits: bool
) -> tuple[Tensor, Tensor]:
    """The probabilities and numbers of the tokens that pass. They are sorted, unless all is off."""
    if k or p < 1 or min_p > 0:
        row, tokens = (part[: k or None] for part in row.sort(descending=True, stable=True))
    else:
        tokens = torch.arange(len(row))
    shares = row.softmax(0) if are_logits else row
    passes = torch.ones_like(shares, dtype=torch.bool)
    if p < 1:
        passes &= shares.cumsum(0) - shares <= p
    if min_p > 0:
        passes &= shares >= shares[0] * min_p
    count = 1 if p <= 0 or min_p >= 1 else max(1, int(passes.sum()))
    return shares[:count], tokens[:count]


@phased
def aclnnTopKTopPSampleV2(
    logits: Tensor,
    k: Tensor,
    p: Tensor,
    noise: Maybe,
    min_p: Maybe,
    epsilon: float,
    wants_logits: bool,
    guess: int,
    largest_k: int,
    are_logits: bool,
    wants_candidates: bool,
    chosen: Out,
    kept_logits: Out | None,
    candidates: Out | None,
    shares: Out | None,
) -> Phases:
    """`noise` is drawn from the exponential distribution. `guess` only makes the chip quicker."""
    for each in (k, p, min_p, chosen):
        require(each is None or each.numel() == len(logits), "top_k, top_p and min_ps are [batch]")
    require(
        noise is None or wants_candidates or noise.shape == logits.shape,
        "q must have the shape of logits",
    )
    yield
    limit = min(logits.shape[1], _LARGEST_K, -(-largest_k // 8) * 8)
    passed = torch.zeros_like(logits, dtype=torch.bool)
    for out in (candidates, shares):
        if out is not None:
            out.zero_()
    for at, row in enumerate(logits.float()):
        top = int(k[at]) if 0 < k[at] <= limit else 0
        least = 0.0 if min_p is None else float(min_p[at])
        weights, tokens = _candidates(row, top, float(p[at]), least, are_logits)
        passed[at, tokens] = True
        if wants_candidates and candidates is not None and shares is not None:
            candidates[at, : len(tokens)], shares[at, : len(tokens)] = tokens, weights
        elif noise is not None:
            weights = weights / (noise[at, : len(tokens)].abs() + epsilon)
        chosen[at] = tokens[weights.argmax()]
    if kept_logits is not None and kept_logits.numel():
        store(kept_logits, logits.where(passed & wants_logits, -torch.inf if are_logits else 0))


@phased
def aclnnTopKTopPSample(
    logits: Tensor,
    k: Tensor,
    p: Tensor,
    noise: Maybe,
    epsilon: float,
    wants_logits: bool,
    guess: int,
    chosen: Out,
    kept_logits: Out | None,
) -> Phases:
    options = epsilon, wants_logits, guess, _LARGEST_K, True, False
    return aclnnTopKTopPSampleV2(
        logits, k, p, noise, None, *options, chosen, kept_logits, None, None
    )
