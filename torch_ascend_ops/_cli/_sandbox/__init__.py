"""Keeps a dry run from changing real files, whoever writes.

The process moves into a mount namespace whose root is a *view* of the real files: overlays, which
send every change to a scratch folder, and read-only mounts where no overlay is possible. The real
mounts are then dropped from the namespace, so a folder that we overlook is absent, not writable.
The process keeps its id, so signals and the exit status need no forwarding.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import stat
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import fallbacks, linux
from .foreign import find_writable
from .keeper import Keeper, start_keeper
from .view import View

_DISKS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs")
_PREFIX = "torch-ascend-ops-dry-"


def enter(arguments: Sequence[str]) -> Keeper:
    """Call it before any thread starts. After an OSError, the process must exit."""
    cwd, mounts, descriptors = os.getcwd(), linux.mounts(), _inherited_files()
    capabilities = linux.capabilities()
    may_mount = linux.try_new_mount_namespace()
    is_root = may_mount and linux.has_every_user()
    foreign = set() if is_root else find_writable(arguments)
    if not may_mount:
        linux.new_user_namespace()
    linux.mount("none", "/", flags=linux.RECURSIVE | linux.PRIVATE)

    disk = _folder_on_a_disk(mounts)
    scratch = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX, dir=disk))
    try:
        if not disk:
            linux.mount("tmpfs", scratch, "tmpfs", options="size=25%,mode=700")
        keeper = start_keeper(scratch)
    except OSError:
        linux.unmount(scratch, check=False)
        os.rmdir(scratch)
        raise
    try:
        # The keeper stays behind, with the real files.
        linux.new_mount_namespace()
        linux.change_root(View(scratch, mounts, foreign, is_root=is_root).build())
        linux.set_capabilities(capabilities)
        os.chdir(cwd)
        for descriptor, path in descriptors.items():
            _reopen(descriptor, path)
    except OSError:
        keeper.finish()
        raise
    fallbacks.install(keeper)
    return keeper


def _folder_on_a_disk(mounts: dict[str, linux.Mount]) -> str | None:
    """Overlays cannot keep their changes on every kind of filesystem, and RAM is too small."""
    for name in (os.environ.get("TMPDIR"), "/var/tmp", "/tmp", os.path.expanduser("~"), "."):
        if name and os.path.isdir(name) and os.access(name, os.W_OK | os.X_OK):
            folder = Path(name).resolve()
            above = (mounts[str(each)] for each in (folder, *folder.parents) if str(each) in mounts)
            if any(mount.kind in _DISKS for mount in [*above][:1]):
                return str(folder)
    return None


def _inherited_files() -> dict[int, str]:
    """The descriptors that lead to real files and folders, except where the output goes."""
    found = {}
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with contextlib.suppress(OSError):  # The listing's own is closed by now.
            found[descriptor] = os.fstat(descriptor)
    outputs = [found[descriptor] for descriptor in (1, 2) if descriptor in found]
    return {
        descriptor: os.readlink(f"/proc/self/fd/{descriptor}")
        for descriptor, status in found.items()
        if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR)
        and status.st_nlink
        and not any(os.path.samestat(status, output) for output in outputs)
    }


def _reopen(descriptor: int, path: str) -> None:
    flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    in_view = os.open(path, flags)
    if not flags & os.O_PATH and os.path.isfile(path):
        os.lseek(in_view, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
    os.dup2(in_view, descriptor, os.get_inheritable(descriptor))
    os.close(in_view)
