"""torch_npu's own activations, against plain torch."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="box_scores")


@pytest.mark.parametrize(
    ("ours", "formula"),
    [
        (lambda x: torch_npu.npu_swiglu(x, 0), lambda x: F.silu(x[:2]) * x[2:]),
        (
            lambda x: torch_npu.npu_geglu(x)[0],
            lambda x: x[:, :3] * F.gelu(x[:, 3:], approximate="tanh"),
        ),
        (lambda x: torch_npu.npu_geglu(x, 0, 0, True)[0], lambda x: F.gelu(x[:2]) * x[2:]),
        (lambda x: torch_npu.npu_fast_gelu(x), lambda x: x * torch.sigmoid(1.702 * x)),
    ],
)
def test_activations(ours, formula):
    assert_like_cpu(ours, leaf(4, 6), reference=formula, tolerance=1e-5)
