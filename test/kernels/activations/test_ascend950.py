"""The activations that torch_npu calls only on Ascend950."""

import pytest
import torch
import torch_npu
from torch.nn import functional as F

from support.exact import assert_like_formula, random
from support.parity import leaf
from torch_ascend_ops import trace

pytestmark = pytest.mark.matrix("ascend950", only=True)


@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_honours_approximate(approximate):
    x = leaf(4000)
    with trace() as calls:
        ours, theirs = (F.gelu(each, approximate=approximate) for each in (x.npu(), x))
    torch.testing.assert_close(ours.cpu(), theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), x) for y in (ours, theirs)))
    assert "aclnnGeluV2" in {call.name for call in calls}


def test_scaled_masked_softmax():
    x, mask = random(2, 3, 32, 32, dtype=torch.float32, grad=True), torch.rand(2, 1, 32, 32) < 0.3
    assert_like_formula(
        lambda x, mask: torch_npu.npu_scaled_masked_softmax(x, mask, 0.5),
        lambda x, mask: (x / 2).masked_fill(mask, -torch.inf).softmax(-1),
        *(x, mask),
    )
