"""CANN's CIoU kernels in ordinary torch calls, for where it has none.

That is the gradient on Ascend950, the gradient of "iof" everywhere, float64, and other devices.
Boxes are [4, N]; a pair of rows (x, y) is handled at once.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

_ASPECT_WEIGHT = 4 / math.pi**2
_EPSILON = 1e-9


def corners(boxes: Tensor, centered: bool) -> tuple[Tensor, Tensor]:
    first, second = boxes[:2], boxes[2:]
    return (first - second / 2, first + second / 2) if centered else (first, second)


def _area(size: Tensor) -> Tensor:
    return size[0] * size[1]


def _squared_length(size: Tensor) -> Tensor:
    return (size * size).sum(0)


def _swapped(size: Tensor) -> Tensor:
    return torch.stack((size[1], size[0]))


class _Pairs:
    """The lengths that the score and its gradient share."""

    def __init__(self, boxes: Tensor, gtboxes: Tensor, centered: bool, mode: str) -> None:
        if mode not in ("iou", "iof"):
            raise RuntimeError(f"mode must be 'iou' or 'iof', not {mode!r}")
        self.low, self.high = corners(boxes, centered)
        self.gt_low, self.gt_high = corners(gtboxes, centered)
        self.size = (self.high - self.low).clamp(min=0) + _EPSILON
        self.gt_size = (self.gt_high - self.gt_low).clamp(min=0) + _EPSILON
        self.reach = self.high.minimum(self.gt_high) - self.low.maximum(self.gt_low)
        self.overlap = self.reach.clamp(min=0)
        hull = self.high.maximum(self.gt_high) - self.low.minimum(self.gt_low)
        self.hull = hull.clamp(min=0) + _EPSILON
        self.offset = (self.low + self.high - self.gt_low - self.gt_high) / 2

        shared, self.base = _area(self.overlap), _area(self.gt_size)
        if mode == "iou":
            self.base = self.base + _area(self.size) - shared
        self.iou = shared / self.base
        self.diagonal = _squared_length(self.hull)
        self.distance = _squared_length(self.offset) / self.diagonal

    def atan_sub(self) -> Tensor:
        return (self.gt_size[0] / self.gt_size[1]).atan() - (self.size[0] / self.size[1]).atan()

    def alpha(self, atan_sub: Tensor) -> Tensor:
        v = _ASPECT_WEIGHT * atan_sub * atan_sub
        return v / (v - self.iou + 1 + _EPSILON)


def forward(boxes: Tensor, gtboxes: Tensor, trans: bool, mode: str) -> tuple[Tensor, Tensor]:
    pairs = _Pairs(boxes, gtboxes, trans, mode)
    atan_sub = pairs.atan_sub()
    aspect = pairs.alpha(atan_sub) * _ASPECT_WEIGHT * atan_sub * atan_sub
    return (pairs.iou - pairs.distance - aspect).unsqueeze(0), atan_sub.unsqueeze(0)


def backward(
    grad: Tensor, boxes: Tensor, gtboxes: Tensor, atan_sub: Tensor, trans: bool, mode: str
) -> tuple[Tensor, Tensor]:
    """As in CANN's kernel, alpha is a constant, and a tied edge's gradient goes to `gtboxes`."""
    p = _Pairs(boxes, gtboxes, trans, mode)
    d_base = -grad * p.iou / p.base
    d_shared = grad / p.base - d_base if mode == "iou" else grad / p.base
    d_overlap = (d_shared * _swapped(p.overlap)).masked_fill(p.reach < 0, 0)
    d_hull = 2 * grad * p.distance / p.diagonal * p.hull
    shift = -grad / p.diagonal * p.offset
    d_angle = -2 * _ASPECT_WEIGHT * grad * p.alpha(atan_sub[0]) * atan_sub[0]

    def d_size(size: Tensor, d_area: Tensor | float, d_own_angle: Tensor) -> Tensor:
        turn = d_own_angle / _squared_length(size)
        return torch.stack(((d_area + turn) * size[1], (d_area - turn) * size[0]))

    def in_format(d_low: Tensor, d_high: Tensor) -> Tensor:
        return torch.cat((d_low + d_high, (d_high - d_low) / 2) if trans else (d_low, d_high))

    # What the edges of `boxes` set of the overlap and the hull; those of `gtboxes` set the rest.
    low_edge = d_overlap * (p.low > p.gt_low) + d_hull * (p.low < p.gt_low)
    high_edge = d_overlap * (p.high < p.gt_high) + d_hull * (p.high > p.gt_high)
    own = d_size(p.size, d_base if mode == "iou" else 0.0, -d_angle)
    other = d_size(p.gt_size, d_base, d_angle) + d_overlap + d_hull
    return (
        in_format(shift - own - low_edge, shift + own + high_edge),
        in_format(low_edge - shift - other, other - shift - high_edge),
    )
