"""Losses give what they give on the CPU, forward and backward."""

import pytest
import torch
import torch.nn.functional as F

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950")


def probabilities(*shape):
    return (torch.rand(shape) * 0.9 + 0.05).requires_grad_()


LOSSES = {
    "cross_entropy": lambda: (leaf(5, 4), torch.tensor([0, 3, -100, 1, 1]), torch.rand(4)),
    "nll_loss": lambda: (leaf(2, 4, 3, 3), torch.randint(4, (2, 3, 3))),
    "mse_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "l1_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "smooth_l1_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "soft_margin_loss": lambda: (leaf(5, 4), torch.randn(5, 4).sign()),
    "binary_cross_entropy": lambda: (probabilities(5, 4), torch.rand(5, 4), torch.rand(4)),
    "binary_cross_entropy_with_logits": lambda: (leaf(5, 4), torch.rand(5, 4), torch.rand(4)),
    "kl_div": lambda: (leaf(5, 4), probabilities(5, 4)),
    "ctc_loss": lambda: (leaf(9, 2, 5), torch.randint(1, 5, (2, 3)), (9, 7), (3, 2)),
}


@pytest.mark.filterwarnings("ignore:reduction. 'mean' divides")
@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
@pytest.mark.parametrize("name", LOSSES)
def test_loss(name, reduction):
    loss = getattr(F, name)
    assert_like_cpu(lambda *xs: loss(*xs, reduction=reduction), *LOSSES[name](), tolerance=1e-5)
