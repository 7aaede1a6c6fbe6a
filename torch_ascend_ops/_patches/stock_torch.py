"""Gives this package's code torch's own functions, whatever a program has put in their place.

DeepSpeed's `zero.Init`, for one, wraps `torch.zeros` so that it makes half-precision npu tensors.
A host kernel that called the wrapper would launch a kernel, and wait for itself. So each of our
modules is loaded with two changes, which cost nothing when its functions run:

- `import torch` gives it a copy of torch's namespace, taken before the program could patch it.
- `tensor.new_zeros` and its like become `tensor._stock_new_zeros`, since `Tensor` has no copy.
"""

from __future__ import annotations

import builtins
import functools
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .catalog import STOCK_METHODS

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_COPIED = ("torch", "torch.nn", "torch.nn.functional", "torch.fft", "torch.linalg", "torch.special")
_FACTORIES = (
    *("empty", "zeros", "ones", "full", "rand", "randn", "randint"),
    *("empty_like", "zeros_like", "ones_like", "full_like", "rand_like", "randn_like"),
    *("tensor", "as_tensor", "arange", "linspace", "eye", "empty_strided", "randperm"),
)
_ALIASES = {
    target.rpartition("_stock_")[2]: target.rpartition(".")[2] for target in STOCK_METHODS.targets
}


class _Copy(ModuleType):
    """A module's functions, classes and dtypes. Its other values, and later names, stay live."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.modules[self.__name__], name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(sys.modules[self.__name__], name, value)
        vars(self).pop(name, None)


@functools.cache
def _copies() -> dict[str, ModuleType]:
    torch = sys.modules["torch"]
    copies: dict[str, ModuleType] = {name: _Copy(name) for name in _COPIED}
    for name, copy in copies.items():
        for key, value in list(vars(sys.modules[name]).items()):
            if isinstance(value, ModuleType):
                vars(copy)[key] = copies.get(value.__name__, value)
            elif key == "__file__" or (
                not key.startswith("__") and (callable(value) or type(value) is torch.dtype)
            ):
                vars(copy)[key] = value
    # On a card, a program may have wrapped these before it imports us.
    vars(copies["torch"]).update(
        {name: getattr(torch._C._VariableFunctions, name) for name in _FACTORIES}
    )
    for name, alias in _ALIASES.items():
        method = getattr(torch._C.TensorBase, name)
        STOCK_METHODS.replace(lambda _, method=method: method, only=alias)  # type: ignore[misc]
    return copies


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    module = builtins.__import__(name, globals, locals, fromlist, level)
    return _copies()[module.__name__] if module.__name__ in _COPIED else module


_BUILTINS = {**vars(builtins), "__import__": _import}


def _with_stock_methods(code: CodeType) -> CodeType:
    # `aten.new_zeros` is an operator, and no method.
    aliases = {} if "aten" in code.co_names else _ALIASES
    return code.replace(
        co_names=tuple(aliases.get(name, name) for name in code.co_names),
        co_consts=tuple(
            _with_stock_methods(each) if isinstance(each, CodeType) else each
            for each in code.co_consts
        ),
    )


def shield(variables: dict[str, Any]) -> None:
    """Make both changes to a generated module, which has run already, outside this package."""
    variables["torch"] = _copies()["torch"]
    for value in variables.values():
        if isinstance(value, FunctionType) and value.__globals__ is variables:
            value.__code__ = _with_stock_methods(value.__code__)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _BUILTINS
        super().exec_module(module)

    def get_code(self, fullname: str) -> CodeType | None:
        code = super().get_code(fullname)
        return code and _with_stock_methods(code)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # By folder, since the stand-ins in _compat go by other packages' names.
        if not any(f"{folder}/".startswith(f"{_PACKAGE}/") for folder in path or ()):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder)
