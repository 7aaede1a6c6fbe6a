"""Snapshots of what the backend reports. EXPECTTEST_ACCEPT=1 updates them."""

import pytest
import torch
from expecttest import assert_expected_inline

from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401
from support.npu import on_npu


def lowered(program, needs_grad=False):
    """The report on a program, which must also give the CPU's results."""
    function = compiled(program)
    with report() as log:
        for _ in range(3):
            inputs = [torch.randn(4, 4, requires_grad=needs_grad), torch.rand(4) > 0.5]
            given = on_npu(inputs)
            results = function(*given), program(*inputs)
            if needs_grad:
                torch.autograd.backward([result.square().sum() for result in results])
            assert_close((results[0], given, given[0].grad), (results[1], inputs, inputs[0].grad))
    return log.text


def test_a_dead_source_is_filled_in_place():
    text = lowered(lambda x, mask: (x * 2).masked_fill(mask, -1.5).softmax(1), needs_grad=True)
    assert_expected_inline(
        text,
        """\
rewrote masked_fill: fills mul in place
forward graph:
    primals_1: float32[4, 4]
    primals_2: bool[4]
    mul = aten.mul.Tensor(primals_1, 2)
    masked_fill = lowered[aten.masked_fill_.Scalar](mul, primals_2, -1.5)
    _softmax = aten._softmax.default(masked_fill, 1, False)
    detach = aten.detach.default(_softmax)
    return [_softmax, primals_2, detach]
masked_fill(in0=float32[4, 4], in1=bool[4], in2=-1.5) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, -1.5)
    return in0
rewrite         made  declined  launches saved
in_place           1         0               1
rewrote masked_fill_1: fills _softmax_backward_data in place
backward graph:
    primals_2: bool[4]
    detach: float32[4, 4]
    tangents_1: float32[4, 4]
    detach_1 = aten.detach.default(detach)
    _softmax_backward_data = aten._softmax_backward_data.default(tangents_1, detach_1, 1, torch.float32)
    masked_fill_1 = lowered[aten.masked_fill_.Scalar](_softmax_backward_data, primals_2, 0)
    mul_1 = aten.mul.Tensor(masked_fill_1, 2)
    return [mul_1, None]
masked_fill_1(in0=float32[4, 4], in1=bool[4], in2=0) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, 0)
    return in0
rewrite         made  declined  launches saved
in_place           2         0               2
""",
    )


def test_a_live_source_is_copied():
    assert_expected_inline(
        lowered(lambda x, mask: x.masked_fill(mask, 0)),
        """\
declined masked_fill: arg0_1 belongs to the caller
inference graph:
    arg0_1: float32[4, 4]
    arg1_1: bool[4]
    masked_fill = lowered[aten.masked_fill.Scalar](arg0_1, arg1_1, 0)
    return [masked_fill]
masked_fill(in0=float32[4, 4], in1=bool[4], in2=0) replays:
    empty = empty(4, 4, dtype=torch.float32)
    copy_ = copy_(empty, in0)
    plan[aclnnInplaceMaskedFillScalar](copy_, in1, 0)
    return copy_
rewrite         made  declined  launches saved
in_place           0         1               -
""",
    )


def test_where_with_a_constant_is_a_fill():
    text = lowered(lambda x, mask: torch.where(mask, torch.where(mask, 3, x * 2) + 1, 0.5))
    assert_expected_inline(
        text,
        """\
rewrote where: fills mul in place
rewrote where_1: fills add in place
inference graph:
    arg0_1: float32[4, 4]
    arg1_1: bool[4]
    mul = aten.mul.Tensor(arg0_1, 2)
    where = lowered[aten.masked_fill_.Scalar](mul, arg1_1, 3.0)
    add = aten.add.Tensor(where, 1)
    logical_not_default = aten.logical_not.default(arg1_1)
    where_1 = lowered[aten.masked_fill_.Scalar](add, logical_not_default, 0.5)
    return [where_1]
where(in0=float32[4, 4], in1=bool[4], in2=3.0) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, 3.0)
    return in0
where_1(in0=float32[4, 4], in1=bool[4], in2=0.5) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, 0.5)
    return in0
rewrite         made  declined  launches saved
in_place           2         0               1
""",
    )


def test_a_write_to_an_input_stays_in_place():
    text = lowered(lambda x, mask: x.masked_fill_(mask, 1).masked_fill_(~mask, 2).sum())
    assert_expected_inline(
        text,
        """\
rewrote masked_fill: fills arg0_1 in place
rewrote masked_fill_1: fills masked_fill in place
inference graph:
    arg0_1: float32[4, 4]
    arg1_1: bool[4]
    masked_fill = lowered[aten.masked_fill_.Scalar](arg0_1, arg1_1, 1)
    bitwise_not = aten.bitwise_not.default(arg1_1)
    masked_fill_1 = lowered[aten.masked_fill_.Scalar](masked_fill, bitwise_not, 2)
    sum_1 = aten.sum.default(masked_fill_1)
    return [sum_1]
masked_fill(in0=float32[4, 4], in1=bool[4], in2=1) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, 1)
    return in0
masked_fill_1(in0=float32[4, 4], in1=bool[4], in2=2) replays:
    plan[aclnnInplaceMaskedFillScalar](in0, in1, 2)
    return in0
rewrite         made  declined  launches saved
in_place           2         0               2
""",
    )


def viewed_later(x, mask):
    y = x * 2
    row = y[0]
    return y.masked_fill(mask, 1) + row


def returned(x, mask):
    y = x * 2
    return y.masked_fill(mask, 1), y.t()


def copied_back_and_returned(x, mask):
    y = x.masked_fill(mask, 1)
    x.copy_(y)
    return y


def read_before_the_copy_back(x, mask):
    y = x.masked_fill(mask, 1)
    total = x.sum()
    x.copy_(y)
    return total


def masked_by_itself(x, mask):
    y = x > 0
    return y.masked_fill(y.t(), False)


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (viewed_later, "mul is read later, by add"),
        (returned, "mul is read later, by t"),
        (copied_back_and_returned, "is read later, by copy"),
        (read_before_the_copy_back, "is read later, by sum"),
        (masked_by_itself, "another operand shares memory"),
        (lambda x, mask: (x * 2)[1:].masked_fill(mask, 1), "only a view of its buffer"),
        (lambda x, mask: x.sum(1, True).masked_fill(mask, 1), "its source is broadcast"),
        (lambda x, mask: (x * 2).t().masked_fill(mask, 1), "another layout"),
        (
            lambda x, mask: torch.where(mask, torch.full([], 0.5, device=x.device), x.int()),
            "another dtype",
        ),
        (lambda x, mask: torch.where(x > 0, x * 2, 1), "would have to be inverted"),
    ],
)
def test_each_refusal_has_its_reason(program, reason):
    text = lowered(program)
    assert reason in text
    assert "rewrote" not in text


def test_a_source_that_the_backward_pass_needs_is_kept():
    text = lowered(lambda x, mask: x.exp().masked_fill(mask, 1), needs_grad=True)
    assert "declined masked_fill: exp is" in text


def test_masked_scores_need_one_buffer_less():
    scores, mask = on_npu([torch.rand(8, 256, 256), torch.rand(256, 256) > 0.5])

    def peak(backend):
        function = compiled(lambda x, mask: (x / 8).masked_fill(mask, -torch.inf), backend=backend)
        torch.npu.reset_peak_memory_stats()
        function(scores, mask)
        return torch.npu.max_memory_allocated() - torch.npu.memory_allocated()

    assert peak("aot_eager") - peak("ascend") >= scores.nbytes


@pytest.mark.parametrize("needs_grad", [False, True])
def test_attention_layers_share_one_causal_mask(needs_grad):
    def two_layers(x, _mask):
        x = x.view(1, 1, 4, 4)
        for _ in range(2):
            x = torch.nn.functional.scaled_dot_product_attention(x, x, x, is_causal=True)
        return x

    assert lowered(two_layers, needs_grad).count("aten.triu") == 1


def test_masks_that_the_caller_gets_stay_apart():
    def two_masks(x):
        return [torch.ones(4, 4, device=x.device).triu(1) for _ in range(2)]

    first, second = compiled(two_masks)(torch.zeros(1).npu())
    first.zero_()
    assert second.cpu().equal(torch.ones(4, 4).triu(1))


@pytest.mark.parametrize("keeps_old", [False, True])
def test_a_cache_is_updated_where_it_lies(keeps_old):
    def store(cache, position, row):
        old = cache.clone() if keeps_old else row
        cache.index_copy_(0, position, row)
        position.add_(1)
        return cache.sum(0) + old

    def run(function, *state):
        return [function(*state, row.to(state[0].device)) for row in rows], state

    rows, state = torch.randn(3, 1, 2), (torch.zeros(4, 2), torch.zeros(1, dtype=torch.long))
    with report() as log:
        assert_close(run(compiled(store), *on_npu(state)), run(store, *state))
    assert "aten.add_" in log.text
    assert keeps_old or "aten.copy_" not in log.text
