"""Takes a test's inputs to the npu, and compares its results with exact ones."""

import torch
from torch.utils._pytree import tree_leaves, tree_map_only


def _moved(x):
    if x.is_npu:
        return x
    is_transposed = x.dim() > 1 and not x.is_contiguous() and x.mT.is_contiguous()
    moved = x.detach().mT.npu().mT if is_transposed else x.detach().npu()
    return moved.requires_grad_(x.requires_grad)


def on_npu(tree):
    """Each CPU tensor in it as a new leaf on the npu. A transposed matrix stays transposed."""
    return tree_map_only(torch.Tensor, _moved, tree)


def npu_call(operator, *args, **kwargs):
    """Takes and returns CPU tensors."""
    return tree_map_only(torch.Tensor, torch.Tensor.cpu, operator(*on_npu(args), **on_npu(kwargs)))


def assert_near(actual, expected, tolerance=None):
    """Within one rounding of the result's dtype, and float32's error on the largest term.

    A result that is rounded on its way states a `tolerance`, relative to the largest finite element.
    """
    for ours, theirs in zip(tree_leaves(actual), tree_leaves(expected), strict=True):
        ours, theirs = ours.detach().cpu(), theirs.detach().double()
        largest = theirs.nan_to_num(0, 0, 0).abs().max().item() if theirs.numel() else 0
        if not ours.is_floating_point():
            rtol = atol = 0
        elif tolerance:
            rtol, atol = 0, tolerance * max(largest, 1e-2)
        else:
            rtol, atol = max(torch.finfo(ours.dtype).eps, 1e-5), 1e-5 * largest + 1e-7
        torch.testing.assert_close(ours.double(), theirs, rtol=rtol, atol=atol)


def assert_rounds_to(actual, exact):
    tolerance = 4 * torch.finfo(actual.dtype).eps
    torch.testing.assert_close(actual.cpu().double(), exact, rtol=tolerance, atol=tolerance)
