"""Declares host kernels that are written in Python; docs/host-kernels.md shows how."""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from torch import Tensor

from ._types import Parameter, parameter_of

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Kernel:
    """An aclnn or an aclop kernel. `kernel` explains the fields."""

    name: str
    function: Callable[..., Any]
    is_aclop: bool = False
    check: Callable[..., None] | None = None
    broadcasts: bool = False
    resizes: bool = False
    has_cpp_entry: bool = False

    @property
    def family(self) -> str:
        """The module that declared it, which names the file of its C entry points."""
        return self.function.__module__.rpartition(".")[2]

    @functools.cached_property
    def _hints(self) -> dict[str, Any]:
        return typing.get_type_hints(self.function, include_extras=True)

    @functools.cached_property
    def arguments(self) -> tuple[Parameter, ...]:
        """The parameters that the function receives."""
        return tuple(parameter_of(*hint) for hint in self._hints.items() if hint[0] != "return")

    @functools.cached_property
    def results(self) -> tuple[Parameter, ...]:
        """The trailing parameters, which receive what it returns."""
        returned = self._hints["return"]
        if returned is type(None):
            return ()
        parts = typing.get_args(returned) if typing.get_origin(returned) is tuple else (returned,)
        names = ["out"] if len(parts) == 1 else [f"out{index}" for index in range(len(parts))]
        return tuple(
            parameter_of(*pair, is_returned=True) for pair in zip(names, parts, strict=True)
        )

    @functools.cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.arguments + self.results

    def by_name(
        self, values: Sequence[Any], attributes: Mapping[str, Any] | None
    ) -> dict[str, Any]:
        if attributes is None:
            return {each.name: value for each, value in zip(self.parameters, values, strict=True)}
        bound = inspect.signature(self.function).bind(*values, **attributes)
        bound.apply_defaults()
        return bound.arguments

    def call(self, values: Sequence[Any], attributes: Mapping[str, Any] | None = None) -> None:
        """Run the function on a value for each parameter, and store what it returns."""
        if attributes is not None:
            self.function(*values, **attributes)
            return
        if not self.results:
            self.function(*values)
            return
        count = len(self.arguments)
        returned = self.function(*values[:count])
        results = returned if isinstance(returned, tuple) else (returned,)
        for out, result in zip(values[count:], results, strict=True):
            if isinstance(out, list):
                for pair in zip(out, result, strict=True):
                    store(*pair)
            # A kernel returns None for a gradient that was not asked for.
            elif out is not None and result is not None:
                store(out, result)


ACLNN_KERNELS: dict[str, Kernel] = {}
ACLOP_KERNELS: dict[str, Kernel] = {}


@functools.cache
def load_kernels() -> None:
    package = importlib.import_module(f"{__package__}.kernels")
    for family in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{family.name}")


def _register(declared: Kernel) -> None:
    kernels = ACLOP_KERNELS if declared.is_aclop else ACLNN_KERNELS
    if earlier := kernels.get(declared.name):
        raise ValueError(f"{declared.name} already has a kernel in {earlier.family}")
    if declared.resizes and not declared.check:
        raise ValueError(f"{declared.name} reads values, so it must state its `check`")
    kernels[declared.name] = declared


def kernel(
    name: str | None = None,
    *,
    broadcasts: bool = False,
    check: Callable[..., None] | None = None,
    resizes: bool = False,
    has_cpp_entry: bool = False,
) -> Callable[[_Function], _Function]:
    """Make a function the host kernel of an aclnn operator, by default the one of its name.

    Its dtypes and ranks are rows of _limits/table.tsv. Phase 1 also tries the function on
    stand-ins, to find shape faults. If it `broadcasts`, so that sizes matter only in being equal
    or 1, tiny stand-ins serve. A kernel that needs its inputs' values cannot be tried, and states
    a `check` instead, which gets every parameter and raises on a fault. One that `resizes` has
    outputs whose shapes depend on the data. `has_cpp_entry` marks an operator whose entry points
    are written by hand, and hand on only the cases that their C++ does not cover.
    """

    def declare(function: _Function) -> _Function:
        _register(
            Kernel(
                name or function.__name__,
                function,
                check=check,
                broadcasts=broadcasts,
                resizes=resizes,
                has_cpp_entry=has_cpp_entry,
            )
        )
        return function

    return declare


def aclop(
    name: str, *, check: Callable[..., None] | None = None, resizes: bool = False
) -> Callable[[_Function], _Function]:
    """Make a function an aclop kernel. It takes the inputs, the outputs, then attributes by name.

    The options are those of `kernel`. There is no trial, since aclop passes shapes as values.
    """

    def declare(function: _Function) -> _Function:
        _register(Kernel(name, function, is_aclop=True, check=check, resizes=resizes))
        return function

    return declare


def store(out: Tensor, value: Tensor) -> None:
    """Write a result, converting its dtype. CANN takes any two one-element shapes as equal."""
    if out.shape != value.shape:
        if out.numel() != value.numel() or out.numel() > 1:
            raise ValueError(f"the output has shape {list(out.shape)}, not {list(value.shape)}")
        value = value.reshape(out.shape)
    out.copy_(value)


def store_resized(out: Tensor, value: Tensor) -> None:
    """Write a result whose shape depends on the data. The caller reads it with aclGetViewShape."""
    if value.numel() > out.numel():
        raise ValueError(f"the output has room for {out.numel()} elements, not {value.numel()}")
    out.resize_(value.shape).copy_(value)
