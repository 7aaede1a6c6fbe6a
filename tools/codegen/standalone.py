"""Places the module that users check in: its name, its imports, and how it is written."""

from __future__ import annotations

import dataclasses
import itertools
import os
import re
from pathlib import Path

from .emit.module import GENERATED_MARK, standalone_module
from .model import OperatorFile, Options
from .parse_functions import module_beside
from .schema import is_name


def _home(module: str, beside: Path, folder: Path) -> str:
    """How a module in `folder` imports one that is beside the YAML: in a package, relatively."""
    packages = itertools.takewhile(
        lambda each: (each / "__init__.py").exists(), (folder, *folder.parents)
    )
    for level, package in enumerate(packages, start=1):
        if beside.is_relative_to(package):
            parts = [*beside.relative_to(package).parts, module]
            return "." * level + ".".join(parts) if all(map(is_name, parts[:-1])) else module
    return module


def module_for(file: OperatorFile, path: Path, folder: Path, options: Options) -> tuple[Path, str]:
    """The module to write in `folder` for the file at `path`, and its text."""
    name = re.sub(r"\W", "_", path.stem, flags=re.ASCII)
    target = folder / f"{name if is_name(name) else f'ops_{name}'}.py"
    path, folder = path.resolve(), folder.resolve()
    modules = {function.module for entry in file.entries for function in entry.functions}
    homes = {m: _home(m, path.parent, folder) for m in modules if module_beside(path.parent, m)}
    keywords = dataclasses.asdict(options) | {
        "headers": tuple(os.path.relpath(header.resolve(), folder) for header in options.headers),
        "derivatives": options.derivatives
        and os.path.relpath(options.derivatives.resolve(), folder),
    }
    return target, standalone_module(file, homes, os.path.relpath(path, folder), **keywords)


def write_module(target: Path, text: str) -> None:
    first_line = target.read_bytes().partition(b"\n")[0] if target.exists() else None
    if first_line is not None and GENERATED_MARK.encode() not in first_line:
        raise FileExistsError(f"{target} was not generated, and would be lost. Choose another -o.")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.write_text(text, "utf-8")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
