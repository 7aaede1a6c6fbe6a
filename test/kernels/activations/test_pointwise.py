"""Activations and their gradients, against the CPU."""

import pytest
import torch
from torch.nn import functional as F

import torch_ascend_ops

ACTIVATIONS = [
    *(F.relu, F.relu6, F.elu, F.selu, F.celu, F.leaky_relu, F.silu, F.mish),
    *(F.hardtanh, F.hardswish, F.hardsigmoid),
]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("in_place", [False, True])
def test_activations_and_their_gradients(activation, in_place):
    x, grad = 3 * torch.randn(2, 5, 40)

    def run(device):
        leaf = x.to(device, copy=True).requires_grad_()
        y = activation(leaf.t() * 1, inplace=in_place)
        y.backward(grad.t().to(device))
        return y.detach().cpu(), leaf.grad.cpu()

    torch.testing.assert_close(run("npu"), run("cpu"))


def test_gelu_is_the_tanh_approximation_below_ascend950():
    x = torch.linspace(-4, 4, 101)
    with torch_ascend_ops.trace() as calls:
        actual = F.gelu(x.npu())
    assert [call.name for call in calls] == ["aclnnGelu"]
    torch.testing.assert_close(actual.cpu(), F.gelu(x, approximate="tanh"))
