"""`ciou()`: Complete IoU without the limits and the singularities of CANN's kernels."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from .._operator import broadcast_shape, soc_family
from .ciou_formula import score_without_overlap

_ops = torch.ops.torch_ascend_ops

_BOX_FORMATS = ("xyxy", "cxcywh")
_COLUMN_MULTIPLE_ON_950 = 1024
# Boxes further apart than this have overflowed, and their NaN must stay visible.
_SANE_DIFFERENCE = 1e9
_MANY_PAIRS = 1 << 14


def ciou(boxes1: Tensor, boxes2: Tensor, *, box_format: str = "xyxy") -> Tensor:
    """The Complete IoU score of pairs of boxes. `1 - ciou(...)` is the loss.

    Args:
        boxes1, boxes2: `[..., 4]` tensors that broadcast together.
        box_format: `"xyxy"` for corners, or `"cxcywh"` for centre and size.

    Returns:
        Scores of shape `[...]`, differentiable in both inputs. They have the boxes' dtype, or
        float32 for integers and under autocast. Half-precision boxes are computed in float32.
    """
    for boxes in boxes1, boxes2:
        if not isinstance(boxes, Tensor):
            raise TypeError(f"ciou takes tensors, not {type(boxes).__name__}")
    if box_format not in _BOX_FORMATS:
        raise ValueError(f"box_format is {box_format!r}; it must be 'xyxy' or 'cxcywh'")
    if boxes1.shape[-1:] != (4,) or boxes2.shape[-1:] != (4,):
        raise ValueError(f"boxes must have shape [..., 4], not {boxes1.shape} and {boxes2.shape}")
    if boxes1.device != boxes2.device:
        raise RuntimeError(f"boxes1 is on {boxes1.device}, but boxes2 is on {boxes2.device}")
    given = torch.promote_types(boxes1.dtype, boxes2.dtype)
    wide = torch.promote_types(given, torch.float32)
    shape = broadcast_shape(boxes1, boxes2)

    def as_rows(boxes: Tensor) -> Tensor:
        rows = boxes.to(wide).expand(shape).movedim(-1, 0)
        return rows.contiguous().view(4, math.prod(shape[:-1]))

    score, _ = _ops._ciou(as_rows(boxes1), as_rows(boxes2), box_format == "cxcywh")
    autocasts = not boxes1.is_meta and torch.is_autocast_enabled(boxes1.device.type)
    keeps_dtype = given.is_floating_point and not autocasts
    return score.view(shape[:-1]).to(given if keeps_dtype else wide)


def has_kernel(boxes: Tensor, gtboxes: Tensor, trans: bool, mode: str) -> bool:
    """A graph cannot capture the aclop kernels of the chips below Ascend950."""
    if boxes.device.type != "npu" or boxes.numel() == 0:
        return False
    return soc_family() == "Ascend950" or not _is_capturing()


def has_gradient_kernel(
    grad: Tensor, boxes: Tensor, gtboxes: Tensor, atan_sub: Tensor, trans: bool, mode: str
) -> bool:
    """CIoUGrad ignores its mode, and would give "iof" the gradient of "iou"."""
    return mode == "iou" and has_kernel(boxes, gtboxes, trans, mode)


def _padded(boxes: Tensor) -> Tensor:
    missing = -boxes.shape[1] % _COLUMN_MULTIPLE_ON_950
    if not missing or boxes.device.type != "npu" or soc_family() != "Ascend950":
        return boxes
    return torch.cat((boxes, boxes.new_ones((4, missing))), dim=1)


def kernel_scores(boxes: Tensor, gtboxes: Tensor, trans: bool) -> tuple[Tensor, Tensor]:
    """What the kernel gives, for any N on any SoC."""
    results = _ops._ciou_forward(_padded(boxes), _padded(gtboxes), trans, "iou")
    score, atan_sub = (result[0, : boxes.shape[1]] for result in results)
    return score, atan_sub


def _collapsed_sides(boxes: Tensor, centered: bool) -> Tensor:
    return boxes[2:] <= 0 if centered else boxes[2:] <= boxes[:2]


def _may_have_any(flags: Tensor) -> bool:
    """Looking waits for the device, which pays only for many pairs, and graph capture forbids."""
    if flags.shape[1] < _MANY_PAIRS or (flags.device.type == "npu" and _is_capturing()):
        return True
    return bool(flags.any())


def _is_capturing() -> bool:
    return torch.get_device_module("npu").is_current_stream_capturing()


def forward(boxes: Tensor, gtboxes: Tensor, trans: bool) -> tuple[Tensor, Tensor]:
    score, atan_sub = kernel_scores(boxes, gtboxes, trans)
    # The kernel pads heights, which gives two flat boxes an overlap.
    collapsed = _collapsed_sides(boxes, trans) | _collapsed_sides(gtboxes, trans)
    if _may_have_any(collapsed):
        apart = score_without_overlap(boxes, gtboxes, trans)
        score = torch.where(collapsed[0] | collapsed[1], apart, score)
    # The kernel divides by zero for boxes that are equal, or too close for float32 to tell apart.
    difference = (boxes - gtboxes).abs_().amax(0)
    singular = (difference < _SANE_DIFFERENCE) & ~score.isfinite()
    return score.masked_fill_(singular | (difference == 0), 1), atan_sub


def backward(
    grad: Tensor, boxes: Tensor, gtboxes: Tensor, atan_sub: Tensor, trans: bool
) -> tuple[Tensor, Tensor]:
    # A point has no aspect ratio, and two empty boxes have no IoU. Left to the kernel's epsilons,
    # those gradients are near 1e9, which float16 cannot hold.
    (no_width, no_height), (no_gt_width, no_gt_height) = (
        _collapsed_sides(boxes, trans),
        _collapsed_sides(gtboxes, trans),
    )
    has_point = (no_width & no_height) | (no_gt_width & no_gt_height)
    both_empty = (no_width | no_height) & (no_gt_width | no_gt_height)
    atan_sub = atan_sub.masked_fill(has_point, 0).unsqueeze(0)
    half = grad.masked_fill(both_empty, 0) / 2
    # The kernel gives a tied edge's gradient to its second box, where torch shares it. The score
    # is symmetric, so averaging the two orders shares it too, and leaves equal boxes at rest.
    first, second = _ops._ciou_backward(half, boxes, gtboxes, atan_sub, trans, "iou")
    other_second, other_first = _ops._ciou_backward(half, gtboxes, boxes, -atan_sub, trans, "iou")
    return first.add_(other_first), second.add_(other_second)
