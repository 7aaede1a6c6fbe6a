"""Lets Python rename and remove what the view will not. The guarantee does not rest on this.

An ordinary user's overlay refuses to rename a folder that existed before, and one disk may be
several overlays. Both give EXDEV, on which `mv` and `shutil.move` copy, but `os.rename` raises.
A folder that has an overlay of its own is a mount point, and gives EBUSY.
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

from ..._patches import catalog
from . import linux
from .keeper import Keeper
from .view import PLAIN_FOLDER

_rename = os.rename


def install(keeper: Keeper) -> None:
    replacements = {
        "rename": _or_by_copying(os.rename),
        "replace": _or_by_copying(os.replace),
        "rmdir": _or_by_keeper(os.rmdir, keeper),
    }
    for name, replacement in replacements.items():
        original = getattr(os, name)
        # pickle finds a function by its module and name, and `posix` keeps the original.
        functools.update_wrapper(replacement, original).__module__ = "os"
        catalog.RENAMES.replace(lambda _, new=replacement: new, only=name)  # type: ignore[misc]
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
            source, target = _path(src, src_dir_fd), _path(dst, dst_dir_fd)
            is_our_doing = error.errno == errno.EBUSY and any(map(_is_our_mount, (source, target)))
            if error.errno != errno.EXDEV and not is_our_doing:
                raise
        return _move(source, target)

    return rename


def _or_by_keeper(original: Callable[..., None], keeper: Keeper) -> Callable[..., None]:
    def rmdir(path: Any, *, dir_fd: int | None = None) -> None:
        try:
            return original(path, dir_fd=dir_fd)
        except OSError as error:
            if error.errno != errno.EBUSY or not _is_our_mount(folder := _path(path, dir_fd)):
                raise
        if os.listdir(folder):
            raise OSError(errno.ENOTEMPTY, os.strerror(errno.ENOTEMPTY), path)
        return keeper.remove_mount_point(os.path.realpath(folder))

    return rmdir


def _is_our_mount(path: str) -> bool:
    mount = linux.mounts().get(os.path.realpath(path))
    return bool(mount and mount.source == PLAIN_FOLDER and not path.endswith(("/.", "/..")))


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
        if _is_our_mount(target) and is_folder:
            os.rmdir(target)
        _rename(copy, target)
    if is_folder:
        shutil.rmtree(source)
    else:
        os.unlink(source)
