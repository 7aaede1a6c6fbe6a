"""Indexing, reduction and matrix kernels, where OpInfo's samples do not reach."""

import operator

import pytest
import torch
import torch_npu
from torch.nn import functional

from support.parity import assert_like_cpu, leaf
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


@pytest.mark.parametrize("dtype", [torch.float32, torch.int64])
def test_an_empty_index_selects_nothing(dtype):
    def use(x, nothing):
        x[nothing] = 7
        x[:, nothing] = 7
        return x, x[nothing], x[:, nothing]

    assert_like_cpu(use, torch.arange(6, dtype=dtype).view(2, 3), ROWS[:0].clone())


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


# An early sample of these OpInfo entries meets a limit of torch_npu's or CANN's, and hides the rest.
@pytest.mark.parametrize(
    "shapes", [((4,), (4,)), ((2, 3, 4), (4,)), ((2, 3, 4), (4, 5)), ((2, 1, 3, 4), (5, 4, 2))]
)
def test_matmul_gradients(shapes):
    assert_like_cpu(torch.matmul, *(leaf(*shape) for shape in shapes))


def test_gather_and_stft_gradients():
    assert_like_cpu(lambda x, index: x.gather(0, index), leaf(3, 4), GRID)
    assert_like_cpu(
        lambda x, window: torch.view_as_real(x.stft(16, window=window, return_complex=True)),
        leaf(2, 100),
        torch.hann_window(16),
    )


def test_a_product_of_mixed_dtypes_is_promoted():
    a, b = torch.randn(3, 4), torch.randn(4, 2).half()
    torch.testing.assert_close((a.npu() @ b.npu()).cpu(), a @ b.float())


def test_scalar_isin():
    assert_like_cpu(lambda x: (torch.isin(x, 2), torch.isin(3, x, invert=True)), GRID)


def test_coalescing_a_sparse_tensor():
    def merge(indices, values):
        merged = torch.sparse_coo_tensor(indices, values, (3, 3), check_invariants=False).coalesce()
        return merged.indices(), merged.values()

    assert_like_cpu(merge, torch.tensor([[2, 0, 2, 1], [1, 0, 1, 2]]), torch.randn(4))


def test_chunk_cat():
    assert_like_cpu(lambda *parts: torch._chunk_cat(parts, 0, 2), torch.randn(5, 2), torch.randn(3))


def test_torch_npus_own_indexing_operators():
    x, new = torch.randn(3, 4, 2), torch.randn(2, 4, 2)
    assert_like_cpu(
        lambda x, index, new: torch_npu.npu_scatter_nd_update(x, index[:, None], new),
        *(x, ROWS, new),
        reference=lambda x, index, new: x.index_copy(0, index, new),
    )
    assert_like_cpu(
        torch_npu.npu_gather_sparse_index, x[0], GRID, reference=lambda x, index: x[index]
    )
    expected = x.clone()
    expected[0, 2:4], expected[1, 0:2] = new[:, :2]
    updated = torch_npu.scatter_update(x.npu(), ROWS.npu(), new[:, :2].npu(), 1)
    assert torch.equal(updated.cpu(), expected)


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


@pytest.mark.parametrize("share", [0, 0.1, 0.9, 1])
def test_questions_of_a_large_mask(share):
    mask = torch.rand(5, 3001) < share
    questions = [
        *(torch.all, torch.any, lambda mask: mask.all(0), lambda mask: mask.any(0, keepdim=True)),
        *(lambda mask: mask[:, 1].nonzero(), lambda mask: mask[2].nonzero(as_tuple=True)[0]),
    ]
    for question in questions:
        torch.testing.assert_close(question(mask.npu()).cpu(), question(mask))


@pytest.mark.parametrize("odd", [0.5, torch.inf, torch.nan])
@pytest.mark.parametrize("keepdim", [False, True])
def test_both_extremes_of_a_whole_tensor(odd, keepdim):
    x = torch.randn(33, 70)
    x[20, 7] = odd
    for look in torch.clone, torch.t, lambda x: x[20, 7]:
        actual = [each.cpu() for each in look(x.npu()).aminmax(keepdim=keepdim)]
        expected = [look(x).amin(keepdim=keepdim), look(x).amax(keepdim=keepdim)]
        torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)
