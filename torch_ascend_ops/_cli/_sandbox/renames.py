"""Lets Python rename what an overlay will not. The guarantee does not rest on this.

An ordinary user's overlay refuses to rename a folder that existed before, and one disk may be
several overlays. Both give EXDEV, on which `mv` and `shutil.move` copy, but `os.rename` raises.
"""

from __future__ import annotations

import errno
import functools
import os
import pathlib
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

_rename = os.rename


def allow() -> None:
    for name in ("rename", "replace"):
        original = getattr(os, name)
        replacement = _or_by_copying(original)
        setattr(os, name, replacement)
        if original in os.supports_dir_fd:
            os.supports_dir_fd.add(replacement)
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10
            setattr(accessor, name, staticmethod(replacement))


def _or_by_copying(original: Callable[..., None]) -> Callable[..., None]:
    def rename(
        src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None
    ) -> None:
        try:
            return original(src, dst, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        return _move(_path(src, src_dir_fd), _path(dst, dst_dir_fd))

    # pickle finds a function by its module and name, and the module must be `os`, not `posix`.
    functools.update_wrapper(rename, original).__module__ = "os"
    return rename


def _path(name: Any, folder: int | None) -> str:
    start = "." if folder is None else f"/proc/self/fd/{folder}"
    return os.path.join(start, os.fsdecode(name)).rstrip("/")


def _move(source: str, target: str) -> None:
    """The last step to `target` is a real rename, so it fails wherever that would."""
    is_folder = os.path.isdir(source) and not os.path.islink(source)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as beside:
        copy = f"{beside}/copy"
        if is_folder:
            shutil.copytree(source, copy, symlinks=True)
        else:
            shutil.copy2(source, copy, follow_symlinks=False)
        _rename(copy, target)
    if is_folder:
        shutil.rmtree(source)
    else:
        os.unlink(source)
