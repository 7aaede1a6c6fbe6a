"""CANN takes a padding for each side, which torch does not; against padding first."""

import pytest
import torch
from torch.nn import functional as F

from support.parity import assert_like_cpu, leaf
from torch_ascend_ops._launch._launcher import AclnnKernel

# F.conv2d refuses four paddings before CANN sees them.
convolve = torch.ops.aten.convolution_overrideable


@pytest.mark.parametrize("padding", [(1, 1, 1, 1), (1, 1, 0, 2), (2, 2, 3, 1)])
def test_a_convolution_with_four_paddings(padding):
    assert_like_cpu(
        lambda x, w, b: convolve(x, w, b, [2, 2], padding, [1, 1], False, [0, 0], 1),
        *(leaf(2, 3, 6, 7), leaf(4, 3, 3, 2), leaf(4)),
        reference=lambda x, w, b: F.conv2d(F.pad(x, padding[2:] + padding[:2]), w, b, 2),
    )


def test_a_transposed_convolution_with_four_paddings():
    assert_like_cpu(
        lambda x, w: convolve(x, w, None, [2, 2], [1, 1, 0, 2], [1, 1], True, [1, 1], 1),
        *(leaf(2, 3, 4, 5), leaf(3, 2, 3, 3)),
        reference=lambda x, w: F.conv_transpose2d(x, w, None, 2, 0, 1)[..., 1:-1, :-2],
    )


@pytest.mark.parametrize("padding", [[2, 0], [0, 1, 2, 3]])
def test_uneven_paddings_through_the_c_interface(padding):
    """torch_npu sizes its output as if they were even."""
    rank = len(padding) // 2
    x, weight = torch.randn(2, 3, *[5] * rank), torch.randn(4, 3, *[2] * rank)
    expected = (F.conv1d, F.conv2d)[rank - 1](F.pad(x, padding[2:] + padding[:2]), weight)
    types = ["Tensor"] * 3 + ["IntArray"] * 3 + ["bool", "IntArray", "int64", "Tensor!", "int8"]
    kernel = AclnnKernel("aclnnConvolution", [(t, f"p{i}") for i, t in enumerate(types)])
    out, ones = torch.empty_like(expected).npu(), [1] * rank
    kernel(x.npu(), weight.npu(), None, ones, padding, ones, False, [0] * rank, 1, out, 0)
    torch.testing.assert_close(out.cpu(), expected)
