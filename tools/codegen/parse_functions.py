"""Reads the name of a Python function, and finds its module beside the operator file."""

from __future__ import annotations

from pathlib import Path

from .model import Function
from .schema import is_name
from .source import Value


def parse_function(value: Value) -> Function:
    module, _, name = value.text().partition(":")
    if not all(map(is_name, [*module.split("."), name])):
        value.fail(f"expected a Python function as module:name, not {value.text()!r}")
    return Function(module, name, value.place)


def module_beside(folder: Path, module: str) -> Path | None:
    """The file of a module that an operator file in `folder` names, if it is there."""
    stem = folder.joinpath(*module.split("."))
    return next(filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))), None)
