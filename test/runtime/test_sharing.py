"""Tensors and events that processes share, and the device's utilization."""

import ctypes
import sys
import time

import pytest
import torch

from _torch_ascend_ops_boot.libraries import HOST_FOLDER
from support import run

SCRIPT = """
import torch
import torch.multiprocessing as mp


def receive(inbox, outbox):
    tensor, event = inbox.get(timeout=120)
    outbox.put(tensor.tolist())
    tensor.mul_(2)
    event.record()
    outbox.put("doubled")
    inbox.get(timeout=120)
    event.synchronize()
    outbox.put(tensor.tolist())
    del tensor


if __name__ == "__main__":
    context = mp.get_context("spawn")
    inbox, outbox = context.Queue(), context.Queue()
    child = context.Process(target=receive, args=(outbox, inbox), daemon=True)
    child.start()
    whole, counter = torch.arange(6.0).npu(), torch.zeros(1).npu()
    event = torch.npu.Event(interprocess=True)
    outbox.put((whole[1::2], event))
    # The queue's thread shares their segment meanwhile.
    for _ in range(3000):
        counter.add_(1)
    assert counter.item() == 3000
    assert inbox.get(timeout=120) == [1, 3, 5]
    assert inbox.get(timeout=120) == "doubled"
    event.wait()
    assert whole.tolist() == [0, 2, 2, 6, 4, 10]
    whole.add_(1)
    event.record()
    outbox.put("added")
    assert inbox.get(timeout=120) == [3, 7, 11]
    child.join(120)
    assert child.exitcode == 0
    del whole, counter
    torch.npu.ipc_collect()
    torch.npu.empty_cache()
    free, total = torch.npu.mem_get_info()
    assert free == total
"""


@pytest.mark.parametrize(
    ("expandable", "checks"),
    [(False, 0), pytest.param(True, 1, marks=pytest.mark.matrix("subprocess", only=True))],
)
def test_each_process_sees_the_others_writes(tmp_path, expandable, checks):
    (tmp_path / "share.py").write_text(SCRIPT)
    run(
        [sys.executable, tmp_path / "share.py"],
        PYTORCH_NPU_ALLOC_CONF=f"expandable_segments:{expandable}",
        TORCH_ASCEND_OPS_CHECK=checks,
    )


def test_the_key_of_freed_memory_is_refused():
    torch.npu.init()
    runtime = ctypes.CDLL(str(HOST_FOLDER / "libascend_host.so"))
    runtime.aclGetRecentErrMsg.restype = ctypes.c_char_p
    memory, key = ctypes.c_void_p(), ctypes.create_string_buffer(65)
    size, capacity, flags = map(ctypes.c_size_t, (4096, len(key), 0))
    assert runtime.aclrtMalloc(ctypes.byref(memory), size, 0) == 0
    assert runtime.aclrtIpcMemGetExportKey(memory, size, key, capacity, flags) == 0
    assert runtime.aclrtFree(memory) == 0
    assert runtime.aclrtIpcMemImportByKey(ctypes.byref(memory), key, flags) != 0
    assert b"no longer shares this" in runtime.aclGetRecentErrMsg()


def test_utilization_covers_the_time_since_it_was_last_asked():
    x = torch.ones(500, 500).npu()
    x @ x
    torch.npu.utilization()
    for _ in range(10):
        x @ x
    torch.npu.synchronize()
    assert torch.npu.utilization() > 0
    time.sleep(0.01)
    assert torch.npu.utilization() == 0
