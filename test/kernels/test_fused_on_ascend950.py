"""Fused operators of several families that only Ascend950 has, against their formulas in float64."""

import pytest
import torch
import torch_npu

from support.exact import assert_like_formula, random

ON_950 = pytest.mark.matrix("ascend950", only=True)


def leaves(*shapes, dtype=torch.float32):
    return [random(*shape, dtype=dtype, grad=True) for shape in shapes]


@ON_950
def test_operators_of_ascend950():
    (x,), mask = leaves((2, 3, 32, 32)), torch.rand(2, 1, 32, 32) < 0.3
    assert_like_formula(
        lambda x, mask: torch_npu.npu_scaled_masked_softmax(x, mask, 0.5),
        lambda x, mask: (x / 2).masked_fill(mask, -torch.inf).softmax(-1),
        *(x, mask),
    )
    assert_like_formula(
        lambda x: torch_npu.npu_confusion_transpose(x, [1, 0, 2], [6, 4, 256], False),
        lambda x: x.reshape(6, 4, 256).transpose(0, 1),
        x,
    )
