"""torchvision's `complete_box_iou_loss` on the CIoU kernels, for the compile backend.

The two agree on ordinary boxes. They differ in their epsilons, and in how they treat ties and
boxes without area, so pairs where that could show are handed to torchvision itself.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator

import torch
from torch import Tensor
from torch._C import DispatchKey

from .ciou import kernel_scores

_ops = torch.ops.torch_ascend_ops

# torchvision adds 1e-7 to the union's area, whatever `eps` is. This keeps the effect under 1e-5.
_MIN_AREA = 1e-2
# The kernels add 1e-9 to a side, and clamp the aspect ratio.
_MIN_SIDE, _MAX_ASPECT = 1e-4, 1e4
# Outside this range the boxes are all but equal, where the kernels may divide by zero.
_MIN_LOSS, _MAX_LOSS = 1e-3, 3.0
# For this many pairs, a few hundred launches take longer than the CPU does.
_FEW = 4096


def _are_large_or_apart(boxes: Tensor, gtboxes: Tensor, sides: Tensor, gt_sides: Tensor) -> Tensor:
    """The epsilon in the union does not show where the boxes share nothing, and lie well apart."""
    passes = torch.maximum(sides[0] * sides[1], gt_sides[0] * gt_sides[1]) > _MIN_AREA
    small = (~passes).nonzero()[:, 0]
    first, second = boxes.index_select(1, small), gtboxes.index_select(1, small)
    gap = torch.maximum(first[:2] - second[2:], second[:2] - first[2:]).amax(0)
    return passes.index_copy_(0, small, gap > math.sqrt(_MIN_AREA))


def _tests(boxes: Tensor, gtboxes: Tensor, loss: Tensor) -> Iterator[Tensor]:
    """An ordinary pair passes them all. Every comparison is false for NaN.

    A test that the extremes settle is left out. For boxes in pixels, that is nearly always each.
    """
    sides, gt_sides = boxes[2:] - boxes[:2], gtboxes[2:] - gtboxes[:2]
    extremes = torch.stack([end for values in (sides, gt_sides, loss) for end in values.aminmax()])
    shortest, longest, gt_shortest, gt_longest, least, most = extremes.tolist()

    def all_sides_exceed(floor: float) -> bool:
        return shortest > floor and gt_shortest > floor

    if not all_sides_exceed(max(_MIN_SIDE, longest / _MAX_ASPECT, gt_longest / _MAX_ASPECT)):
        floors = torch.maximum(sides[0], gt_sides[0]).div_(_MAX_ASPECT).clamp_min_(_MIN_SIDE)
        yield torch.minimum(*torch.minimum(sides, gt_sides)) > floors
    if not (least > _MIN_LOSS and most < _MAX_LOSS):
        yield (loss > _MIN_LOSS) & (loss < _MAX_LOSS)
    if not all_sides_exceed(math.sqrt(_MIN_AREA)):
        yield _are_large_or_apart(boxes, gtboxes, sides, gt_sides)


def _share_no_edge(boxes: Tensor, gtboxes: Tensor) -> Tensor:
    """Along each axis, both edges of one box are compared with both of the other."""
    apart = boxes.unflatten(0, (2, 1, 2)) != gtboxes.unflatten(0, (1, 2, 2))
    return apart.flatten(0, 2).all(0)


def _gather(tensor: Tensor, columns: Tensor) -> Tensor:
    chosen = tensor.detach().index_select(-1, columns)
    return chosen.cpu() if len(columns) <= _FEW else chosen


def _stock_loss(boxes: Tensor, gtboxes: Tensor, eps: float) -> Tensor:
    from torchvision.ops import complete_box_iou_loss

    return complete_box_iou_loss(boxes.t(), gtboxes.t(), "none", eps)


def forward(boxes: Tensor, gtboxes: Tensor, eps: float) -> tuple[Tensor, Tensor, Tensor]:
    score, atan_sub = kernel_scores(boxes, gtboxes, False)
    loss = 1 - score
    tests = list(_tests(boxes, gtboxes, loss)) if loss.numel() else []
    if not tests:
        return loss, atan_sub, torch.ones_like(loss, dtype=torch.bool)
    ordinary = functools.reduce(torch.bitwise_and, tests)
    others = (~ordinary).nonzero()[:, 0]
    if len(others):
        stock = _stock_loss(_gather(boxes, others), _gather(gtboxes, others), eps)
        loss.index_copy_(0, others, stock.to(loss.device))
    return loss, atan_sub, ordinary


def backward(
    grad: Tensor, boxes: Tensor, gtboxes: Tensor, atan_sub: Tensor, ordinary: Tensor, eps: float
) -> tuple[Tensor, Tensor]:
    gradients = _ops._ciou_backward(-grad, boxes, gtboxes, atan_sub[None], False, "iou")
    others = (~(ordinary & _share_no_edge(boxes, gtboxes))).nonzero()[:, 0]
    if len(others):
        # The dispatcher runs a kernel with autograd switched off.
        with (
            torch._C._SetExcludeDispatchKeyGuard(DispatchKey.AutogradFunctionality, False),
            torch.enable_grad(),
        ):
            pair = [_gather(rows, others).requires_grad_() for rows in (boxes, gtboxes)]
            stock = torch.autograd.grad(
                _stock_loss(pair[0], pair[1], eps), pair, _gather(grad, others)
            )
        for gradient, part in zip(gradients, stock, strict=True):
            gradient.index_copy_(1, others, part.to(gradient.device))
    return gradients
