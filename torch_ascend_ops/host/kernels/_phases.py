"""Declares kernels whose phase 1 must not be a trial.

A trial would fill a stand-in for a whole KV cache, at every step of decoding.
"""

from __future__ import annotations

import functools
import typing
from collections.abc import Callable, Iterator
from typing import Any

from ..dispatch.kernel import kernel

# A kernel that checks shapes, yields once, and then does its work. Phase 1 stops at the yield.
Phases = Iterator[None]
_Phased = Callable[..., Phases]


def _declare(function: _Phased, hints: dict[str, Any], *names: str, **options: Any) -> None:
    @functools.wraps(function)
    def run(*values: Any) -> None:
        for _ in function(*values):
            pass

    run.__annotations__ = {**hints, "return": None}
    kernel(*names, check=lambda *values: next(function(*values)), **options)(run)


def phased(function: _Phased) -> _Phased:
    """Like `@kernel()`, for a function that returns `Phases`."""
    _declare(function, typing.get_type_hints(function, include_extras=True))
    return function


def atb(name: str) -> Callable[[_Phased], _Phased]:
    """Declare the kernel of an operation of libatb.so. See Note [ATB] in kernels/host/atb."""

    def declare(function: _Phased) -> _Phased:
        hints = typing.get_type_hints(function, include_extras=True)
        _declare(function, hints, name, has_cpp_entry=True)
        return function

    return declare


def versions(
    family: str, call: type, method: _Phased, *with_cpp_entry: str, **prototypes: str
) -> None:
    """Declare operators whose prototypes are different choices of the fields of one dataclass.

    `family` is the declaring module. Each prototype is the fields' names, in order.
    """
    hints = typing.get_type_hints(call, include_extras=True)

    def declare(operator: str, names: list[str]) -> None:
        def function(*values: Any) -> Phases:
            return method(call(**dict(zip(names, values, strict=True))))

        function.__name__, function.__module__ = operator, family
        _declare(
            function,
            {name: hints[name] for name in names},
            has_cpp_entry=operator in with_cpp_entry,
        )

    for operator, prototype in prototypes.items():
        declare(operator, prototype.split())
