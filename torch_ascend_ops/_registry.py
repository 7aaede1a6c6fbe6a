"""Puts generated operators into torch's dispatcher, and takes the overrides out again."""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Iterator, Sequence

import torch
from torch.library import Library

from . import _definition
from ._launch._launcher import Shortcut
from ._operator import Operator
from ._torch_internals import hidden_from_dynamo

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
        _defined[operator.qualified_name] = _definition.define(operator)
        _current[operator.qualified_name] = operator


def remove(operator: Operator) -> None:
    with _lock:
        del _current[operator.qualified_name]
        _definition.undefine(operator, _defined.pop(operator.qualified_name))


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
                operator.original.kernel = torch.library.get_kernel(
                    operator.qualified_name, "PrivateUse1"
                )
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
