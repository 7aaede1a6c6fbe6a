"""torch_npu's RMS norms, against torch's."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="box_scores")


def rms_norm(x, gamma):
    return F.rms_norm(x, gamma.shape, gamma, 1e-6)


def test_rms_norm():
    assert_like_cpu(
        lambda *xs: torch_npu.npu_rms_norm(*xs)[0], leaf(2, 3, 8), leaf(8), reference=rms_norm
    )


def test_rms_norm_variants():
    x, y, gamma = torch.randn(2, 3, 8), torch.randn(2, 3, 8), torch.randn(8)
    assert_like_cpu(
        lambda *xs: torch_npu.npu_add_rms_norm(*xs)[::2],
        *(x, y, gamma),
        reference=lambda x, y, gamma: (rms_norm(x + y, gamma), x + y),
    )
    assert_like_cpu(
        lambda *xs: torch_npu.npu_gemma_rms_norm(*xs)[0],
        *(x, gamma),
        reference=lambda x, gamma: rms_norm(x, 1 + gamma),
    )
