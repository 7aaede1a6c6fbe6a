"""The overlap of boxes: IoU, and the GIoU and DIoU scores, which exist only as aclop operators."""

from collections.abc import Callable

import torch
from torch import Tensor

from .. import Float32, aclop, kernel, store, wide

# CANN adds these to heights, and to what it divides by.
_HEIGHT_EPS = 1e-9
_EPS = 1e-16


def _check_mode(mode: str) -> None:
    if mode not in ("iou", "iof"):
        raise ValueError(f"mode is {mode!r}, not 'iou' or 'iof'")


def _overlaps(
    boxes: Tensor, truths: Tensor, mode: str, eps: float, aligned: bool, shared_eps: float
) -> Tensor:
    """Each of [m, 4] corners against each of [n, 4], or against its own one if `aligned`."""
    _check_mode(mode)
    for tensor in (boxes, truths):
        if tensor.dim() != 2 or tensor.shape[1] != 4:
            raise ValueError(f"boxes must have shape [N, 4], not {list(tensor.shape)}")
    if boxes.dtype != truths.dtype:
        raise TypeError(f"the boxes are {boxes.dtype} and {truths.dtype}; they must be alike")
    if eps < 0 or (aligned and len(boxes) != len(truths)):
        raise ValueError("eps cannot be negative, and aligned boxes must be equal in number")
    low, high = wide(boxes)[:, None].chunk(2, dim=-1)
    true_low, true_high = wide(truths).unsqueeze(1 if aligned else 0).chunk(2, dim=-1)
    shared = (high.minimum(true_high) - low.maximum(true_low) + shared_eps).clamp(min=0).prod(-1)
    area, true_area = (high - low + eps).prod(-1), (true_high - true_low + eps).prod(-1)
    return shared / (true_area if mode == "iof" else area + true_area - shared)


@kernel()
def aclnnIou(boxes: Tensor, truths: Tensor, mode: str, eps: Float32, aligned: bool) -> Tensor:
    return _overlaps(boxes, truths, mode, eps, aligned, shared_eps=eps)


@aclop("Iou", writes=True)
def _iou(
    boxes: Tensor,
    truths: Tensor,
    out: Tensor,
    *,
    mode: str = "iou",
    eps: float = 1.0,
    aligned: bool = False,
) -> None:
    # Unlike aclnn's, this kernel widens only the boxes by eps, so equal boxes score below 1.
    overlap = _overlaps(boxes, truths, mode, eps, aligned, shared_eps=0)
    store(out, overlap if aligned else overlap.T)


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
        first, second = wide(boxes).chunk(2)
        return (first - second / 2, first + second / 2) if is_centred else (first, second)

    def overlap(self, mode: str) -> Tensor:
        return self.shared / (self.true_area if mode == "iof" else self.union)

    def empty_share_of_hull(self) -> Tensor:
        area = self.hull.prod(0) + _EPS
        return (area - self.union) / area

    def distance_over_diagonal(self) -> Tensor:
        return self.offset.square().sum(0) / (self.hull.square().sum(0) + _EPS)


def _check_pairs(boxes: Tensor, truths: Tensor, is_cross: bool, mode: str) -> None:
    _check_mode(mode)
    if boxes.dim() != 2 or len(boxes) != 4 or boxes.shape != truths.shape:
        shapes = f"{list(boxes.shape)} and {list(truths.shape)}"
        raise ValueError(f"both sets of boxes must have shape [4, N], not {shapes}")
    if not {boxes.dtype, truths.dtype} <= {torch.float16, torch.float32}:
        raise TypeError(f"boxes must be float16 or float32, not {boxes.dtype} and {truths.dtype}")
    if is_cross:
        raise ValueError("CANN does not implement is_cross=True")


def _declare_score(name: str, penalty: Callable[[_Pairs], Tensor]) -> None:
    @aclop(name, writes=True)
    def forward(
        boxes: Tensor, truths: Tensor, out: Tensor, *, trans: bool, is_cross: bool, mode: str
    ) -> None:
        _check_pairs(boxes, truths, is_cross, mode)
        pairs = _Pairs(boxes, truths, trans)
        store(out, (pairs.overlap(mode) - penalty(pairs))[None])

    @aclop(f"{name}Grad", writes=True)
    def backward(
        grad: Tensor,
        boxes: Tensor,
        truths: Tensor,
        *outs: Tensor,
        trans: bool,
        is_cross: bool,
        mode: str,
    ) -> None:
        _check_pairs(boxes, truths, is_cross, mode)
        leaves = boxes.detach().requires_grad_(), truths.detach().requires_grad_()
        with torch.enable_grad():
            pairs = _Pairs(*leaves, trans)
            # CANN gives an IoF score the gradient of IoU.
            score = pairs.overlap("iou") - penalty(pairs)
        for out, value in zip(outs, torch.autograd.grad(score, leaves, grad.view(-1)), strict=True):
            store(out, value)


_declare_score("GIoU", _Pairs.empty_share_of_hull)
_declare_score("DIoU", _Pairs.distance_over_diagonal)
