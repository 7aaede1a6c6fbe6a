"""Plans: order, threads, streams, devices and lifetime. Each test runs with the task queue too."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torch_npu

import torch_ascend_ops
from support import ours
from support.compiling import _frees_plans, compiled, forget_compilations  # noqa: F401
from torch_ascend_ops._dispatcher import registry
from torch_ascend_ops._launch._launcher import AclnnKernel, Plan
from torch_ascend_ops.host import _bridge

pytestmark = [
    pytest.mark.matrix("queue1", "queue2", "address", "address-queue2"),
    pytest.mark.matrix("thread", matching="threads"),
]

# Only C++ kernels run here, since Python ones cannot run on the queue's thread.
COPY = AclnnKernel("aclnnInplaceCopy", [("Tensor!", "selfRef"), ("Tensor", "src")])


def step(x, mask, other):
    return x.masked_fill(mask, 1).masked_fill(other, 2)


def assert_steps_right(function, device="npu", seed=0, size=4096):
    """Nothing is read until every replay has been queued, each with its own addresses."""
    random = torch.Generator().manual_seed(seed)
    inputs = [
        (
            torch.rand(size, generator=random),
            *(torch.rand(size, generator=random) > 0.7 for _ in "ab"),
        )
        for _ in range(30)
    ]
    moved = [[tensor.to(device) for tensor in tensors] for tensors in inputs]
    results = [function(*tensors) for tensors in moved]
    for result, tensors in zip(results, inputs, strict=True):
        assert torch.equal(result.cpu(), step(*tensors))


@pytest.fixture
def executors():
    """Counts those made since the test began."""

    def count():
        torch.npu.synchronize()
        return _bridge.live_executors()

    forget_compilations()
    before = count()
    return lambda: count() - before


def test_plans_are_made_once_traced_and_freed(executors):
    function = compiled(step)
    for _ in range(2):
        with torch_ascend_ops.trace() as calls:
            assert_steps_right(function)
        assert ours(calls) == ["aclnnInplaceMaskedFillScalar"] * 60
        assert executors() == 2
    del function
    forget_compilations()
    assert executors() == 0


def test_a_site_keeps_few_plans(executors):
    function = compiled(step, dynamic=True)
    for size in range(10, 30):
        assert_steps_right(function, size=size)
    assert executors() == 2 * 8


def test_the_process_keeps_a_bounded_number(executors):
    x, y = torch.zeros(4).npu(), torch.ones(4).npu()
    plans = [Plan(COPY) for _ in range(4200)]
    for plan in plans:
        plan(x, y)
    assert 4000 < executors() <= 4096
    plans[-1](x, torch.full([4], 5.0).npu())
    assert x.cpu().tolist() == [5] * 4


def test_threads_streams_and_devices():
    # One for each device. Threads that pick different graphs of one function can make Dynamo miss
    # both and compile again, and in older versions no other thread may call meanwhile.
    functions = {
        "npu:0": compiled(lambda *tensors: step(*tensors)),
        "npu:1": compiled(lambda *tensors: step(*tensors)),
    }
    for device, function in functions.items():
        assert_steps_right(function, device)

    def work(seed):
        device = f"npu:{seed % 2}"
        with torch.npu.device(device), torch.npu.stream(torch.npu.Stream()):
            assert_steps_right(functions[device], device, seed)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert torch.npu.current_device() == 0


def test_a_plan_that_is_refused_still_launches(executors):
    plan = Plan(COPY)
    for _ in range(3):
        x = torch.arange(5.0).npu()
        plan(x[1:], x[:-1])
        assert x.cpu().tolist() == [0, 0, 1, 2, 3]
    assert executors() == 0


def test_a_plan_is_not_replayed_on_another_layout(executors):
    plan, source = Plan(COPY), torch.arange(8.0)
    for part in (slice(0, 4), slice(4, 8), slice(0, 8, 2), slice(0, 4)):
        x = torch.zeros(4).npu()
        plan(x, source.npu()[part])
        assert torch.equal(x.cpu(), source[part])
    assert executors() == 1


def test_a_private_format_goes_to_torch_npu(monkeypatch):
    function = compiled(lambda x, mask: x.masked_fill_(mask, 1))
    plain, mask = torch.zeros(16, 16).npu(), torch.ones(16, 16).bool().npu()
    for _ in range(3):
        function(plain, mask)
    torch.npu.config.allow_internal_format = True
    try:
        private = torch_npu.empty_with_format((16, 16), device="npu", acl_format=29)
    finally:
        torch.npu.config.allow_internal_format = False
    calls, original = [], registry.find("aten::masked_fill_.Scalar").original
    monkeypatch.setattr(original, "call", lambda *args: calls.append(args))
    function(private, mask)
    assert [call[0].data_ptr() for call in calls] == [private.data_ptr()]
