"""The rope of decoding, which the host runtime computes in C++, against a plain formula."""

import pytest
import torch

from support import references
from support.npu import assert_rounds_to

pytestmark = [
    pytest.mark.matrix("address"),
    pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str),
]


@pytest.mark.parametrize("mode", [0, 1])
def test_rotary_with_shared_tables(dtype, mode):
    x, (cos, sin) = torch.randn(2, 3, 4, 16).to(dtype), torch.randn(2, 1, 3, 1, 16).to(dtype)
    actual = torch.ops.torch_ascend_ops._rotary(x.npu(), cos.npu(), sin.npu(), mode)
    assert_rounds_to(actual, references.rotary(x.double(), cos, sin, mode))
