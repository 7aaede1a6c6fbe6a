"""Registers users' operators, from a YAML file or from a module that was generated from one."""

from __future__ import annotations

import contextlib
import gc
import linecache
import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from .. import _startup
from .._codegen.emit.module import operators_module
from .._codegen.model import OperatorFile, Options
from .._codegen.parse import namespace_after, parse_file
from .._operator import Operator
from .._patches.stock_torch import shield
from . import files
from .folders import rebind_modules
from .functions import import_functions

__all__ = ["load_ops", "register_module"]

_Path = str | os.PathLike[str]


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


def _warn_of_omissions(file: OperatorFile) -> None:
    if file.omissions:
        listed = "\n".join(omission.message for omission in file.omissions)
        warnings.warn(f"Some of {file.name} was left out:\n{listed}", stacklevel=4)


@_collector_paused()
def load_ops(
    path: _Path,
    *,
    namespace: str | None = None,
    override: bool = False,
    headers: _Path | Sequence[_Path] = (),
    derivatives: _Path | None = None,
    partial: bool = False,
) -> Any:
    """Register the operators of a YAML file, and return their namespace in `torch.ops`.

    The file is in our format, or in op-plugin's. It loads whole or not at all: a mistake raises a
    ValueError with its file and line. Loading it again takes up any edits, to it and to the Python
    files beside it that it names.

    Args:
        namespace: in place of the one that the file states, or else of the file's own name.
        override: lets entries replace torch_npu's kernels.
        headers: for op-plugin's format, the C headers of kernels that we do not know.
        derivatives: for op-plugin's format; by default derivatives.yaml, beside the file.
        partial: for op-plugin's format, leaves out what cannot be translated, with a warning.
    """
    _startup.start()
    headers = [headers] if isinstance(headers, str | os.PathLike) else headers
    options = Options(
        namespace,
        override,
        tuple(Path(header).expanduser().resolve() for header in headers),
        Path(derivatives).expanduser().resolve() if derivatives else None,
        partial,
    )
    location = Path(path).expanduser().resolve()
    with files.lock:
        default = files.free_namespace(location)
        file = parse_file(Path(path).expanduser(), options, default_namespace=default)
        _warn_of_omissions(file)
        modules = import_functions(file, location.parent)
        source = operators_module(file, {name: module.__name__ for name, module in modules.items()})
        version = (source, options, *modules.values())
        if not files.is_loaded(location, version):
            # So that tracebacks show the generated lines.
            label = f"<generated from {location}>"
            linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
            code = compile(source, label, "exec")

            def run() -> None:
                variables: dict[str, Any] = {"__name__": f"{__name__}.{file.namespace}"}
                exec(code, variables)
                shield(variables)
                operators = variables["OPERATORS"]
                files.install(
                    files.LoadedFile(location, operators, run, file.namespace, options, version)
                )

            run()
    return getattr(torch.ops, file.namespace)


def register_module(
    variables: dict[str, Any],
    yaml_path: str,
    operators: Sequence[Operator],
    *,
    headers: Sequence[str] = (),
    derivatives: str | None = None,
    **keywords: Any,
) -> None:
    """What a generated module calls as it is imported. The YAML file need not be there."""
    _startup.start()
    shield(variables)

    def run() -> None:
        exec(variables["__loader__"].get_code(variables["__name__"]), variables)

    folder = Path(variables["__file__"]).parent
    path = (folder / yaml_path).resolve()
    rebind_modules(variables, (path.parent, folder.resolve()))
    options = Options(
        headers=tuple(folder / header for header in headers),
        derivatives=folder / derivatives if derivatives else None,
        **keywords,
    )
    own = (operator.namespace for operator in operators if not operator.original)
    namespace = next(own, namespace_after(path))
    files.install(files.LoadedFile(path, tuple(operators), run, namespace, options))
