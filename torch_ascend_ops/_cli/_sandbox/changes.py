"""The overlays' upper layers, which hold what the script changed, and the list of those changes."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

Changes = dict[str, list[str]]

_NOISE = re.compile(
    r"/(__pycache__|torch-ascend-ops-run-\w+|torchinductor_[^/]+|torchelastic_\w+|pymp-\w+)(/|$)"
    r"|^/dev/shm/(sem\.|torch_|__KMP_)"
)
# An overlay marks a folder that has taken another's place.
_REPLACED = {"user.overlay.opaque", "trusted.overlay.opaque", "trusted.overlay.redirect"}


def new_layer(scratch: str, folder: str) -> tuple[str, str]:
    """The upper and work folders for an overlay of `folder`."""
    layer = tempfile.mkdtemp(prefix="layer-", dir=scratch)
    os.symlink(folder, f"{layer}/covers")
    os.mkdir(f"{layer}/upper")
    os.mkdir(f"{layer}/work")
    return f"{layer}/upper", f"{layer}/work"


def list_changes(scratch: str, view: str) -> Changes:
    """Call it from outside the view, which is at `view`."""
    changes: dict[str, set[str]] = {"written": set(), "removed": set()}
    for layer in Path(scratch).glob("layer-*"):
        folder = os.readlink(layer / "covers").rstrip("/")
        for kind, path in _compare(f"{layer}/upper", folder, view):
            if not _NOISE.search(path):
                changes[kind].add(path)
    return {kind: sorted(paths) for kind, paths in changes.items()}


def _compare(upper: str, folder: str, view: str) -> Iterator[tuple[str, str]]:
    for entry in _entries(upper):
        path = f"{folder}/{entry.name}"
        with contextlib.suppress(FileNotFoundError):  # A child of the script may still be at work.
            status = entry.stat(follow_symlinks=False)
            if _is_folder(entry.path) and _is_folder(path):
                if _REPLACED.isdisjoint(os.listxattr(entry.path)):
                    yield from _compare(entry.path, path, view)
                    continue
            elif os.path.lexists(path) and _summary(status) == _summary(os.lstat(path)):
                continue
            before, after = set(_leaves("", path)), set(_leaves(view, path))
            yield from (("written", each) for each in after)
            yield from (
                ("removed", each) for each in before - after if not os.path.lexists(view + each)
            )


def _summary(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mode, status.st_size, status.st_mtime_ns


def _is_folder(path: str) -> bool:
    return os.path.lexists(path) and stat.S_ISDIR(os.lstat(path).st_mode)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _leaves(root: str, path: str) -> Iterator[str]:
    """The files at or below `path`, and the empty folders, which end with a slash."""
    if not _is_folder(root + path):
        if os.path.lexists(root + path):
            yield path
    elif entries := _entries(root + path):
        for entry in entries:
            yield from _leaves(root, f"{path}/{entry.name}")
    else:
        yield f"{path}/"
