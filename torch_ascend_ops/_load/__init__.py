"""Registers users' operators, from a YAML file or from a module that was generated from one."""

from __future__ import annotations

import contextlib
import gc
import linecache
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from .. import _startup
from .._codegen.emit_python import operators_module
from .._codegen.parse import parse_file
from .._operator import Operator
from . import files
from .folders import rebind_modules
from .functions import import_functions

__all__ = ["load_ops", "register_module"]


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """A long file sets off several collections of torch's whole heap, which find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def load_ops(path: str | os.PathLike[str]) -> Any:
    """Register the operators of a YAML file, and return their namespace in `torch.ops`.

    The file loads whole or not at all: a mistake raises a ValueError with its file and line.
    Loading it again takes up any edits, to it and to the Python files beside it that it names.
    """
    _startup.start()
    file = parse_file(Path(path).expanduser())
    location = Path(path).expanduser().resolve()
    with files.lock:
        modules = import_functions(file, location.parent)
        source = operators_module(file, {name: module.__name__ for name, module in modules.items()})
        version = (source, *modules.values())
        if not files.is_loaded(location, version):
            # So that tracebacks show the generated lines.
            label = f"<generated from {location}>"
            linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
            code = compile(source, label, "exec")

            def run() -> None:
                variables: dict[str, Any] = {"__name__": f"{__name__}.{file.namespace}"}
                exec(code, variables)
                files.install(files.LoadedFile(location, variables["OPERATORS"], run, version))

            run()
    return getattr(torch.ops, file.namespace)


def register_module(
    variables: dict[str, Any], yaml_path: str, operators: Sequence[Operator]
) -> None:
    """What a generated module calls as it is imported. The YAML file need not be there."""
    _startup.start()

    def run() -> None:
        exec(variables["__loader__"].get_code(variables["__name__"]), variables)

    folder = Path(variables["__file__"]).parent
    path = (folder / yaml_path).resolve()
    rebind_modules(variables, (path.parent, folder.resolve()))
    files.install(files.LoadedFile(path, tuple(operators), run))
