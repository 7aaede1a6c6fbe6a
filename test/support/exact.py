"""Compares a fused operator, whose tensors have dtypes of their own, with a formula in float64."""

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from support.npu import assert_near, on_npu

TOLERANCES = {torch.float32: 1e-4, torch.float16: 3e-3, torch.bfloat16: 2e-2}


def random(*shape, dtype=torch.float16, grad=False, scale=1):
    return (torch.randn(shape) * scale).to(dtype).requires_grad_(grad)


def ints(values):
    return torch.tensor(values, dtype=torch.int32)


def in_float64(tree):
    def widen(x):
        return x.detach().double().requires_grad_(x.requires_grad) if x.is_floating_point() else x

    return tree_map_only(torch.Tensor, widen, tree)


def _assert_within(actual, expected, tolerance):
    for ours, theirs in zip(tree_leaves(actual), tree_leaves(expected), strict=True):
        assert_near(ours, theirs, tolerance or TOLERANCES.get(ours.dtype))


def assert_like_formula(operator, formula, *inputs, tolerance=None):
    """The results agree, and so do the gradients of the inputs that require one."""
    ours, theirs = on_npu(inputs), in_float64(inputs)
    actual, expected = tree_leaves(operator(*ours)), tree_leaves(formula(*theirs))
    _assert_within(actual, expected, tolerance)
    if not any(getattr(x, "requires_grad", False) for x in tree_leaves(inputs)):
        return
    pairs = [pair for pair in zip(actual, expected, strict=True) if pair[0].requires_grad]
    upstream = [torch.randn(y.shape).to(y.dtype) for y, _ in pairs]
    torch.autograd.backward([y for y, _ in pairs], on_npu(upstream))
    torch.autograd.backward([y for _, y in pairs], in_float64(upstream))
    for mine, model in zip(tree_leaves(ours), tree_leaves(theirs), strict=True):
        if getattr(model, "requires_grad", False):
            _assert_within(mine.grad, model.grad, tolerance)
