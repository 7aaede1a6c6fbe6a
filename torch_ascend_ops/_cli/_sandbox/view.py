"""Builds the tree of mounts that the script sees in place of the real one."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from pathlib import Path

from . import linux
from .changes import new_layer
from .foreign import is_foreign

# Only root may have an overlay rename a folder, keep hard links, or chmod a file without copying it.
_AS_ROOT, _AS_USER = "redirect_dir=on,metacopy=on,index=on", "userxattr"
# The source of an overlay on a folder that is no mount point outside the view.
PLAIN_FOLDER = "dry-run-folder"
# Stand-ins for files are copies, in RAM.
_LARGEST_COPY, _ALL_COPIES = 128 << 20, 512 << 20


def _is_below(path: str, folder: str) -> bool:
    return path != folder and path.startswith(folder.rstrip("/") + "/")


class View:
    def __init__(
        self, scratch: str, mounts: dict[str, linux.Mount], foreign: set[str], *, is_root: bool
    ) -> None:
        self._scratch, self._is_root = scratch, is_root
        self._foreign = sorted(foreign | {str(folder) for folder in Path(scratch).parents})
        self._mounts = {
            point: mount
            for point, mount in mounts.items()
            if os.path.exists(point) and os.path.realpath(point) == point
        }
        self._stage = f"{scratch}/stage"
        self._root = f"{self._stage}/root"
        self._room = _ALL_COPIES

    def build(self) -> str:
        """Returns the folder that holds the view."""
        os.mkdir(self._stage)
        linux.mount("tmpfs", self._stage, "tmpfs")
        os.mkdir(self._root)
        # Without overlays every folder would end up read-only, which is no use to a script.
        self._overlay(tempfile.mkdtemp(dir=self._stage), self._new_stand_ins(), self._root)
        linux.unmount(self._root)
        self._show("/")
        return self._root

    def _show(self, path: str) -> None:
        """Put `path` into the view, with all below it. Its mount point is there already."""
        below = [point for point in self._mounts if _is_below(point, path)]
        inner = [point for point in below if not any(_is_below(point, other) for other in below)]
        mount = self._mounts.get(path)
        if path == "/proc":
            linux.mount(path, self._root + path, flags=linux.BIND | linux.RECURSIVE)
            return
        if path in ("/dev", "/sys"):
            # Devices can still be written.
            self._bind_read_only(path)
            inner = ["/dev/shm"] if path == "/dev" and os.path.isdir("/dev/shm") else []
        elif not os.path.isdir(path) or (mount and (mount.is_read_only or mount.kind == "autofs")):
            self._bind_read_only(path)
        else:
            try:
                self._overlay(path, self._stand_ins_below(path, inner), self._root + path)
            except OSError:
                if below and os.access(path, os.R_OK | os.X_OK):
                    inner = self._rebuild(path)
                else:
                    self._bind_read_only(path)
        for each in inner:
            # Another program may remove it meanwhile, and a FUSE mount may be another user's alone.
            with contextlib.suppress(FileNotFoundError, PermissionError):
                self._show(each)

    def _bind_read_only(self, path: str) -> None:
        target = self._root + path
        linux.mount(path, target, flags=linux.BIND | linux.RECURSIVE)
        try:
            linux.make_read_only(target)
        except OSError as error:
            raise OSError(f"{path} stays writable: {error.strerror}") from None

    def _rebuild(self, folder: str) -> list[str]:
        """Copy one level of `folder`, and return the entries that are still to be mounted.

        An ordinary user cannot overlay a folder that has a mount below it, since that would reveal
        what the mount hides.
        """
        stand_ins, to_mount = self._new_stand_ins(), []
        for entry in os.scandir(folder):
            copy = f"{stand_ins}/{entry.name}"
            with contextlib.suppress(FileNotFoundError, PermissionError):
                if entry.is_symlink():
                    os.symlink(os.readlink(entry), copy)
                elif entry.is_dir():
                    if entry.path != self._scratch:
                        os.mkdir(copy, 0)
                        to_mount.append(entry.path)
                elif not (os.access(entry, os.W_OK) and self._copy_file(entry.path, copy)):
                    Path(copy).touch(0)
                    to_mount.append(entry.path)
        self._overlay(folder, stand_ins, self._root + folder, with_contents=False)
        return to_mount

    def _new_stand_ins(self) -> str:
        return tempfile.mkdtemp(dir=self._stage)

    def _stand_ins_below(self, folder: str, inner_mounts: list[str]) -> str:
        """A layer to lie over `folder`. foreign.py says why. It also hides the scratch folder."""
        stand_ins = self._new_stand_ins()
        for path in (*self._foreign, self._scratch):
            if not _is_below(path, folder) or any(_is_below(path, each) for each in inner_mounts):
                continue
            copy = os.path.join(stand_ins, os.path.relpath(path, folder))
            with contextlib.suppress(FileNotFoundError, PermissionError):
                if path == self._scratch:
                    os.mknod(copy, stat.S_IFCHR, 0)
                elif os.path.isdir(path):
                    os.mkdir(copy)
                    self._copy_status(path, copy)
                elif not inner_mounts:  # Or else the folder is about to be rebuilt.
                    self._copy_file(path, copy)
        return stand_ins

    def _copy_file(self, path: str, copy: str) -> bool:
        status = os.stat(path)
        is_small = status.st_size <= min(_LARGEST_COPY, self._room)
        if not (stat.S_ISREG(status.st_mode) and is_small and os.access(path, os.R_OK)):
            return False
        self._room -= status.st_size
        shutil.copyfile(path, copy)
        self._copy_status(path, copy)
        return True

    def _copy_status(self, path: str, copy: str) -> None:
        status = os.stat(path)
        mode = stat.S_IMODE(status.st_mode)
        if self._is_root:
            os.chown(copy, status.st_uid, status.st_gid)
        elif is_foreign(status):
            # The user owns the copy, and may do with it what they may do with the original.
            rights = sum(right for right in (os.R_OK, os.W_OK, os.X_OK) if os.access(path, right))
            mode = mode & ~stat.S_IRWXU | rights << 6
        os.chmod(copy, mode)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _overlay(
        self, folder: str, stand_ins: str, target: str, *, with_contents: bool = True
    ) -> None:
        upper, work = new_layer(self._scratch, folder)
        self._copy_status(folder, upper)
        with contextlib.ExitStack() as stack:

            def name(path: str) -> str:
                """One that needs no escaping."""
                descriptor = os.open(path, os.O_PATH)
                stack.callback(os.close, descriptor)
                return f"/proc/self/fd/{descriptor}"

            lower = ":".join(map(name, [stand_ins, folder] if with_contents else [stand_ins]))
            # `volatile` skips every fsync.
            options = f"lowerdir={lower},upperdir={name(upper)},workdir={name(work)},volatile,"
            options += _AS_ROOT if self._is_root else _AS_USER
            source = "overlay" if folder in self._mounts else PLAIN_FOLDER
            linux.mount(source, target, "overlay", options=options)
