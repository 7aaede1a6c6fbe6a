"""Shares a batch among threads that act as the caller would, on its stream."""

from __future__ import annotations

import collections
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch


def for_each(work: Callable[[int], None], items: Sequence[int], device: torch.device) -> None:
    """Starts the items in order, on `torch.get_num_threads()` threads, and none after a failure."""
    pending = iter(items)

    def take() -> None:
        try:
            for item in pending:
                work(item)
        finally:
            collections.deque(pending, maxlen=0)

    helpers = min(len(items), torch.get_num_threads()) - 1
    if helpers < 1:
        return take()
    is_inference, stream = torch.is_inference_mode_enabled(), None
    if device.type == "npu":
        npu = torch.get_device_module(device)
        # torch_npu sets a device's streams up only while it is current.
        with npu.device(device):
            stream = npu.current_stream()

    def take_as_the_caller() -> None:
        if stream is not None:
            npu.set_device(device)
            npu.set_stream(stream)
        with torch.inference_mode(is_inference):
            take()

    with ThreadPoolExecutor(helpers) as pool:
        others = [pool.submit(take_as_the_caller) for _ in range(helpers)]
        take()
        for other in others:
            other.result()
