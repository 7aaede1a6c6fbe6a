"""Tells the files of libraries from the user's own, however they came onto `sys.path`."""

from __future__ import annotations

import contextlib
import csv
import functools
import os
import site
import sys
import sysconfig
from pathlib import Path

import _torch_ascend_ops_boot

_KNOWN_FOLDERS = tuple(
    f"{folder}/"
    for folder in (
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("scripts"),
        Path(__file__).parents[1],
        Path(_torch_ascend_ops_boot.__file__).parent,
    )
)


@functools.cache
def is_library(file: str) -> bool:
    """An editable install is the user's: it lies elsewhere, and no installer lists its files."""
    if file.startswith(("<", *_KNOWN_FOLDERS)):
        return True
    # Built from source, these have no installer's list either.
    for name in ("torch", "torch_npu"):
        if any(
            file.startswith(f"{top}/") for top in getattr(sys.modules.get(name), "__path__", ())
        ):
            return True
    with contextlib.suppress(OSError):  # The working folder may be gone.
        return _is_installed(os.path.abspath(file)) or _is_installed(os.path.realpath(file))
    return False


def _is_installed(file: str) -> bool:
    return any(
        folder.name in ("site-packages", "dist-packages")
        or folder.suffix == ".egg"
        or file in _installed_in(folder)
        for folder in reversed(Path(file).parents)
    )


@functools.cache
def _installed_in(folder: Path) -> frozenset[str]:
    """The Python files that an installer put there, as `pip install --target` does."""
    files: set[str] = set()
    for record in folder.glob("*.dist-info/RECORD"):
        with contextlib.suppress(OSError, csv.Error):
            rows = csv.reader(record.read_text("utf-8", "replace").splitlines())
            files.update(f"{folder}/{row[0]}" for row in rows if row and row[0].endswith(".py"))
    return frozenset(files)
