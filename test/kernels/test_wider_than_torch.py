"""Calls that CANN takes and torch's CPU kernels refuse, against calls that torch does take."""

import numpy as np
import pytest
import torch
from torch.nn import functional as F

UNSIGNED = [np.uint16, np.uint32, np.uint64]


@pytest.mark.parametrize(
    ("dtype", "call"),
    [
        (torch.int32, F.hardsigmoid),
        (torch.int32, lambda x: F.hardsigmoid(x, inplace=True)),
        (torch.int8, torch.frac),
        (torch.int64, torch.Tensor.frac_),
        (torch.int32, lambda x: x.round(decimals=1)),
        (torch.int64, lambda x: x.round(decimals=-1)),
        (torch.bool, torch.abs),
    ],
)
def test_an_integer_result_is_the_truncated_real_one(dtype, call):
    x = torch.tensor([-(2**31), -17, -3, -1, 0, 2, 3, 4, 26, 2**30]).to(dtype)
    torch.testing.assert_close(call(x.npu()).cpu(), call(x.double()).to(dtype))


def test_mixed_dtypes_are_promoted():
    x, mask = torch.tensor([-2.0, 3.0]).npu(), torch.tensor([True, False]).npu()
    assert ((x - mask).tolist(), (mask - x).tolist()) == ([-3, 3], [3, -3])
    assert ((mask - 2).tolist(), (x - True).tolist()) == ([-1, -2], [-3, 2])
    assert torch.ops.aten._prelu_kernel(x, x[1:].half()).tolist() == [-6, 3]
    matrix = torch.tensor([[False, True], [True, True]]).npu()
    assert torch.addmv(mask & ~mask, matrix, mask).tolist() == [False, True]


@pytest.mark.parametrize("dtype", UNSIGNED)
def test_unsigned_values_are_moved_whole(dtype):
    a = np.array([[1, np.iinfo(dtype).max], [np.iinfo(dtype).max - 1, 0]], dtype)
    x, index = torch.from_numpy(a).npu(), torch.tensor([1, 0]).npu()
    for actual, expected in [
        (x.tril(), np.tril(a)),
        (x.triu(), np.triu(a)),
        (x.take(index), a.take([1, 0])),
        (x[0].index_select(0, index), a[0, ::-1]),
        (x.gather(0, index[None]), a[[[1, 0]], [0, 1]]),
        (x.repeat(2, 1), np.tile(a, (2, 1))),
        (x.floor(), a),
        (x.signbit(), np.zeros((2, 2), bool)),
    ]:
        assert actual.cpu().tolist() == expected.tolist()
