"""masked_fill against the CPU."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import torch_ascend_ops
from support import ours

pytestmark = pytest.mark.matrix("checking", "address")

DTYPES = [
    *(torch.bool, torch.int8, torch.int32, torch.int64, torch.uint8, torch.int16),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.complex64, torch.complex128),
]
VALUES = [0, 1.25, -3, True, 300, -1e9, 2**40, 1e300, -math.inf, math.nan, 2 + 0j, 1 - 2j]
VIEWS = {
    "whole": lambda t: t,
    "permuted": lambda t: t.permute(2, 0, 1),
    "sliced": lambda t: t[1:, ::2, 2:5],
    "element": lambda t: t[1, 2, 3],
    "empty": lambda t: t[:, :0],
    "expanded": lambda t: t[:1, :, :1].expand(3, -1, 2),
    "windows": lambda t: t.unfold(2, 3, 1),
    "rank 9": lambda t: t.view(2, 2, 2, 2, 2, 2, 2, 2, 2).transpose(0, 8),
}


def outcome(work):
    try:
        return work()
    except RuntimeError as error:
        return error


@pytest.mark.filterwarnings("ignore:Use of masked_fill_ on expanded")
@settings(max_examples=600)
@given(
    dtype=st.sampled_from(DTYPES),
    view=st.sampled_from(sorted(VIEWS)),
    number=st.sampled_from(VALUES),
    value_kind=st.sampled_from(["number", "cpu tensor", "device tensor"]),
    in_place=st.booleans(),
    data=st.data(),
)
def test_equals_cpu(dtype, view, number, value_kind, in_place, data):
    base = (torch.rand(8, 8, 8) * 100).to(dtype)
    shape = VIEWS[view](base).shape
    kept = shape[data.draw(st.integers(0, len(shape))) :]
    mask = torch.rand([data.draw(st.sampled_from([size, 1])) for size in kept]) > 0.5

    def fill(device):
        storage = base.clone().to(device)
        value = number if value_kind == "number" else torch.tensor(number)
        value = value.to(device) if value_kind == "device tensor" else value
        if not in_place:
            return VIEWS[view](storage).masked_fill(mask.to(device), value).cpu()
        VIEWS[view](storage).masked_fill_(mask.to(device), value)
        return storage.cpu()

    expected, actual = outcome(lambda: fill("cpu")), outcome(lambda: fill("npu"))
    if isinstance(expected, RuntimeError):
        assert str(actual) == str(expected)
    else:
        torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize(
    ("value", "kernel"),
    [(1.25, "aclnnInplaceMaskedFillScalar"), (torch.tensor(5), "aclnnInplaceMaskedFillTensor")],
)
def test_our_registration_launches_unless_unregistered(value, kernel):
    x, mask = torch.rand(32, 1024), torch.rand(32, 1024) > 0.5
    on_npu = value.npu() if isinstance(value, torch.Tensor) else value
    with torch_ascend_ops.trace() as calls:
        result = x.npu().masked_fill(mask.npu(), on_npu)
        with torch_ascend_ops.unregistered(), torch_ascend_ops.unregistered():
            theirs = x.npu().masked_fill(mask.npu(), on_npu)
        x.npu().masked_fill_(mask.npu(), on_npu)
    origins = [call.origin for call in calls if call.name == kernel]
    assert origins == ["torch_ascend_ops", "torch_npu", "torch_ascend_ops"]
    assert torch.equal(result.cpu(), x.masked_fill(mask, value))
    assert torch.equal(theirs.cpu(), result.cpu())


def test_float_mask_is_refused_in_plain_words():
    with pytest.raises(RuntimeError, match="only supports boolean masks"):
        torch.ones(3).npu().masked_fill(torch.ones(3).npu(), 0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.uint8])
def test_mask_on_the_cpu_is_refused(dtype):
    with pytest.raises(RuntimeError, match=r"mask (is )?on cpu"):
        torch.ones(3, dtype=dtype).npu().masked_fill_(torch.ones(3, dtype=torch.bool), 0)


def test_value_of_rank_one_is_refused():
    with pytest.raises(RuntimeError, match="0-dimensional value"):
        torch.ones(3).npu().masked_fill_(torch.ones(3).bool().npu(), torch.ones(1).npu())


@pytest.mark.parametrize("dtype", [torch.bool, torch.float32])
def test_an_int_beyond_int64(dtype):
    x, mask = torch.zeros(2, dtype=dtype), torch.tensor([True, False])
    assert torch.equal(x.npu().masked_fill(mask.npu(), 2**63).cpu(), x.masked_fill(mask, 2**63))


def test_float64_value_on_the_cpu():
    value = torch.tensor(0.1, dtype=torch.float64)
    result = torch.zeros(2).npu().masked_fill(torch.tensor([True, False]).npu(), value)
    assert torch.equal(result.cpu(), torch.tensor([0.1, 0.0]))


def test_only_the_out_of_place_form_broadcasts_self():
    x, mask = torch.arange(3.0), torch.rand(2, 3) > 0.5
    assert torch.equal(x.npu().masked_fill(mask.npu(), 7).cpu(), x.masked_fill(mask, 7))
    with pytest.raises(RuntimeError, match=r"shape \[2, 3\].*broadcasts to \[3\]"):
        x.npu().masked_fill_(mask.npu(), 7)


def test_expanded_self_warns_and_fills_every_row():
    x = torch.zeros(1, 3).npu().expand(2, 3)
    with pytest.warns(UserWarning, match="expanded tensors"):
        x.masked_fill_(torch.tensor([[1, 0, 0], [0, 0, 1]]).bool().npu(), 1)
    assert x.tolist() == [[1, 0, 1], [1, 0, 1]]


def test_mask_may_be_self():
    x = torch.tensor([True, False, True]).npu()
    assert x.masked_fill_(x, False).tolist() == [False, False, False]


def test_a_dtype_that_cann_refuses_still_runs_on_its_kernel():
    x, mask = torch.arange(4, dtype=torch.uint8).npu(), torch.tensor([1, 0, 0, 1]).bool().npu()
    with torch_ascend_ops.trace() as calls:
        x.masked_fill_(mask, 200)
    assert ours(calls) == ["aclnnInplaceMaskedFillScalar"]
    assert x.tolist() == [200, 1, 2, 200]
    with torch_ascend_ops.unregistered(), pytest.raises(RuntimeError, match="161002"):
        x.masked_fill_(mask, 200)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
@pytest.mark.parametrize("in_place", [False, True])
def test_gradients_equal_cpu(dtype, in_place):
    x, mask, upstream = torch.rand(2, 5), torch.rand(5) > 0.5, torch.randint(9, (2, 5))

    def gradients(device):
        leaves = [t.to(dtype).to(device).requires_grad_() for t in (x.clone(), torch.tensor(2.0))]
        fill = torch.Tensor.masked_fill_ if in_place else torch.Tensor.masked_fill
        result = fill(leaves[0].clone(), mask.to(device), leaves[1])
        return [g.cpu() for g in torch.autograd.grad(result, leaves, upstream.to(dtype).to(device))]

    torch.testing.assert_close(gradients("npu"), gradients("cpu"))


def test_a_repeated_call_skips_no_check_that_applies():
    x, mask = torch.zeros(2, 3, dtype=torch.float16).npu(), torch.ones(2, 3).bool().npu()
    for _ in range(2):
        assert x.masked_fill_(mask, 1.0) is x
    with pytest.raises(RuntimeError, match="overflow"):
        x.masked_fill_(mask, -1e9)
    with pytest.warns(UserWarning, match="expanded tensors"):
        x[:1].expand(2, 3).masked_fill_(mask, 1.0)


def test_contiguous_input_needs_no_temporary():
    x, mask = torch.rand(1 << 20).npu(), (torch.rand(1 << 20) > 0.5).npu()
    torch.npu.reset_peak_memory_stats()
    x.masked_fill_(mask, 1.0)
    assert torch.npu.max_memory_allocated() == torch.npu.memory_allocated()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("value_dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_a_value_on_the_device_overflows_as_on_the_cpu(dtype, value_dtype):
    def fill(device, number):
        x, value = torch.zeros(2, dtype=dtype), torch.tensor(number).to(value_dtype)
        mask = torch.tensor([True, False], device=device)
        return x.to(device).masked_fill_(mask, value.to(device)).tolist()

    for number in (1.0, 1.0, math.inf, -math.inf, math.nan, 6e4, -1.0, 3e38):
        actual, expected = (outcome(partial(fill, each, number)) for each in ("npu", "cpu"))
        assert str(actual) == str(expected)


OVERLAPS = {
    "shifted": lambda b: (b[1:], b[:-1].view(torch.bool)),
    "shifted back": lambda b: (b[:-1], b[1:].view(torch.bool)),
    "same": lambda b: (b, b.view(torch.bool)),
    "disjoint": lambda b: (b[8:], b[:8].view(torch.bool)),
    "transposed": lambda b: (b.view(4, 4), b.view(4, 4).T.view(torch.bool)),
    "a row": lambda b: (b.view(4, 4), b[:4].view(torch.bool)),
    "one element": lambda b: (b, b[0].view(torch.bool)),
    "interleaved": lambda b: (b[1::2], b[::2].view(torch.bool)),
    "wider": lambda b: (b.view(torch.float32), b[:4].view(torch.bool)),
    "wider, disjoint": lambda b: (b.view(torch.int32)[1:], b[:3].view(torch.bool)),
    "empty": lambda b: (b[1:1], b[1:2].view(torch.bool)),
}


@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8, torch.bool])
@pytest.mark.parametrize("value_kind", ["number", "tensor", "element of self"])
def test_operands_that_share_memory(overlap, dtype, value_kind):
    def fill(device):
        storage = torch.tensor([1, 0, 0, 0, 0, 1, 1, 0] * 2).to(dtype).to(device)
        value = {"number": 1, "tensor": storage[0].clone(), "element of self": storage[5]}
        x, mask = OVERLAPS[overlap](storage)
        x.masked_fill_(mask, value[value_kind])
        return storage.view(torch.uint8).tolist()

    assert str(outcome(lambda: fill("npu"))) == str(outcome(lambda: fill("cpu")))


def test_other_threads_go_on_while_one_enters_and_leaves_unregistered():
    mask = torch.ones(64).bool().npu()

    def work():
        x = torch.zeros(64).npu()
        for value in range(1500):
            x.masked_fill_(mask, value)
        return x.masked_fill(~mask, 0).tolist()

    with ThreadPoolExecutor(2) as pool:
        results = [pool.submit(work) for _ in range(2)]
        while not all(result.done() for result in results):
            with torch_ascend_ops.unregistered():
                time.sleep(0)
            time.sleep(0)
    assert [result.result() for result in results] == [[1499] * 64] * 2
