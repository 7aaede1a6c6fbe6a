"""The launcher: order, streams, devices, errors and leaks. Each test runs in all three queue modes."""

import gc
import sys
import threading

import pytest
import torch

import torch_ascend_ops
from support import ours
from torch_ascend_ops._cann.c_types import CType
from torch_ascend_ops._codegen import prototype
from torch_ascend_ops._launch._launcher import AclnnKernel, AclopKernel
from torch_ascend_ops.host import _bridge

pytestmark = [
    pytest.mark.matrix("queue1", "queue2"),
    pytest.mark.matrix("address", "address-queue2", without="leak_nothing"),
    pytest.mark.matrix("thread", matching="threads"),
]

FILL = AclnnKernel(
    "aclnnInplaceMaskedFillScalar",
    [("Tensor!", "selfRef"), ("Tensor", "mask"), ("Scalar", "value")],
)
COPY = AclnnKernel("aclnnInplaceCopy", [("Tensor!", "selfRef"), ("Tensor", "src")])


def interleave(device, steps=200):
    """Alternate torch_npu's launches with ours, so that any reordering changes the result."""
    masks = torch.rand(steps, 4096, generator=torch.Generator().manual_seed(0)) > 0.9
    masks, x, y = (
        masks.to(device),
        torch.zeros(4096, device=device),
        torch.zeros(4096, device=device),
    )
    for step, mask in enumerate(masks):
        x[1:].copy_(y[:-1])
        x.masked_fill_(mask, step)
        y.copy_(x)
    return y.cpu()


def test_launches_stay_in_order_with_torch_npus():
    assert torch.equal(interleave("npu"), interleave("cpu"))


def test_a_side_stream():
    with torch.npu.stream(torch.npu.Stream()):
        assert torch.equal(interleave("npu"), interleave("cpu"))


def test_a_second_device_that_is_not_current():
    assert torch.equal(interleave("npu:1"), interleave("cpu"))
    boxes = torch.rand(4, 8) + 1
    scores = [
        torch.ops.npu.npu_ciou(*[b.to(d) for b in (boxes, boxes + 1)], True, False).cpu()
        for d in ("npu:0", "npu:1")
    ]
    assert torch.equal(*scores)
    assert torch.npu.current_device() == 0


def test_eight_threads():
    results = []
    threads = [
        threading.Thread(target=lambda: results.append(interleave("npu", 50))) for _ in range(8)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    torch.testing.assert_close(results, [interleave("cpu", 50)] * 8)


def test_an_aclop_launch_waits_for_queued_work():
    boxes, truth = torch.rand(2, 4, 1 << 16) + 1
    expected = torch_ascend_ops.ciou(boxes.T, truth.T, box_format="cxcywh")
    source, on_npu, truth = boxes.npu(), torch.zeros_like(boxes).npu(), truth.npu()
    for _ in range(50):
        on_npu.zero_()
    score = torch.ops.npu.npu_ciou(on_npu.copy_(source), truth, True, False)
    torch.testing.assert_close(score.cpu()[0], expected)


def test_workspace_comes_from_torch_npus_allocator():
    x = torch.arange(1 << 16).npu()
    before = torch.npu.memory_allocated()
    torch.npu.reset_peak_memory_stats()
    COPY(x[1:], x[:-1])
    assert x[1:].cpu().equal(torch.arange((1 << 16) - 1))
    assert torch.npu.max_memory_allocated() >= before + x[1:].nbytes
    assert torch.npu.memory_allocated() == before


def test_faults_are_python_errors_with_their_cause():
    x, mask = torch.zeros(4).npu(), torch.zeros(4).bool().npu()
    with pytest.raises(RuntimeError, match="status 161002: mask cannot be float32"):
        FILL(x, x, 1)
    with pytest.raises(RuntimeError, match="status 161001"):
        FILL(x, None, 1)
    with pytest.raises(RuntimeError, match="mask is on npu:1"):
        FILL(x, mask.to("npu:1"), 1)
    with pytest.raises(TypeError, match="value does not fit"):
        FILL(x, mask, "one")
    with pytest.raises(RuntimeError, match=r"aclnnNoSuchThing.*libopapi\.so"):
        AclnnKernel("aclnnNoSuchThing", [])()
    with pytest.raises(RuntimeError, match="NoSuchThing failed with status 100024"):
        AclopKernel("NoSuchThing", [("Tensor", "x")])(x)
    assert x.masked_fill_(~mask, 2).tolist() == [2] * 4


@pytest.mark.parametrize("fault", ["index", "dtype", "missing"])
def test_work_after_a_caught_fault_is_right(fault):
    x = torch.arange(4.0).npu()
    failing = {
        "index": lambda: x[torch.tensor([9]).npu()],
        "dtype": lambda: x.view(2, 2).long().softmax(0),
        "missing": lambda: AclopKernel("NoSuchThing", [("Tensor", "x")])(x),
    }
    with pytest.raises(RuntimeError):
        failing[fault]().cpu()
    assert (x + 10).tolist() == [10, 11, 12, 13]


def test_the_launcher_takes_every_prototype_that_codegen_does():
    for c_type in CType:
        AclnnKernel("aclnnAny", [(c_type.value, "x")] * prototype._MAX_PARAMETERS)
    with pytest.raises(ValueError, match="too many parameters"):
        AclnnKernel("aclnnAny", [("bool", "x")] * (prototype._MAX_PARAMETERS + 1))
    with pytest.raises(ValueError, match="unknown C type int16"):
        AclnnKernel("aclnnAny", [("int16", "x")])


@pytest.mark.filterwarnings("ignore:Cannot create tensor with internal format")
def test_a_private_format_goes_to_torch_npu_and_is_never_misread():
    import torch_npu

    torch.npu.config.allow_internal_format = True
    try:
        x = torch_npu.empty_with_format((16, 16), device="npu", acl_format=29)
    finally:
        torch.npu.config.allow_internal_format = False
    mask = torch.zeros(16, 16).bool().npu()
    with pytest.raises(RuntimeError, match="selfRef is in a private format"):
        FILL(x, mask, 1)
    mask[2] = True
    with torch_ascend_ops.trace() as calls:
        x.copy_(torch.zeros(16, 16)).masked_fill_(mask, 1)
    assert not ours(calls)
    assert x.cpu().equal(mask.cpu().float())


def heap_in_use():
    import ctypes

    class Statistics(ctypes.Structure):
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Statistics
    return mallinfo().counts[7]


def test_a_hundred_thousand_calls_leak_nothing():
    x, mask = torch.zeros(64).npu(), torch.ones(64).bool().npu()
    boxes = torch.rand(4, 8).npu()
    good = [
        lambda: x.masked_fill_(mask, 1),
        lambda: COPY(x[1:], x[:-1]),
        lambda: torch.ops.npu._npu_ciou(boxes, boxes, True, False),
    ]
    bad = [lambda: FILL(x, x, 1), lambda: FILL(x, mask, "one")]

    def use(rounds):
        for _ in range(rounds):
            for call in good:
                call()
            for call in bad:
                try:
                    call()
                except (RuntimeError, TypeError):
                    continue
                pytest.fail("a bad call succeeded")
        torch.npu.synchronize()
        # Or an earlier test's garbage could go between the two readings.
        gc.collect()
        return (
            heap_in_use(),
            sys.getallocatedblocks(),
            torch.npu.memory_allocated(),
            sys.getrefcount(x),
            _bridge.live_executors(),
        )

    before, after = use(2_000), use(20_000)
    # One leaked block in each round would be 640 kB, or 20,000 objects.
    assert after[0] - before[0] < 300_000
    assert after[1] - before[1] < 2_000
    assert after[2:] == before[2:]
