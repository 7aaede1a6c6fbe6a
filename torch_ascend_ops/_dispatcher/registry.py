"""Puts generated operators into torch's dispatcher, and switches the overrides off and on."""

from __future__ import annotations

import contextlib
import functools
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch.library import Library

from .._common.torch_internals import hidden_from_dynamo
from .._launch._launcher import Override, Shortcut, release_gil_in, suspend_overrides
from .._operator import Operator, Original
from .definition import Definition

_NPU_KEY = torch._C.DispatchKeySet(torch._C.DispatchKey.PrivateUse1)

_lock = threading.RLock()
_defined: dict[str, Definition] = {}
# A registration lasts as long as its Library.
_permanent: list[Library] = []
_overrides: dict[str, Operator] = {}
_suspensions = 0
_current: dict[str, Operator] = {}


def find(qualified_name: str) -> Operator | None:
    """The operator that a call of "namespace::name.overload" reaches now, if it is one of ours."""
    return _current.get(qualified_name.removesuffix(".default"))


def add(operator: Operator) -> None:
    """Define an operator of our own, or of a user's."""
    _defined[operator.qualified_name] = Definition(operator)
    _current[operator.qualified_name] = operator


def switch_to(operator: Operator) -> None:
    """Put an operator in place of one with the same schema. Other threads may go on calling it."""
    _defined[operator.qualified_name].operator = operator
    _current[operator.qualified_name] = operator


def remove(operator: Operator) -> None:
    del _current[operator.qualified_name]
    _defined.pop(operator.qualified_name).retire()


def _replaced_kernel(name: str) -> Callable[..., Any]:
    kernel = torch.library.get_kernel(name, "PrivateUse1")
    release_gil_in(kernel)
    return functools.partial(kernel.call_boxed, _NPU_KEY)


def _override(operator: Operator, original: Original) -> None:
    """For good; kernels/launcher/override.h says why."""
    name = operator.qualified_name
    original.call = _replaced_kernel(name)
    library = Library(operator.namespace, "FRAGMENT")
    _permanent.append(library)
    if operator.namespace != "aten":
        # Ours describes torch_npu's real kernel too.
        torch.library.register_fake(name, operator.fake, lib=library, allow_override=True)
    kernel = Override(Shortcut(hidden_from_dynamo(operator.kernel)), original.call)
    library.impl(operator.name, kernel, "PrivateUse1", allow_override=True)
    _overrides[name] = operator


def _count_suspensions(change: int) -> None:
    global _suspensions
    with _lock:
        _suspensions += change
        suspend_overrides(_suspensions > 0)
        if _suspensions:
            for name in _overrides:
                _current.pop(name, None)
        else:
            _current.update(_overrides)


def register(operators: Sequence[Operator], *, overrides: bool) -> None:
    with _lock, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for operator in operators:
            if operator.original is None:
                add(operator)
            elif overrides:
                _override(operator, operator.original)
        _count_suspensions(0)


@contextlib.contextmanager
def unregistered() -> Iterator[None]:
    """Use torch_npu's own kernels in the block, in every thread. Blocks may nest."""
    _count_suspensions(+1)
    try:
        yield
    finally:
        _count_suspensions(-1)
