"""Writes to memory that several elements or several inputs share give the CPU's results."""

import pytest
import torch
from torch.nn import functional

from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*expanded tensors")

EAGERLY = "the graph runs eagerly"


def assign(x):
    x.expand(2, 4)[0, 1] = 0.1


WRITES = {
    "expand": lambda x: x.expand(2, 4).fill_(4),
    "expand by one": lambda x: x.expand(1, 4).fill_(4),
    "row of expand": lambda x: x.broadcast_to(2, 4)[1].mul_(2),
    "masked": lambda x: x.expand(2, 4).masked_fill_(torch.stack((x < 2, x < 3)), 7),
    "assignment": assign,
    "inplace flag": lambda x: functional.relu(x.expand(2, 4)[0], True),
    "overlapping windows": lambda x: x.unfold(0, 2, 1).zero_(),
    "windows with gaps": lambda x: x.unfold(0, 1, 2).add_(1),
    "as_strided": lambda x: x.as_strided((2, 2), (1, 1)).fill_(5),
}


@pytest.mark.parametrize("is_input", [True, False], ids=["input", "intermediate"])
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_write_through_a_view_that_may_repeat_elements(write, is_input):
    def program(x):
        x = x if is_input else x * 1
        write(x)
        return x + 1

    x = torch.tensor([-1, 2, 3, torch.inf])
    given = x.npu()
    assert_close((compiled(program)(given), given), (program(x), x))


def pairs(p, q):
    """The same sizes and strides, so that Dynamo reuses one graph for all."""
    return {
        "apart": (p[:4].view(2, 2), q[:4].view(2, 2).t()),
        "same": (p[:4].view(2, 2), p[:4].view(2, 2).t()),
        "same, further on": (p[4:].view(2, 2), p[4:].view(2, 2).t()),
        "shifted": (p[:4].view(2, 2), p[1:5].view(2, 2).t()),
        "apart, further on": (p[4:].view(2, 2), q[2:6].view(2, 2).t()),
    }


def write_both(a, b):
    a.add_(1)
    b.add_(1)
    return a * b


def write_one(a, b):
    a[0] = 7
    return a[1], b * b


def return_a_view(a, b):
    return a[1], b * b


def transpose_in_place(a, b):
    return b.masked_fill_(b > 1, 7).t_() * a


def outcome(function, layout, device, trains):
    leaf = torch.arange(16.0).to(device).requires_grad_(trains)
    p, q = leaf[:8] * 1, leaf[8:] * 1
    result = function(*pairs(p, q)[layout])
    if trains:
        sum(part.square().sum() for part in (*result, p, q)).backward()
    return result, p, q, leaf.grad


@pytest.mark.parametrize("first", ["apart", "same"])
@pytest.mark.parametrize(
    ("program", "dynamic", "trains"),
    [
        (write_both, False, False),
        (write_both, True, True),
        (write_one, True, False),
        (write_one, False, True),
        (return_a_view, False, False),
        (transpose_in_place, False, False),
    ],
)
def test_inputs_whose_aliasing_changes(program, dynamic, trains, first):
    function = compiled(program, dynamic=dynamic)
    for layout in (first, "same, further on", "shifted", "apart, further on", "same", "apart"):
        assert_close(
            outcome(function, layout, "npu", trains), outcome(program, layout, "cpu", trains)
        )


def test_an_input_that_aliases_a_buffer():
    def outputs(device, prepare):
        norm = torch.nn.BatchNorm1d(2).to(device)
        function = prepare(lambda x, shift: norm(x) + shift)
        x = torch.arange(6.0).view(3, 2).to(device)
        shifts = torch.zeros(2, device=device), norm.running_mean[:]
        return [function(x, shift) for shift in shifts], norm.state_dict()

    assert_close(outputs("npu", compiled), outputs("cpu", lambda function: function))


def test_ordinary_writes_and_expansions_stay_compiled():
    def program(x, cache):
        mask = torch.zeros_like(x[0])
        mask.masked_fill_(x[0] > 1, -9)
        cache[1:] = mask.expand(2, 3)
        return x + mask.expand(2, 3)

    inputs = torch.arange(6.0).view(2, 3), torch.zeros(3, 3)
    given = [tensor.npu() for tensor in inputs]
    function = compiled(program)
    with report() as log:
        assert_close((function(*given), given), (program(*inputs), inputs))
    assert "lowered[" in log.text
    assert EAGERLY not in log.text
    with report() as log:
        function(given[1][:2], given[1])
    assert f"{EAGERLY}: it writes to an input that shares its storage" in log.text
