"""Compares a layer or a model on the NPU with the CPU, forward and backward."""

import copy
import functools

import torch
from torch.utils._pytree import tree_leaves, tree_map_only


def _results(function, inputs, device, dtype):
    def place(tensor):
        if not tensor.is_floating_point():
            return tensor.to(device)
        return tensor.detach().to(device, dtype, copy=True).requires_grad_(tensor.requires_grad)

    inputs = tree_map_only(torch.Tensor, place, inputs)
    state = {}
    if isinstance(function, torch.nn.Module):
        function = copy.deepcopy(function).to(device, dtype)
        state = dict([*function.named_parameters(), *function.named_buffers()])
    outputs = [leaf for leaf in tree_leaves(function(*inputs)) if isinstance(leaf, torch.Tensor)]
    assert outputs
    assert all(output.device.type == device for output in outputs)
    results = {f"output {i}": output for i, output in enumerate(outputs)}

    if differentiable := [output for output in outputs if output.requires_grad]:
        # Not the inputs' seed: a normalisation's gradient for its own input is nearly zero.
        generator = torch.Generator().manual_seed(1)
        weights = [torch.randn(y.shape, generator=generator).to(y) for y in differentiable]
        torch.autograd.backward(differentiable, weights)
    state |= {f"input {i}": leaf for i, leaf in enumerate(tree_leaves(inputs))}
    for name, tensor in state.items():
        if isinstance(tensor, torch.Tensor):
            results[name] = tensor
            if tensor.grad is not None:
                results[f"gradient of {name}"] = tensor.grad
    return {name: tensor.detach().cpu().double() for name, tensor in results.items()}


def _largest(*tensors):
    sizes = [tensor.nan_to_num(0, 0, 0).abs().max().item() for tensor in tensors if tensor.numel()]
    return max(sizes, default=0)


def assert_like_cpu(function, *inputs, reference=None, dtype=torch.float32, tolerance=1e-4):
    """Outputs, gradients and buffers agree with float32 on the CPU, where `reference` may stand in.

    The tolerance is relative to each tensor's largest element. Some tensors are about zero in
    exact arithmetic, such as the gradient of a bias before a batch norm, and hold mostly rounding
    errors. Float64 tells which; they may be off by a few times the CPU's own error.
    """
    expected = _results(reference or function, inputs, "cpu", torch.float32)
    actual = _results(function, inputs, "npu", dtype)
    exact = functools.cache(lambda: _results(reference or function, inputs, "cpu", torch.float64))
    assert actual.keys() == expected.keys()
    for name, theirs in expected.items():
        ours, scale = actual[name], _largest(theirs)
        assert ours.shape == theirs.shape, name
        allowed = tolerance * scale
        if _largest(ours - theirs) > allowed:
            noise = _largest(theirs - exact()[name])
            if noise > scale / 1000:
                coarseness = torch.finfo(dtype).eps / torch.finfo(torch.float32).eps
                allowed = max(allowed, min(8 * noise * coarseness, tolerance))
        torch.testing.assert_close(ours, theirs, rtol=0, atol=allowed, msg=f"{name}: {{}}".format)


def leaf(*shape):
    return torch.randn(shape, requires_grad=True)
