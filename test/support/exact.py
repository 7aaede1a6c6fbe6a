"""Compares a fused operator, whose tensors have dtypes of their own, with a formula in float64."""

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

_TOLERANCES = {torch.float32: 1e-4, torch.float16: 3e-3, torch.bfloat16: 2e-2}


def random(*shape, dtype=torch.float16, grad=False, scale=1):
    return (torch.randn(shape) * scale).to(dtype).requires_grad_(grad)


def ints(values):
    return torch.tensor(values, dtype=torch.int32)


def on_npu(tree):
    return tree_map_only(
        torch.Tensor, lambda x: x.detach().npu().requires_grad_(x.requires_grad), tree
    )


def in_float64(tree):
    def widen(x):
        return x.detach().double().requires_grad_(x.requires_grad) if x.is_floating_point() else x

    return tree_map_only(torch.Tensor, widen, tree)


def assert_near(actual, expected, tolerance=None):
    """Relative to the largest finite element expected; by default, as the dtype allows."""
    for ours, theirs in zip(tree_leaves(actual), tree_leaves(expected), strict=True):
        ours, theirs = ours.detach().cpu(), theirs.detach().double()
        scale = theirs.nan_to_num(0, 0, 0).abs().max().item() if theirs.numel() else 0
        allowed = (tolerance or _TOLERANCES[ours.dtype]) if ours.is_floating_point() else 0
        torch.testing.assert_close(ours.double(), theirs, rtol=0, atol=allowed * max(scale, 1e-2))


def assert_like_formula(operator, formula, *inputs, tolerance=None):
    """The results agree, and so do the gradients of the inputs that require one."""
    ours, theirs = on_npu(inputs), in_float64(inputs)
    actual, expected = tree_leaves(operator(*ours)), tree_leaves(formula(*theirs))
    assert_near(actual, expected, tolerance)
    if not any(getattr(x, "requires_grad", False) for x in tree_leaves(inputs)):
        return
    pairs = [pair for pair in zip(actual, expected, strict=True) if pair[0].requires_grad]
    upstream = [torch.randn(y.shape).to(y.dtype) for y, _ in pairs]
    torch.autograd.backward([y for y, _ in pairs], on_npu(upstream))
    torch.autograd.backward([y for _, y in pairs], in_float64(upstream))
    for mine, model in zip(tree_leaves(ours), tree_leaves(theirs), strict=True):
        if getattr(model, "requires_grad", False):
            assert_near(mine.grad, model.grad, tolerance)
