"""Imports the Python functions that an operator file names, looking beside the file first."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from .._codegen.model import Entry, Function, OperatorFile, Variable
from .._codegen.parse_functions import module_beside
from .._codegen.source import OperatorFileError, did_you_mean
from .folders import import_beside


def _import(function: Function, folder: Path) -> ModuleType:
    file = module_beside(folder, function.module)
    try:
        if file:
            return import_beside(function.module, file, folder)
        return importlib.import_module(function.module)
    except OperatorFileError:
        raise
    except Exception as error:
        where = "" if file else ", which is not beside this file"
        cause = f"cannot import {function.module}{where}: {type(error).__name__}: {error}"
        raise OperatorFileError(f"{function.place}: {cause}") from error


def _arguments_for(function: Function, entry: Entry) -> Sequence[Variable]:
    for gradient in entry.gradients:
        if function is gradient.call:
            return [Variable(str(operand), "") for operand in gradient.operands]
    return entry.schema.inputs if function is entry.outputs else entry.function_arguments


def _check(function: Function, module: ModuleType, arguments: Sequence[Variable]) -> None:
    found = getattr(module, function.name, None)
    if not callable(found):
        known = [name for name, value in vars(module).items() if inspect.isfunction(value)]
        hint = did_you_mean(function.name, known)
        function.place.fail(f"{function.module} has no function {function.name}; {hint}")
    if not inspect.isfunction(found):
        return
    try:
        inspect.signature(found).bind(
            *(None for argument in arguments if not argument.is_keyword_only),
            **{argument.name: None for argument in arguments if argument.is_keyword_only},
        )
    except TypeError as error:
        given = ", ".join(argument.name for argument in arguments)
        function.place.fail(f"{function.name} cannot be called with ({given}): {error}")


def import_functions(file: OperatorFile, folder: Path) -> dict[str, ModuleType]:
    """The modules, by the names that the file uses."""
    modules: dict[str, ModuleType] = {}
    for entry in file.entries:
        for function in entry.functions:
            if function.module not in modules:
                modules[function.module] = _import(function, folder)
            _check(function, modules[function.module], _arguments_for(function, entry))
    return modules
