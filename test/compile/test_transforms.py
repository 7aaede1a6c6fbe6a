"""torch.func and forward-mode AD, through the rewrites, against the CPU."""

import pytest
import torch
from torch import func
from torch.autograd import forward_ad
from torchvision.ops import complete_box_iou_loss

from support.compiling import _frees_plans, assert_close, compiled  # noqa: F401
from support.npu import on_npu

# Overlapping, apart, and with a tied edge.
BOXES = torch.tensor([[0.0, 0, 10, 10], [1, 1, 4, 7], [1, 2, 5, 9]])
TRUTH = torch.tensor([[1.0, 2, 13, 16], [6, 0, 9, 5], [1, 3, 6, 8]])


def box_loss(a, b):
    return complete_box_iou_loss(a, b)


def fills(a, b):
    return torch.where(b > 8, 1.5, (a * a).masked_fill(b < 2, 3) * a)


def jvp(function, a, b):
    return func.jvp(function, (a, b), (torch.ones_like(a), a / 8))


def dual(function, a, b):
    with forward_ad.dual_level():
        return tuple(forward_ad.unpack_dual(function(forward_ad.make_dual(a, b / 8), b)))


def grad(function, a, b):
    return func.grad(lambda a, b: function(a, b).sum(), (0, 1))(a, b)


@pytest.mark.parametrize(
    ("function", "transform"), [(box_loss, jvp), (box_loss, dual), (box_loss, grad), (fills, jvp)]
)
def test_a_transform_inside_the_compiled_function(function, transform):
    actual = compiled(lambda a, b: transform(function, a, b))(*on_npu([BOXES, TRUTH]))
    assert_close(actual, transform(function, BOXES, TRUTH))


def test_vmap_of_the_box_loss():
    actual = compiled(lambda a, b: func.vmap(box_loss)(a, b))(*on_npu([BOXES, TRUTH]))
    assert_close(actual, box_loss(BOXES, TRUTH))


@pytest.mark.parametrize("function", [box_loss, fills])
def test_dual_tensors_given_to_a_function_that_was_compiled_without_them(function):
    # Dynamo itself refuses to trace a dual input whole.
    ours, inputs = compiled(function, fullgraph=False), on_npu([BOXES, TRUTH])
    for _ in range(3):
        ours(*inputs)
    assert_close(dual(ours, *inputs), dual(function, BOXES, TRUTH))
