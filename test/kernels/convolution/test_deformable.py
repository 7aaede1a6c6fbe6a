"""Deformable convolution, against torchvision."""

import pytest
import torch
import torch_npu
from torchvision.ops import deform_conv2d

from support.exact import assert_like_formula, random

ON_950 = pytest.mark.matrix("ascend950", only=True)


def leaves(*shapes, dtype=torch.float32):
    return [random(*shape, dtype=dtype, grad=True) for shape in shapes]


@ON_950
def test_deformable_convolution():
    def formula(x, weight, offset, bias):
        across, down, mask = offset.chunk(3, 1)
        shifts = torch.stack([down, across], 2).flatten(1, 2)
        return deform_conv2d(x, shifts, weight, bias, (2, 1), (1, 2), (1, 2), mask)

    geometry = [3, 2], [1, 1, 2, 1], [1, 1, 2, 2], [1, 1, 1, 2], 2, 2
    assert_like_formula(
        lambda *xs: torch_npu.npu_deformable_conv2d(*xs, *geometry)[0],
        formula,
        *leaves((2, 4, 5, 6), (6, 2, 3, 2), (2, 36, 3, 8), (6,)),
    )
