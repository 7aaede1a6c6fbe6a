"""The overlap of boxes: IoU, and the GIoU and DIoU scores, which exist only as aclop operators."""

import functools
from collections.abc import Callable
from typing import Any

from torch import Tensor

from ...math.autograd import gradients
from .. import Float32, aclop, kernel, wide

# CANN adds these to heights, and to what it divides by.
_HEIGHT_EPS = 1e-9
_EPS = 1e-16


def _overlaps(
    boxes: Tensor, truths: Tensor, mode: str, eps: float, aligned: bool, shared_eps: float
) -> Tensor:
    """Each of [m, 4] corners against each of [n, 4], or against its own one if `aligned`."""
    low, high = wide(boxes)[:, None].chunk(2, dim=-1)
    true_low, true_high = wide(truths).unsqueeze(1 if aligned else 0).chunk(2, dim=-1)
    shared = (high.minimum(true_high) - low.maximum(true_low) + shared_eps).clamp(min=0).prod(-1)
    area, true_area = (high - low + eps).prod(-1), (true_high - true_low + eps).prod(-1)
    return shared / (true_area if mode == "iof" else area + true_area - shared)


@kernel()
def aclnnIou(boxes: Tensor, truths: Tensor, mode: str, eps: Float32, aligned: bool) -> Tensor:
    return _overlaps(boxes, truths, mode, eps, aligned, shared_eps=eps)


@aclop("Iou")
def _iou(
    boxes: Tensor, truths: Tensor, mode: str = "iou", eps: float = 1, aligned: bool = False
) -> Tensor:
    # Unlike aclnn's, this kernel widens only the boxes by eps, so equal boxes score below 1.
    overlap = _overlaps(boxes, truths, mode, eps, aligned, shared_eps=0)
    return overlap if aligned else overlap.T


class _Pairs:
    """The geometry of [4, N] boxes and their ground truths. On a tied edge, the truth counts."""

    def __init__(self, boxes: Tensor, truths: Tensor, is_centred: bool) -> None:
        (low, high), (true_low, true_high) = (self._corners(t, is_centred) for t in (boxes, truths))
        eps = boxes.new_tensor([[0], [_HEIGHT_EPS]])
        inner = high.where(high < true_high, true_high) - low.where(low > true_low, true_low)
        self.hull = high.where(high > true_high, true_high) - low.where(low < true_low, true_low)
        self.offset = (low + high - true_low - true_high) / 2
        self.shared = (inner + eps).clamp(min=0).prod(0)
        self.true_area = (true_high - true_low + eps + _EPS).prod(0)
        self.union = (high - low + eps + _EPS).prod(0) + self.true_area - self.shared

    @staticmethod
    def _corners(boxes: Tensor, is_centred: bool) -> tuple[Tensor, Tensor]:
        first, second = boxes.chunk(2)
        return (first - second / 2, first + second / 2) if is_centred else (first, second)

    def overlap(self, mode: str) -> Tensor:
        return self.shared / (self.true_area if mode == "iof" else self.union)

    def empty_share_of_hull(self) -> Tensor:
        area = self.hull.prod(0) + _EPS
        return (area - self.union) / area

    def distance_over_diagonal(self) -> Tensor:
        return self.offset.square().sum(0) / (self.hull.square().sum(0) + _EPS)


def _declare_score(name: str, penalty: Callable[[_Pairs], Tensor]) -> None:
    @aclop(name)
    def score(boxes: Tensor, truths: Tensor, trans: bool, is_cross: bool, mode: str) -> Tensor:
        pairs = _Pairs(boxes, truths, trans)
        return pairs.overlap(mode) - penalty(pairs)

    @aclop(f"{name}Grad", outputs=2)
    def backward(grad: Tensor, *both: Tensor, mode: str, **options: Any) -> tuple[Tensor, ...]:
        # CANN gives an IoF score the gradient of IoU.
        return gradients(functools.partial(score, mode="iou", **options), grad, *both)


_declare_score("GIoU", _Pairs.empty_share_of_hull)
_declare_score("DIoU", _Pairs.distance_over_diagonal)
