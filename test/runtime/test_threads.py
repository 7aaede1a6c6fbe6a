"""The host runtime's C++ kernels follow torch.set_num_threads."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from torch_ascend_ops._common.torch_internals import thread_pool


def threads_started_by(work, count):
    """OpenMP starts workers for each thread that asks for them, so a new one shows how many."""

    def measure():
        torch.set_num_threads(count)
        before = set(os.listdir("/proc/self/task"))
        work()
        return len(set(os.listdir("/proc/self/task")) - before)

    previous = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(1) as executor:
            return executor.submit(measure).result()
    finally:
        torch.set_num_threads(previous)


@pytest.mark.skipif(not thread_pool(), reason="this torch lends no threads")
@pytest.mark.parametrize("count", [1, 3])
def test_a_large_fill_uses_torchs_threads(count):
    x = torch.zeros(1 << 20).to("npu")
    mask = torch.ones(1 << 20, dtype=torch.bool).to("npu")
    assert threads_started_by(lambda: x.masked_fill_(mask, 2), count) == count - 1
    assert x.cpu().eq(2).all()
