"""Comparisons and shifts of the unsigned dtypes that torch's kernels lack, against NumPy."""

import numpy as np
import pytest
import torch

from torch_ascend_ops._launch._launcher import AclnnKernel

UNSIGNED = [np.uint16, np.uint32, np.uint64]


@pytest.mark.parametrize("dtype", UNSIGNED)
@pytest.mark.parametrize("name", ["greater", "greater_equal", "less", "less_equal"])
def test_unsigned_comparisons(dtype, name):
    top = np.iinfo(dtype).max
    a, b = np.array([0, 5, top, top - 1], dtype), np.array([top, 5, 1, top], dtype)
    x, y = (torch.from_numpy(each).npu() for each in (a, b))
    if name == "less_equal" and a.itemsize > 2:
        # Alone of the four, CANN's aclnn_le_tensor.cpp lists neither for Ascend910B.
        with pytest.raises(RuntimeError, match=f"cannot be {x.dtype}"):
            x.le(y)
        return
    assert getattr(torch, name)(x, y).tolist() == getattr(np, name)(a, b).tolist()
    assert getattr(torch, name)(x, 5).tolist() == getattr(np, name)(a, 5).tolist()


@pytest.mark.parametrize("dtype", UNSIGNED)
@pytest.mark.parametrize(
    ("name", "shift"), [("aclnnLeftShift", np.left_shift), ("aclnnRightShift", np.right_shift)]
)
def test_unsigned_shifts(dtype, name, shift):
    a, counts = np.full(3, np.iinfo(dtype).max - 2, dtype), np.array([0, 1, 9], dtype)
    x, by, out = (torch.from_numpy(each).npu() for each in (a, counts, a))
    AclnnKernel(name, [("Tensor", "self"), ("Tensor", "by"), ("Tensor!", "out")])(x, by, out)
    assert out.cpu().tolist() == shift(a, counts).tolist()
