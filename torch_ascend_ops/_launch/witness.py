"""Checks, for the launcher's `Shortcut`, that a call does nothing but one launch."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from torch.utils._python_dispatch import TorchDispatchMode, _pop_mode, _push_mode

from .._common.torch_internals import hidden_from_dynamo
from . import _launcher


class _TorchCalls(TorchDispatchMode):
    were_made = False

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """torch's way of skipping imports Dynamo, which takes a second."""
        return False

    @hidden_from_dynamo
    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        # A launch allocates its own workspace.
        self.were_made |= not _launcher.is_launching()
        return func(*args, **(kwargs or {}))


@hidden_from_dynamo
def sole_launch(
    function: Callable[..., Any], arguments: Sequence[Any]
) -> tuple[Any, _launcher.AclnnKernel | None]:
    """The call's result, and the kernel that can stand in for the whole call, if there is one."""
    launches = []

    def note(kernel: Any, given: Sequence[Any]) -> None:
        launches.append((kernel, given))
        if outer:
            outer(kernel, given)

    torch_calls = _TorchCalls()
    outer = _launcher.swap_listener(note)
    # Not `with torch_calls`, which sets flags that Dynamo reads in every thread.
    _push_mode(torch_calls)
    try:
        result = function(*arguments)
    finally:
        _pop_mode()
        _launcher.swap_listener(outer)
    if torch_calls.were_made or len(launches) != 1 or result is not arguments[0]:
        return result, None
    kernel, given = launches[0]
    passes_them_on = len(given) == len(arguments) and all(map(operator.is_, given, arguments))
    return result, kernel if passes_them_on and isinstance(kernel, _launcher.AclnnKernel) else None
