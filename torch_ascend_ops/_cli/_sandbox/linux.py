"""The system calls for namespaces and mounts, which Python's `os` lacks."""

from __future__ import annotations

import ctypes
import os
import platform
import re
from pathlib import Path
from typing import NamedTuple

BIND, RECURSIVE, PRIVATE = 0x1000, 0x4000, 0x40000
_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_DETACH = 2
_AT_FDCWD, _AT_RECURSIVE = -100, 0x8000
_MOUNT_SETATTR, _ATTRIBUTE_READ_ONLY = 442, 1
_PIDFD_OPEN = 434
_PIVOT_ROOT = {"x86_64": 155, "aarch64": 41}
_CAPABILITIES_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


class Mount(NamedTuple):
    kind: str
    source: str
    is_read_only: bool


def _checked(result: int, what: str) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{what}: {os.strerror(number)}")
    return result


def _system_call(name: str, *arguments: object) -> int:
    widened = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return _checked(_libc.syscall(*widened), name)


def mounts() -> dict[str, Mount]:
    """By mount point."""
    found = {}
    for line in Path("/proc/self/mountinfo").read_bytes().split(b"\n")[:-1]:
        fields = line.split(b" ")
        point = re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), fields[4])
        kind, source, *_ = map(os.fsdecode, fields[fields.index(b"-") + 1 :])
        found[os.fsdecode(point)] = Mount(kind, source, fields[5].startswith(b"ro"))
    return found


def has_every_user() -> bool:
    """Whether this is the machine's own user namespace, and not that of a rootless container."""
    mapping = Path("/proc/self/uid_map")
    return not mapping.exists() or mapping.read_text().split() == ["0", "0", "4294967295"]


def try_new_mount_namespace() -> bool:
    return bool(_libc.unshare(_NEW_MOUNTS) == 0)


def new_mount_namespace() -> None:
    _checked(_libc.unshare(_NEW_MOUNTS), "creating a mount namespace")


def new_user_namespace() -> None:
    """The user keeps their id, and gets a mount namespace in which they may mount."""
    user, group = os.geteuid(), os.getegid()
    _checked(_libc.unshare(_NEW_USERS | _NEW_MOUNTS), "creating a user namespace")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    _checked(_libc.mount(*names, ctypes.c_ulong(flags), options.encode()), f"mounting {source}")


def unmount(target: str, *, check: bool = True) -> None:
    result = _libc.umount2(os.fsencode(target), _DETACH)
    if check:
        _checked(result, f"unmounting {target}")


def make_read_only(target: str) -> None:
    """With every mount below it."""
    attributes = (ctypes.c_uint64 * 4)(_ATTRIBUTE_READ_ONLY)
    place = _AT_FDCWD, os.fsencode(target), _AT_RECURSIVE
    _system_call("mount_setattr", _MOUNT_SETATTR, *place, attributes, ctypes.sizeof(attributes))


def change_root(folder: str) -> None:
    """Drops every mount outside `folder` from the namespace."""
    os.chdir(folder)
    _system_call("pivot_root", _PIVOT_ROOT[platform.machine()], b".", b".")
    unmount(".")


def watch_process(pid: int) -> int:
    """A descriptor that becomes readable when it ends. conda's Python lacks `os.pidfd_open`."""
    return _system_call("pidfd_open", _PIDFD_OPEN, pid, 0)


def capabilities() -> bytes:
    sets = (ctypes.c_uint32 * 6)()
    _checked(_libc.capget((ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION), sets), "capget")
    return bytes(sets)


def set_capabilities(sets: bytes) -> None:
    _checked(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION), sets), "capset")
