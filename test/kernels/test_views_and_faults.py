"""Kernels of several families, on strided views and on bad input."""

import operator

import pytest
import torch
from torch.nn import functional

from support.parity import assert_like_cpu
from torch_ascend_ops import trace

ROWS = torch.tensor([2, 0])
GRID = torch.tensor([[0, 1, 2, 0], [2, 1, 0, 0]])
# Each updates a 3 x 4 matrix.
IN_PLACE = {
    "addmm": lambda x: x.addmm_(x[:, :2].clone(), x[:2].clone(), beta=2, alpha=3),
    "addr": lambda x: x.addr_(x[:, 0].clone(), x[0].clone(), beta=2, alpha=3),
    "cumsum": lambda x: x.cumsum_(1),
    "fill at a mask": lambda x: operator.setitem(x, x > 0, -x[x > 0]),
    "fill columns": lambda x: operator.setitem(x, (slice(None), ROWS.to(x.device)), 7),
    "index_add": lambda x: x.index_add_(0, ROWS.to(x.device), x[:2].clone(), alpha=2),
    "index_copy": lambda x: x.index_copy_(0, ROWS.to(x.device), x[:2].clone()),
    "index_fill": lambda x: x.index_fill_(1, ROWS.to(x.device), 7),
    "masked_scatter": lambda x: x.masked_scatter_(x > 0, x.flip(0)),
    "put": lambda x: x.put_(GRID.to(x.device), x[:2].clone(), accumulate=True),
    "renorm": lambda x: x.renorm_(2, 0, 0.5),
    "scatter": lambda x: x.scatter_(0, GRID[:1].to(x.device), x.flip(0)),
    "scatter a value": lambda x: x.scatter_(0, GRID.to(x.device), 7),
    "scatter_add": lambda x: x.scatter_add_(0, GRID.to(x.device), x.flip(0)),
    "scatter_reduce": lambda x: x.scatter_reduce_(0, GRID.to(x.device), x.flip(0), "sum"),
    "tril": lambda x: x.tril_(1),
    "triu": lambda x: x.triu_(),
}


@pytest.mark.parametrize("update", IN_PLACE.values(), ids=IN_PLACE)
def test_in_place_on_a_view_leaves_the_rest_alone(update):
    def update_view(base):
        update(base[1:9:2, 1:4].T)
        return base

    assert_like_cpu(update_view, torch.randn(10, 5))


WRITES_OUT = {
    "addmm": lambda x, out: torch.addmm(x, x, x, out=out),
    "cat": lambda x, out: torch.cat([x[:1], x[1:].half()], out=out),
    "matmul": lambda x, out: torch.matmul(x, x.T, out=out),
    "stack": lambda x, out: torch.stack(x.unbind(1), out=out),
}


@pytest.mark.parametrize("write", WRITES_OUT.values(), ids=WRITES_OUT)
def test_a_strided_out(write):
    def write_view(x, base):
        write(x, base[::2, 1:].T)
        return base

    assert_like_cpu(write_view, torch.randn(3, 3), torch.randn(6, 4))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x.long() @ x.long().T, r"(?s)161002.*aclnnMatmul: self cannot be torch.int64"),
        (lambda x: x.view(*[1] * 7, 3, 4).flip(0), r"(?s)161002.*rank 9; the limit is 8"),
        (lambda x: x @ x, r"(?s)161002.*3x4 and 3x4"),
        (lambda x: x[ROWS.npu() + 1], "index 3 is out of bounds"),
        (lambda x: functional.embedding(ROWS.npu() + 1, x), "index out of range"),
        (lambda x: x.scatter(0, GRID.npu() + 1, 1), "index 3 is out of bounds"),
        (lambda x: torch.linalg.cholesky(-x @ x.T), "not positive-definite"),
    ],
)
def test_a_fault_is_an_error_that_names_its_cause(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.randn(3, 4).npu())


def test_torch_npu_picks_the_kernels_that_exist():
    with trace() as calls:
        torch.randn(3, 4).npu().topk(2).values.cumsum(0).var()
    assert {"aclnnTopk", "aclnnCumsum", "aclnnVarCorrection"} <= {call.name for call in calls}


@pytest.mark.matrix("ascend950")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: functional.conv2d(x.int(), x.int()), "cannot be torch.int32"),
        (lambda x: functional.pad(x, (5, 5, 5, 5), "reflect"), "Padding size should be less"),
        (
            lambda x: functional.nll_loss(x[0, 0], torch.full((4,), 7).npu()),
            "Target 7 is out of bounds",
        ),
    ],
)
def test_a_layers_refusal_names_its_cause(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.ones(1, 1, 4, 4).npu())
