"""Puts generated operators into torch's dispatcher, and takes the overrides out again."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch._library.utils import lookup_op
from torch.library import Library

from .._common.torch_internals import hidden_from_dynamo
from .._launch._launcher import Shortcut
from .._operator import Operator
from . import definition

_NPU_KEY = torch._C.DispatchKeySet(torch._C.DispatchKey.PrivateUse1)

_lock = threading.RLock()
# A registration lasts as long as its Library.
_defined: dict[str, Library] = {}
_permanent: list[Library] = []
_overrides: list[Operator] = []
_installed_overrides: list[Library] = []
_suspensions = 0
_current: dict[str, Operator] = {}


def find(qualified_name: str) -> Operator | None:
    """The operator that a call of "namespace::name.overload" reaches now, if it is one of ours."""
    return _current.get(qualified_name.removesuffix(".default"))


def add(operator: Operator) -> None:
    """Define an operator of our own, or of a user's."""
    with _lock:
        _defined[operator.qualified_name] = definition.define(operator)
        _current[operator.qualified_name] = operator


def remove(operator: Operator) -> None:
    with _lock:
        del _current[operator.qualified_name]
        definition.undefine(operator, _defined.pop(operator.qualified_name))


def _replaced_kernel(name: str) -> Callable[..., Any]:
    if (
        os.environ.get("TASK_QUEUE_ENABLE") != "0"
        and os.environ.get("ASCEND_LAUNCH_BLOCKING") != "1"
    ):
        return functools.partial(torch.library.get_kernel(name, "PrivateUse1").call_boxed, _NPU_KEY)

    # call_boxed keeps the GIL. With its queue off, torch_npu then aborts if the kernel fails.
    def through_the_dispatcher(*args: object, **kwargs: object) -> Any:
        with unregistered():
            return lookup_op(name)(*args, **kwargs)

    return through_the_dispatcher


def _adopt_override(operator: Operator) -> None:
    _overrides.append(operator)
    if operator.namespace != "aten":
        # For good, since torch_npu's cannot be restored; ours describes its real kernel too.
        library = Library(operator.namespace, "FRAGMENT")
        torch.library.register_fake(
            operator.qualified_name, operator.fake, lib=library, allow_override=True
        )
        _permanent.append(library)


def _install_overrides() -> None:
    for operator in _overrides:
        library = Library(operator.namespace, "IMPL")
        kernel = Shortcut(hidden_from_dynamo(operator.kernel))
        library.impl(operator.name, kernel, "PrivateUse1", allow_override=True)
        _installed_overrides.append(library)
        _current[operator.qualified_name] = operator


def _remove_overrides() -> None:
    for operator in _overrides:
        _current.pop(operator.qualified_name, None)
    while _installed_overrides:
        _installed_overrides.pop()._destroy()


@contextlib.contextmanager
def _changing_registrations() -> Iterator[None]:
    with _lock, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        yield


def register(operators: Sequence[Operator], *, overrides: bool) -> None:
    with _changing_registrations():
        for operator in operators:
            if operator.original is None:
                add(operator)
            elif overrides:
                operator.original.call = _replaced_kernel(operator.qualified_name)
                _adopt_override(operator)
        _install_overrides()


@contextlib.contextmanager
def unregistered() -> Iterator[None]:
    """Use torch_npu's own kernels in the block, in every thread. Blocks may nest."""
    global _suspensions
    with _changing_registrations():
        _suspensions += 1
        _remove_overrides()
    try:
        yield
    finally:
        with _changing_registrations():
            _suspensions -= 1
            if not _suspensions:
                _install_overrides()
