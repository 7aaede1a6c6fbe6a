"""Cross entropy straight from logits, and from a vocabulary that is split over several cards."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.checks import require_shape
from .. import Float32, Out, kernel, require, store, wide
from .._phases import Phases, phased

_BITS = 8


class _Targets:
    """Making one checks the shapes, and reads no values."""

    def __init__(
        self,
        logits: Tensor,
        target: Tensor,
        weight: Tensor | None,
        reduction: str | None,
        smoothing: float,
    ) -> None:
        rows, self._classes = logits.shape
        require(reduction in (None, "none", "mean", "sum"), f"{reduction} is not a reduction")
        require(0 <= smoothing <= 1, f"the label smoothing is {smoothing}, not from 0 to 1")
        require_shape("target", target, rows)
        require_shape("weight", weight, self._classes)
        self._target, self._weight, self._reduction = target, weight, reduction or "mean"
        self.loss_count = rows if reduction == "none" else 1
        self._smoothing = smoothing

    def coefficients(self, ignored: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """A row's loss is -factor * (own * log_p[label] + spread @ log_p). All but spread are columns."""
        is_counted = self._target != ignored
        labels = self._target.long().where(is_counted, 0)[:, None]
        require(((labels >= 0) & (labels < self._classes)).all(), "a target is not a class")
        weight = self._weight
        if weight is None:
            weight = torch.ones(self._classes, dtype=torch.float32)
        factor = is_counted.float()[:, None]
        if self._reduction == "mean":
            factor /= (weight[labels] * factor).sum()
        own, spread = weight[labels] * (1 - self._smoothing), weight * self._smoothing
        return factor, own, labels, spread / self._classes


@phased
def aclnnCrossEntropyLoss(
    logits: Tensor,
    target: Tensor,
    weight: Tensor | None,
    reduction: str | None,
    ignored: int,
    smoothing: float,
    z_scale: float,
    wants_z_loss: bool,
    loss: Out,
    log_probs: Out,
    z_loss: Out,
    lse: Out,
) -> Phases:
    """CANN takes the z-loss's arguments, and does not compute it: see docs/quirks.md."""
    targets = _Targets(logits, target, weight, reduction, smoothing)
    require(loss.numel() == targets.loss_count, f"the loss needs {targets.loss_count} elements")
    require_shape("logProb", log_probs, *logits.shape)
    yield
    factor, own, labels, spread = targets.coefficients(ignored)
    log_p = wide(logits).log_softmax(1)
    # An ignored row may have -inf where its stand-in label points.
    likelihood = own * log_p.gather(1, labels).where(factor != 0, 0)
    if smoothing:
        likelihood += log_p @ spread[:, None]
    losses = -factor * likelihood
    store(loss, losses[:, 0] if reduction == "none" else losses.sum())
    store(log_probs, log_p)
    z_loss.zero_()
    lse.zero_()


@phased
def aclnnCrossEntropyLossGrad(
    grad: Tensor,
    log_probs: Tensor,
    target: Tensor,
    weight: Tensor | None,
    z_grad: Tensor | None,
    lse: Tensor | None,
    reduction: str | None,
    ignored: int,
    smoothing: float,
    z_scale: float,
    out: Out,
) -> Phases:
    targets = _Targets(log_probs, target, weight, reduction, smoothing)
    require(grad.numel() == targets.loss_count, f"gradLoss needs {targets.loss_count} elements")
    require_shape("out", out, *log_probs.shape)
    yield
    factor, own, labels, spread = targets.coefficients(ignored)
    d_logits = wide(log_probs).exp().mul_(own + spread.sum()).sub_(spread)
    store(out, d_logits.scatter_add_(1, labels, -own).mul_(factor * grad.reshape(-1, 1)))


def _bit_values(like: Tensor) -> Tensor:
    return 2 ** torch.arange(_BITS, device=like.device)


@kernel()
def aclnnFusedLinearOnlineMaxSum(
    x: Tensor, weight: Tensor, target: Tensor, start: int, stop: int
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """This card has the words from `start` up to `stop`. A set bit marks a target that it lacks."""
    require(0 <= start <= stop, f"the vocabulary cannot run from {start} to {stop}")
    require_shape("target", target, len(x))
    logits = (wide(x) @ wide(weight).T).to(x.dtype)
    largest = wide(logits).amax(1)
    shifted = logits - largest[:, None]
    is_elsewhere = (target < start) | (target >= stop)
    labels = (target - start).masked_fill_(is_elsewhere, 0)
    predicted = shifted.gather(1, labels.long()[:, None])[:, 0].masked_fill_(is_elsewhere, 0)
    by_byte = pad(is_elsewhere, (0, -len(x) % _BITS), value=True).view(-1, _BITS)
    mask = (by_byte * _bit_values(x)).sum(1)
    return largest, shifted.exp_().sum(1), predicted, mask, labels, logits


def _softmax(logits: Tensor, largest: Tensor, total: Tensor) -> Tensor:
    for statistic in (largest, total):
        require_shape("a softmax statistic", statistic, len(logits))
    return (logits - largest[:, None]).exp_().div_(total[:, None])


@kernel()
def aclnnFusedCrossEntropyLossWithMaxSum(
    largest: Tensor,
    total: Tensor,
    predicted: Tensor,
    smoothing: Float32,
    x: Tensor | None,
    weight: Tensor | None,
    logits: Tensor | None,
) -> tuple[Tensor, Tensor | None]:
    require(smoothing == 0, "the label smoothing must be 0")
    require(x is None and weight is None, "input and weight must be NULL")
    require_shape("predictedLogits", predicted, *total.shape)
    return total.log() - predicted, None if logits is None else _softmax(logits, largest, total)


@kernel()
def aclnnFusedLinearCrossEntropyLossGrad(
    grad: Tensor,
    x: Tensor,
    weight: Tensor,
    mask: Tensor,
    labels: Tensor,
    smoothing: Float32,
    largest: Tensor | None,
    total: Tensor | None,
    softmax: Tensor | None,
) -> tuple[Tensor, Tensor]:
    require(smoothing == 0, "the label smoothing must be 0")
    require_shape("grad", grad, len(x))
    require_shape("maskedTarget", labels, len(x))
    require(len(mask) * _BITS >= len(x), f"targetMask needs a bit for each of {len(x)} targets")
    if softmax is None:
        if largest is None or total is None:
            raise ValueError("without softmax, logitsMax and sumExpLogits must not be NULL")
        softmax = _softmax((wide(x) @ wide(weight).T).to(x.dtype), largest, total)
    is_here = (mask[:, None] & _bit_values(x) == 0).view(-1, 1)[: len(x)]
    d_logits = softmax.scatter_add(1, labels.long()[:, None], -is_here.float()).mul_(grad[:, None])
    return d_logits @ wide(weight), d_logits.T @ wide(x)
