from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import torch

def install(
    kernels: ModuleType,
    from_dlpack: Callable[[Any], torch.Tensor],
    dtypes: dict[int, torch.dtype],
    thread_pool: int,
) -> None: ...
def set_observer(observer: Callable[[str, Sequence[Any]], None] | None) -> None: ...
def forget_checks() -> None: ...
def live_executors() -> int: ...
