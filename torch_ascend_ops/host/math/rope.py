"""Rotary position embeddings: each pair of features is turned by an angle that its position sets."""

import torch
from torch import Tensor

from ..._cann.checks import require
from ..._cann.operators.rotary.embeddings import Pairing
from .precision import wide


def _pairs(x: Tensor, pairing: Pairing) -> Tensor:
    """A view whose last dimension but one is the pair."""
    multiple = 4 if pairing == Pairing.QUARTER else 2
    require(x.shape[-1] % multiple == 0, f"the head size is {x.shape[-1]}, not even in each part")
    groups = {Pairing.INTERLEAVE: x.shape[-1] // 2, Pairing.QUARTER: 2}.get(pairing, 1)
    return x.unflatten(-1, (groups, 2, x.shape[-1] // max(1, 2 * groups)))


def arranged(x: Tensor, pairing: Pairing) -> Tensor:
    """In float32, and in the result's order."""
    if pairing != Pairing.INTERLEAVE_HALF:
        return wide(x)
    return _pairs(wide(x), Pairing.INTERLEAVE).squeeze(-1).mT.flatten(-2)


def turned(x: Tensor, pairing: Pairing) -> Tensor:
    """Each pair of an `arranged` tensor turned by a right angle."""
    first, second = _pairs(x, pairing).unbind(-2)
    return torch.stack([-second, first], -2).flatten(-3)


def rotate(x: Tensor, cos: Tensor, sin: Tensor, pairing: Pairing = Pairing.HALF) -> Tensor:
    x = arranged(x, pairing)
    return (x * cos).addcmul_(turned(x, pairing), sin)


def rotate_start(x: Tensor, cos: Tensor, sin: Tensor, pairing: Pairing) -> Tensor:
    """Only as many features as `cos` has are turned."""
    count = cos.shape[-1]
    require(count <= x.shape[-1], f"cos has {count} features, and a head only {x.shape[-1]}")
    start = rotate(x[..., :count], cos, sin, pairing)
    return start if count == x.shape[-1] else torch.cat([start, x[..., count:]], -1)
