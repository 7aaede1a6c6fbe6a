"""The launcher's Shortcut skips a function only when one launch is all that the function does."""

import sys

import pytest
import torch

from torch_ascend_ops._launch._launcher import AclnnKernel, Shortcut

COPY = AclnnKernel("aclnnInplaceCopy", [("Tensor!", "selfRef"), ("Tensor", "src")])


def count_python_calls(inputs, after=lambda target, source: None):
    calls = []

    def function(target, source):
        calls.append(None)
        COPY(target, source)
        after(target, source)
        return target

    shortcut = Shortcut(function)
    for target, source in inputs:
        assert shortcut(target, source) is target
    return len(calls)


def fresh_inputs():
    return [(torch.zeros(3).npu(), torch.full([3], float(value)).npu()) for value in range(5)]


def test_a_sole_launch_is_repeated_without_python():
    inputs = fresh_inputs()
    assert count_python_calls(inputs) == 2
    assert [target.tolist() for target, _ in inputs] == [[value] * 3 for value in range(5)]


@pytest.mark.parametrize(
    "after",
    [COPY, lambda target, source: target.add_(1), lambda target, source: source[0].item()],
    ids=["another launch", "a torch call", "a read"],
)
def test_a_function_that_does_more_always_runs(after):
    assert count_python_calls(fresh_inputs(), after) == 5


def test_arguments_in_one_storage_are_always_checked():
    x = torch.zeros(6).npu()
    assert count_python_calls([(x[:3], x[3:])] * 5) == 5


def test_the_dispatcher_repeats_masked_fill_without_entering_python():
    x, mask = torch.zeros(3).npu(), torch.tensor([True, False, True]).npu()
    frames = []
    for _ in range(3):
        x.masked_fill_(mask, 5)
    x.zero_()
    sys.setprofile(lambda frame, event, _: frames.append(frame) if event == "call" else None)
    try:
        result = x.masked_fill_(mask, 5)
    finally:
        sys.setprofile(None)
    assert (frames, result is x, x.tolist()) == ([], True, [5, 0, 5])
    with pytest.raises(RuntimeError, match="overflow"):
        x.masked_fill_(mask, 1e300)
