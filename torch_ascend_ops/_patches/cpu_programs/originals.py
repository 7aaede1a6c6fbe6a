"""Keeps what torch had before torch_npu replaced it, and chooses between the two at each call."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from _torch_ascend_ops_boot import after_import

from .. import catalog
from ..patch import Patch

kept: dict[str, Any] = {}
warning_filters: list[Any] = []


def remember() -> None:
    """Call this before torch_npu loads. It imports some of the modules itself."""

    def keep(patch: Patch, target: str, _: ModuleType) -> None:
        kept.setdefault(target, getattr(*patch.find(target)))

    warning_filters[:] = warnings.filters
    for patch in catalog.REPLACED_BY_TORCH_NPU:
        for target in patch.targets if patch.is_needed else ():
            after_import(target.partition(":")[0], functools.partial(keep, patch, target))


def restore(patch: Patch, *, unless: Callable[..., bool]) -> None:
    """Send a call to torch's own function, unless `unless(*its arguments)` asks for torch_npu's."""

    def make(target: str, replacement: Any) -> Any:
        original = kept[target]
        if replacement is original:
            return original

        @functools.wraps(original)
        def choose(*args: Any, **kwargs: Any) -> Any:
            return (replacement if unless(*args, **kwargs) else original)(*args, **kwargs)

        return choose

    patch.replace_each(make)
