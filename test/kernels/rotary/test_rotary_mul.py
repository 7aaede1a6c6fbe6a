"""npu_rotary_mul and its gradients, against plain torch."""

from functools import partial

import pytest
import torch
import torch_npu

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="box_scores")


@pytest.mark.parametrize(
    ("mode", "rotate"),
    [
        ("half", lambda x: torch.cat([-x[..., 8:], x[..., :8]], -1)),
        ("interleave", lambda x: torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2)),
    ],
)
def test_rotary_mul(mode, rotate):
    assert_like_cpu(
        partial(torch_npu.npu_rotary_mul, rotary_mode=mode),
        *(leaf(2, 3, 5, 16), leaf(1, 1, 5, 16), leaf(1, 1, 5, 16)),
        reference=lambda x, cos, sin: x * cos + rotate(x) * sin,
    )
