"""Calls that CANN takes and torch's CPU kernels refuse, against calls that torch does take."""

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from support.parity import assert_like_cpu, leaf
from torch_ascend_ops._launch._launcher import AclnnKernel

UNSIGNED = [np.uint16, np.uint32, np.uint64]
# F.conv2d refuses four paddings before CANN sees them.
convolve = torch.ops.aten.convolution_overrideable


@pytest.mark.parametrize("batches", [(1, 4), (4, 1)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_a_batch_of_one_is_repeated(batches, dtype):
    a, b = leaf(batches[0], 2, 3), leaf(batches[1], 3, 5)
    options = {"dtype": dtype, "tolerance": 1e-4 if dtype is torch.float32 else 1e-2}
    assert_like_cpu(torch.bmm, a, b, reference=torch.matmul, **options)
    assert_like_cpu(
        lambda x, a, b: torch.addbmm(x, a, b, beta=2, alpha=3),
        *(torch.randn(2, 5), a.detach(), b.detach()),
        reference=lambda x, a, b: 2 * x + 3 * (a @ b).sum(0),
        **options,
    )


def test_baddbmm_repeats_only_its_second_batch():
    x, a, b = torch.randn(4, 2, 2), torch.randn(4, 2, 2), torch.randn(1, 2, 2)
    assert_like_cpu(torch.baddbmm, x, a, b, reference=lambda x, a, b: x + a @ b)
    with pytest.raises(RuntimeError):
        torch.baddbmm(x.npu(), b.npu(), a.npu())
    with pytest.raises(RuntimeError):
        torch.bmm(a.npu(), a[:2].npu())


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


@pytest.mark.parametrize("rank", [2, 3])
@pytest.mark.parametrize("kind", ["avg", "max"])
def test_pooling_takes_short_lists(kind, rank):
    pool = getattr(F, f"{kind}_pool{rank}d")
    assert_like_cpu(lambda x: pool(x, [3], [], [1]), leaf(2, 2, *[6] * rank))
    assert_like_cpu(lambda x: pool(x, [3], [2], [1]), leaf(2, 2, *[6] * rank))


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


@pytest.mark.parametrize("function", [torch.logaddexp, torch.logaddexp2])
def test_logaddexp_of_integers(function):
    x, out = torch.arange(4), torch.empty(4).npu()
    function(x.npu(), x.flip(0).npu(), out=out)
    torch.testing.assert_close(out.cpu(), function(x.float(), x.flip(0).float()))


def test_mixed_dtypes_are_promoted():
    x, mask = torch.tensor([-2.0, 3.0]).npu(), torch.tensor([True, False]).npu()
    assert ((x - mask).tolist(), (mask - x).tolist()) == ([-3, 3], [3, -3])
    assert ((mask - 2).tolist(), (x - True).tolist()) == ([-1, -2], [-3, 2])
    assert torch.ops.aten._prelu_kernel(x, x[1:].half()).tolist() == [-6, 3]
    matrix = torch.tensor([[False, True], [True, True]]).npu()
    assert torch.addmv(mask & ~mask, matrix, mask).tolist() == [False, True]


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


@pytest.mark.parametrize("dtype", UNSIGNED)
@pytest.mark.parametrize(
    ("name", "shift"), [("aclnnLeftShift", np.left_shift), ("aclnnRightShift", np.right_shift)]
)
def test_unsigned_shifts(dtype, name, shift):
    a, counts = np.full(3, np.iinfo(dtype).max - 2, dtype), np.array([0, 1, 9], dtype)
    x, by, out = (torch.from_numpy(each).npu() for each in (a, counts, a))
    AclnnKernel(name, [("Tensor", "self"), ("Tensor", "by"), ("Tensor!", "out")])(x, by, out)
    assert out.cpu().tolist() == shift(a, counts).tolist()


def test_repeats_may_be_int32():
    repeats = torch.tensor([2, 0, 1], dtype=torch.int32)
    assert torch.arange(3.0).npu().repeat_interleave(repeats.npu()).tolist() == [0, 0, 2]


def test_addcmul_rounds_each_step_in_float16():
    x, first, second = torch.randn(3, 200).half()
    expected = x.numpy() + first.numpy() * second.numpy() * 7
    assert x.npu().addcmul(first.npu(), second.npu(), value=7).tolist() == expected.tolist()


def test_renorm_by_the_count_of_nonzero_elements():
    x = torch.tensor([[3.0, 0, 0], [4, 8, -4]])
    expected = torch.tensor([[3.0, 0, 0], [2, 4, -2]])
    torch.testing.assert_close(x.npu().renorm(0, 0, 1.5).cpu(), expected)
    torch.testing.assert_close(x.t().npu().renorm_(0, -1, 1.5).cpu(), expected.t())


def test_the_longest_step_gets_cdists_gradient_although_the_distance_is_rounded():
    x = torch.tensor([[1.0, 0.5]]).half().npu().requires_grad_()
    other = torch.tensor([[-(2.0**-12), 0]]).half().npu()
    torch.cdist(x, other, torch.inf).sum().backward()
    assert x.grad.tolist() == [[1, 0]]
