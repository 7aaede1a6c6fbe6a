"""The RMSNorm of decoding, which the host runtime computes in C++, against a plain formula."""

import pytest
import torch
import torch_npu

from support import references
from support.npu import assert_rounds_to

pytestmark = [
    pytest.mark.matrix("address"),
    pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str),
]


def test_rms_norm_of_rows_with_gaps(dtype):
    x, gamma = torch.randn(3, 2, 40).to(dtype), torch.randn(24).to(dtype)
    y, rstd = torch_npu.npu_rms_norm(x.npu().transpose(0, 1)[..., 8:32], gamma.npu(), 0.01)
    expected = references.rms_norm(x.transpose(0, 1)[..., 8:32].double(), gamma, 0.01)
    assert_rounds_to(y, expected[0])
    assert_rounds_to(rstd, expected[1].double())
