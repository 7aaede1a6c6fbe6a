"""One row times a large matrix, which is C++, against the same product in float64."""

import pytest
import torch
from torch.nn import functional as F

from support.npu import on_npu
from torch_ascend_ops.host import _bridge
from torch_ascend_ops.host.dispatch.phases import ACLNN_KERNELS, load_kernels

pytestmark = pytest.mark.matrix("ascend950", "queue2")

DTYPES = [torch.float32, torch.float16, torch.bfloat16]
PRODUCTS = {
    "mm": lambda row, matrix, bias: row.mm(matrix),
    "matmul": lambda row, matrix, bias: row[None] @ matrix,
    "vector": lambda row, matrix, bias: row[0] @ matrix,
    "addmm": lambda row, matrix, bias: torch.addmm(bias, row, matrix),
    "addmm of one number": lambda row, matrix, bias: torch.addmm(bias[:1], row, matrix),
    "addmm in place": lambda row, matrix, bias: bias[None].clone().addmm_(row, matrix),
    "scaled addmm": lambda row, matrix, bias: torch.addmm(bias, row, matrix, beta=0, alpha=2),
    "linear": lambda row, matrix, bias: F.linear(row, matrix.t(), bias),
    "part": lambda row, matrix, bias: row[:, 3:] @ matrix[3:, 1:-2],
    "gaps": lambda row, matrix, bias: row[:, ::2] @ matrix[::2],
}


def operands(depth, width, dtype, by_columns):
    matrix = torch.randn(width, depth).t() if by_columns else torch.randn(depth, width)
    return [each.to(dtype) for each in (torch.randn(1, depth), matrix, torch.randn(width))]


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(1031, 523), (131, 4201)])
def test_every_form_is_rounded_once(shape, dtype, by_columns):
    given = operands(*shape, dtype, by_columns)
    placed, wide = on_npu(given), [each.double() for each in given]
    for name, product in PRODUCTS.items():
        actual = product(*placed).cpu()
        assert actual.dtype is dtype
        tolerances = {"rtol": torch.finfo(dtype).eps, "atol": 3e-4}
        torch.testing.assert_close(actual.double(), product(*wide), **tolerances, msg=name)


@pytest.mark.parametrize("by_columns", [False, True])
def test_infinity_and_nan_reach_only_their_columns(by_columns):
    row, matrix, bias = operands(600, 601, torch.float32, by_columns)
    row[0, 5], matrix[5, 0], matrix[599, 600], matrix[7, 300] = 0, torch.inf, torch.nan, torch.inf
    actual = torch.mm(*on_npu([row, matrix, bias])[:2]).cpu()
    torch.testing.assert_close(actual, row @ matrix, rtol=0, atol=3e-4, equal_nan=True)


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize("name", ["mm", "matmul", "vector", "addmm"])
def test_it_needs_no_python_and_no_certain_number_of_threads(name, by_columns, monkeypatch):
    placed = on_npu(operands(777, 1001, torch.float32, by_columns))
    load_kernels()
    _bridge.forget_checks()
    for kernel in "aclnnMm", "aclnnMatmul", "aclnnAddmm":
        monkeypatch.delitem(ACLNN_KERNELS, kernel)
    previous, results = torch.get_num_threads(), []
    try:
        for count in 1, 2, 5:
            torch.set_num_threads(count)
            results.append(PRODUCTS[name](*placed).cpu())
    finally:
        torch.set_num_threads(previous)
    assert all(each.equal(results[0]) for each in results)
