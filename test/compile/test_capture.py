"""`mode="reduce-overhead"` replays a graph, and no caller can tell."""

import copy

import pytest
import torch
from torch import nn

from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401


def captured(function, **options):
    return compiled(function, mode="reduce-overhead", **options)


def network():
    return nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.Tanh(), nn.Linear(8, 2))


@torch.no_grad()
def test_a_replay_overwrites_no_earlier_result():
    model, batches = network().eval(), torch.randn(5, 3, 4)
    function = captured(copy.deepcopy(model).npu())
    with report() as log:
        results = [function(batch.npu()) for batch in batches]
    assert "the inference graph: is captured" in log.text
    assert_close(results, [model(batch) for batch in batches])


@pytest.mark.parametrize("calls_per_step", [1, 3])
def test_training(calls_per_step):
    def train(model, forward, device):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        for step in batches.to(device):
            optimizer.zero_grad()
            sum(forward(batch).square().mean() for batch in step).backward()
            optimizer.step()
        return model.state_dict()

    model, batches = network(), torch.randn(6, calls_per_step, 5, 4)
    twin = copy.deepcopy(model).npu()
    with report() as log:
        actual = train(twin, captured(twin), "npu")
    assert "the forward graph: is captured" in log.text
    assert "the backward graph: is captured" in log.text
    assert_close(actual, train(model, model, "cpu"), rtol=1e-4, atol=1e-4)


def test_each_written_input_gets_its_own_writes():
    function = captured(lambda total, x: total.add_(x).sum())
    totals = [torch.zeros(3).npu() for _ in range(2)]
    for step in range(1, 5):
        for sign, total in zip((1, -1), totals, strict=True):
            assert function(total, torch.full([3], sign * 1.0).npu()).item() == 3 * sign * step
    assert [total.tolist() for total in totals] == [[4] * 3, [-4] * 3]


def test_a_replaced_parameter_is_used():
    layer, x = nn.Linear(2, 2, bias=False).npu(), torch.ones(1, 2).npu()
    function = captured(layer)
    for value in (1.0, 2.0):
        layer.weight.data = torch.full((2, 2), value).npu()
        with torch.no_grad():
            assert [function(x).tolist() for _ in range(3)] == [[[2 * value] * 2]] * 3


def test_a_replay_keeps_the_strides_of_its_results():
    def program(x):
        return (x * 2)[:, 1:3], (x * 3).expand(2, 3, 4), (x * 4).t()

    function = captured(program)
    with report() as log:
        for x in torch.randn(3, 3, 4):
            actual, expected = function(x.npu()), program(x.npu())
            assert_close(actual, expected)
            assert [each.stride() for each in actual] == [each.stride() for each in expected]
    assert "is captured" in log.text


def test_each_replay_draws_new_numbers():
    function, x = captured(lambda x: x + torch.rand_like(x)), torch.zeros(8).npu()
    assert len({tuple(function(x).tolist()) for _ in range(5)}) == 5


@pytest.mark.parametrize(
    ("program", "options", "reason"),
    [
        (torch.sin, {"dynamic": True}, "is dynamic"),
        (lambda x: x.sin().cpu(), {}, "is not on the npu"),
    ],
)
def test_what_cannot_be_captured_still_runs(program, options, reason):
    function = captured(program, **options)
    with report() as log:
        for x in torch.randn(3, 4):
            assert_close(function(x.npu()), x.sin())
    assert reason in log.text
    assert "is captured" not in log.text
