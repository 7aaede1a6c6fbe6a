"""What CANN knows at each of our launches. test_launch_settings.py runs these, on spy.c."""

import contextlib
import ctypes
import os

import pytest
import torch
import torch_npu

import torch_ascend_ops
from torch_ascend_ops._launch._launcher import AclnnKernel, AclopKernel, Plan, signature

CANN = ctypes.CDLL("libascendcl.so")
SPY = AclnnKernel("aclnnSpy", [("Tensor!", "to"), ("Tensor", "from")])
CIOU = AclopKernel(
    "CIoU",
    [
        *(("Tensor", "boxes"), ("Tensor", "truth"), ("Tensor!", "score"), ("Tensor!", "atan")),
        *(("bool", "trans"), ("bool", "is_cross"), ("str", "mode"), ("bool", "atan_sub_flag")),
    ],
)
PRECISION, CACHE_FOLDER, DETERMINISTIC, ALLOW_HF32 = 0, 8, 11, 14


def spied(name):
    return ctypes.c_int64.in_dll(CANN, name)


@contextlib.contextmanager
def spy_set(name, value):
    spied(name).value = value
    try:
        yield
    finally:
        spied(name).value = 0


def compile_option(option):
    value = ctypes.create_string_buffer(4096)
    CANN.aclGetCompileopt(option, value, ctypes.c_size_t(len(value)))
    return value.value.decode()


@pytest.fixture
def pair():
    yield torch.zeros(4).npu(), torch.ones(4).npu()
    torch.use_deterministic_algorithms(False)
    torch.npu.synchronize()


def launch_ciou(atan=None):
    boxes, score = torch.ones(4, 8).npu(), torch.zeros(1, 8).npu()
    CIOU(boxes, boxes, score, score.clone() if atan is None else atan, True, False, "iou", True)


def test_the_first_aclop_launch_has_torch_npus_options():
    torch.zeros(1).npu()
    torch.npu.set_option({"ACL_PRECISION_MODE": "allow_fp32_to_fp16"})
    launch_ciou()
    assert compile_option(PRECISION) == "allow_fp32_to_fp16"
    assert compile_option(CACHE_FOLDER) == os.environ["ACL_OP_COMPILER_CACHE_DIR"]
    assert compile_option(ALLOW_HF32) == "10"


@pytest.mark.parametrize("torch_npu_goes_first", [False, True])
def test_determinism_reaches_phase_one(pair, torch_npu_goes_first):
    for is_on in (True, True, False, True, False, False):
        if torch_npu_goes_first:
            torch.use_deterministic_algorithms(not is_on)
            pair[0].fill_(2)
            torch.npu.synchronize()
        torch.use_deterministic_algorithms(is_on)
        SPY(*pair)
        assert spied("level").value == is_on


@pytest.mark.skipif(
    os.environ["TASK_QUEUE_ENABLE"] == "2", reason="its queue's thread never saw it on"
)
def test_torch_npu_switches_off_what_we_switched_on(pair):
    torch.use_deterministic_algorithms(True)
    SPY(*pair)
    torch.use_deterministic_algorithms(False)
    pair[0].fill_(2)
    level = ctypes.c_int64()
    assert CANN.aclrtGetSysParamOpt(0, ctypes.byref(level)) == level.value == 0


def test_a_waiting_operator_cannot_switch_determinism_off(pair):
    torch.use_deterministic_algorithms(True)
    with spy_set("phase_two_delay", 50_000):
        SPY(*pair)
        torch.use_deterministic_algorithms(False)
        pair[0].fill_(2)
        torch.use_deterministic_algorithms(True)
        with spy_set("phase_one_delay", 200_000):
            SPY(*pair)
    assert spied("level").value == 1


def test_a_plan_is_not_replayed_at_another_level(pair):
    plan, before, key = Plan(SPY), spied("plans").value, signature(*pair)
    plan(*pair)
    plan(*pair)
    torch.use_deterministic_algorithms(True)
    plan(*pair)
    assert (spied("plans").value - before, spied("level").value) == (2, 1)
    assert signature(*pair) != key


def test_determinism_reaches_the_aclop_compiler(pair):
    for is_on in (True, False):
        torch.use_deterministic_algorithms(is_on)
        launch_ciou()
        assert compile_option(DETERMINISTIC) == str(int(is_on))


def test_phase_one_lets_other_threads_run(pair):
    SPY(*pair)
    assert not spied("held_gil").value


@pytest.mark.skipif(os.environ["TASK_QUEUE_ENABLE"] == "2", reason="the queue has the key")
def test_the_cache_key_of_a_failed_call_is_not_ours(pair):
    with torch_ascend_ops.unregistered(), pytest.raises(RuntimeError, match="161002"):
        torch.ones(4).byte().npu().masked_fill_(torch.ones(4).bool().npu(), 1)
    CANN.key_in_force.restype = ctypes.c_int64
    assert CANN.key_in_force()
    SPY(*pair)
    assert spied("cache_key").value == 0


@pytest.mark.parametrize("rank", range(1, 7))
def test_aclop_tensors_have_torch_npus_format(rank):
    x = torch.zeros([2] * rank).npu()
    with pytest.raises(RuntimeError, match="Absent"):
        AclopKernel("Absent", [("Tensor", "x")])(x)
    assert spied("last_format").value == int(torch_npu.get_npu_format(x))


@pytest.mark.parametrize("row", [0, 1])
def test_an_aclop_output_has_a_storage_to_itself(row):
    whole = torch.full((1, 8), 7.0).npu()
    launch_ciou(whole)
    assert spied("last_buffer").value == whole.data_ptr()
    rows = torch.full((2, 1, 8), 7.0).npu()
    launch_ciou(rows[row])
    assert spied("last_buffer").value != rows[row].data_ptr()
    assert rows.cpu()[row].equal(whole.cpu())
    assert rows.cpu()[1 - row].eq(7).all()
    assert not whole.cpu().eq(7).any()


def test_an_aclop_launch_blocks_only_if_asked():
    boxes, score = torch.ones(4, 8).npu(), torch.zeros(2, 1, 8).npu()
    arguments = (boxes, boxes, score[0].clone(), score[1].clone(), True, False, "iou", True)
    before = spied("synchronized").value
    CIOU(*arguments)
    assert spied("synchronized").value - before == int(os.environ["ASCEND_LAUNCH_BLOCKING"])


def test_an_aclop_launch_is_refused_during_capture(pair):
    with spy_set("is_capturing", 1), pytest.raises(RuntimeError, match="cannot capture"):
        AclopKernel("Absent", [("Tensor", "x")])(pair[0])


# Last, since torch_npu never leaves this mode.
def test_both_phases_have_their_streams_cores(pair):
    plan = Plan(SPY)
    plan(*pair)
    streams = {5: torch.npu.Stream(), 9: torch.npu.Stream()}
    for count, stream in streams.items():
        torch.npu.set_stream_limit(stream, vector_num=count)
        assert torch.npu.get_stream_limit(stream)["vector_core_num"] == count
    streams[48] = torch.npu.current_stream()
    for launch in (SPY, plan):
        for count, stream in streams.items():
            with torch.npu.stream(stream):
                launch(*pair)
            torch.npu.synchronize()
            assert spied("phase_one_cores").value == spied("phase_two_cores").value == count
