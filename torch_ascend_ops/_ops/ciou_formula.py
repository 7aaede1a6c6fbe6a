"""CANN's CIoU kernels in ordinary torch calls, for where it has none.

That is the gradient on Ascend950, the gradient of "iof" everywhere, float64, and other devices.
Boxes are [4, N]; a pair of rows (x, y) is handled at once.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

_ASPECT_WEIGHT = 4 / math.pi**2
_EPSILON, _TINY = 1e-9, 1e-16
_MAX_ASPECT = 1e4
_TORCHVISION_EPSILON = 1e-7


def _corners(boxes: Tensor, centered: bool) -> tuple[Tensor, Tensor]:
    first, second = boxes[:2], boxes[2:]
    return (first - second / 2, first + second / 2) if centered else (first, second)


def _area(size: Tensor) -> Tensor:
    return size[0] * size[1]


def _squared_length(size: Tensor) -> Tensor:
    return (size * size).sum(0)


def _swapped(size: Tensor) -> Tensor:
    return torch.stack((size[1], size[0]))


def _alpha(atan_sub: Tensor, iou: Tensor) -> Tensor:
    v = _ASPECT_WEIGHT * atan_sub * atan_sub
    return v / (v - iou + 1 + _EPSILON)


class _Pairs:
    """The lengths that the score and its gradient share."""

    def __init__(self, boxes: Tensor, gtboxes: Tensor, centered: bool, mode: str) -> None:
        if mode not in ("iou", "iof"):
            raise RuntimeError(f"mode must be 'iou' or 'iof', not {mode!r}")
        self._mode = mode
        self.low, self.high = _corners(boxes, centered)
        self.gt_low, self.gt_high = _corners(gtboxes, centered)
        self.size, self.gt_size = self.high - self.low, self.gt_high - self.gt_low
        self.reach = self.high.minimum(self.gt_high) - self.low.maximum(self.gt_low)
        self.hull = self.high.maximum(self.gt_high) - self.low.minimum(self.gt_low)
        self.offset = (self.low + self.high - self.gt_low - self.gt_high) / 2

    def base(self, area: Tensor, gt_area: Tensor, shared: Tensor) -> Tensor:
        """What the shared area is divided by."""
        return gt_area + area - shared if self._mode == "iou" else gt_area


def forward(boxes: Tensor, gtboxes: Tensor, trans: bool, mode: str) -> tuple[Tensor, Tensor]:
    """As in CANN's kernel, heights are padded, and an inverted box keeps its negative side."""
    p = _Pairs(boxes, gtboxes, trans, mode)
    size, gt_size, reach = (
        torch.stack((pair[0], pair[1] + _EPSILON)) for pair in (p.size, p.gt_size, p.reach)
    )
    shared = _area(reach.clamp(min=0))
    iou = shared / p.base(_area(size + _TINY), _area(gt_size + _TINY), shared)
    distance = _squared_length(p.offset) / (_squared_length(p.hull) + _TINY)
    angle, gt_angle = (
        (each[0] / each[1]).clamp(max=_MAX_ASPECT).atan() for each in (size, gt_size)
    )
    atan_sub = gt_angle - angle
    aspect = _alpha(atan_sub, iou) * _ASPECT_WEIGHT * atan_sub * atan_sub
    return (iou - distance - aspect).unsqueeze(0), atan_sub.unsqueeze(0)


def _angle(size: Tensor) -> Tensor:
    angle = (size[0] / size[1]).atan_()
    # CANN's nan_to_num takes no float64.
    return angle.masked_fill_(angle.isnan(), 0)


def score_without_overlap(boxes: Tensor, gtboxes: Tensor, centered: bool) -> Tensor:
    """torchvision's score for pairs that share no area. A point, which it gives NaN, has angle 0."""
    (low, high), (gt_low, gt_high) = _corners(boxes, centered), _corners(gtboxes, centered)
    offset = (low - gt_low).add_(high - gt_high).div_(2)
    hull = high.maximum(gt_high).sub_(low.minimum(gt_low))
    distance = _squared_length(offset).div_(_squared_length(hull).add_(_TORCHVISION_EPSILON))
    turn = _angle(gt_high - gt_low).sub_(_angle(high - low))
    v = (turn * turn).mul_(_ASPECT_WEIGHT)
    return (v * v).div_(-1 - v).sub_(distance)


def backward(
    grad: Tensor, boxes: Tensor, gtboxes: Tensor, atan_sub: Tensor, trans: bool, mode: str
) -> tuple[Tensor, Tensor]:
    """As in CANN's kernel, alpha is a constant, and a tied edge's gradient goes to `gtboxes`."""
    p = _Pairs(boxes, gtboxes, trans, mode)
    size, gt_size, hull = (pair.clamp(min=0) + _EPSILON for pair in (p.size, p.gt_size, p.hull))
    overlap, diagonal = p.reach.clamp(min=0), _squared_length(hull)
    shared = _area(overlap)
    base = p.base(_area(size), _area(gt_size), shared)
    iou, distance = shared / base, _squared_length(p.offset) / diagonal

    d_base = -grad * iou / base
    d_shared = grad / base - d_base if mode == "iou" else grad / base
    d_overlap = (d_shared * _swapped(overlap)).masked_fill(p.reach < 0, 0)
    d_hull = 2 * grad * distance / diagonal * hull
    shift = -grad / diagonal * p.offset
    d_angle = -2 * _ASPECT_WEIGHT * grad * _alpha(atan_sub[0], iou) * atan_sub[0]

    def d_size(size: Tensor, d_area: Tensor | float, d_own_angle: Tensor) -> Tensor:
        turn = d_own_angle / _squared_length(size)
        return torch.stack(((d_area + turn) * size[1], (d_area - turn) * size[0]))

    def in_format(d_low: Tensor, d_high: Tensor) -> Tensor:
        return torch.cat((d_low + d_high, (d_high - d_low) / 2) if trans else (d_low, d_high))

    # What the edges of `boxes` set of the overlap and the hull; those of `gtboxes` set the rest.
    low_edge = d_overlap * (p.low > p.gt_low) + d_hull * (p.low < p.gt_low)
    high_edge = d_overlap * (p.high < p.gt_high) + d_hull * (p.high > p.gt_high)
    own = d_size(size, d_base if mode == "iou" else 0.0, -d_angle)
    other = d_size(gt_size, d_base, d_angle) + d_overlap + d_hull
    return (
        in_format(shift - own - low_edge, shift + own + high_edge),
        in_format(low_edge - shift - other, other - shift - high_edge),
    )
