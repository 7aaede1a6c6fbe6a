"""Replays a function of one image outside torch.compile, where its Python would outlast its kernels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .cache import ReplayCache

# Each holds a few executors. Calls with any further signature run the function.
MAX_SIGNATURES = 256
# A signature's first call is noted, its second recorded, and its third makes the executors.
WARM_UP_CALLS = 3

_is_compiling = torch.compiler.is_compiling
_dispatch_modes = torch._C._len_torch_dispatch_stack
_jit_trace = torch._C._get_tracing_state
_functorch_is_active = torch._C._are_functorch_transforms_active
_profiler_is_active = torch._C._autograd._profiler_enabled


def replayed(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """`function(tensor, *options)` must depend only on its arguments' signature."""
    cached = ReplayCache(lambda: (function, ()), MAX_SIGNATURES, waits_for_repeat=True).run

    def call(tensor: Tensor, *options: Any) -> Tensor:
        # A replay is for plain npu tensors, and would hide the call from whatever watches it.
        if (
            _is_compiling()
            or type(tensor) is not Tensor
            or tensor.is_cpu
            or tensor.is_meta
            or tensor.requires_grad
            or tensor.is_neg()
            or _dispatch_modes()
            or _jit_trace()
            or _functorch_is_active()
            or _profiler_is_active()
        ):
            return function(tensor, *options)
        return cached(tensor, *options)

    return call
