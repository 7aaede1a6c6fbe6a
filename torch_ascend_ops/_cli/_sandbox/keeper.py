"""A process outside the view, which lists the changes and deletes them, however the script ends."""

from __future__ import annotations

import contextlib
import dataclasses
import errno
import json
import os
import select
import shutil
import signal
import socket
import struct
import traceback
import uuid

from . import linux
from .changes import Changes, list_changes

_DELETION_ATTEMPTS = 20
_FINISH = b"finish"
_LONGEST_NAME = 255
_PEER = struct.Struct("iII")


@dataclasses.dataclass(frozen=True)
class Keeper:
    """How any process in the view reaches it. No descriptor stays open between requests."""

    name: str

    def finish(self) -> Changes | None:
        """Returns once the changes are deleted. None if the keeper was killed."""
        with contextlib.suppress(OSError, ValueError):
            changes: Changes = json.loads(self._ask(_FINISH, []))
            return changes
        return None

    def remove_mount_point(self, path: str) -> None:
        """Linux allows that only from a namespace in which nothing is mounted there."""
        parent, name = os.path.split(path)
        descriptor = os.open(parent, os.O_PATH)
        try:
            if number := int(self._ask(os.fsencode(name), [descriptor])):
                raise OSError(number, os.strerror(number), path)
        finally:
            os.close(descriptor)

    def _ask(self, request: bytes, descriptors: list[int]) -> bytes:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(None)
            connection.connect(f"\0{self.name}")
            socket.send_fds(connection, [request], descriptors)
            with connection.makefile("rb") as answer:
                return answer.read()


def start_keeper(scratch: str) -> Keeper:
    keeper, pid = Keeper(f"torch-ascend-ops-{uuid.uuid4()}"), os.getpid()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{keeper.name}")
        listener.listen()
        ended = linux.watch_process(pid)
        if not (child := os.fork()):
            try:
                # Out of the reach of Ctrl-C, and of a signal to the whole job.
                os.setsid()
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
                # A grandchild, so that the script's `os.wait` does not find it.
                if not os.fork():
                    _keep(scratch, pid, ended, listener)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)
    os.close(ended)
    with contextlib.suppress(ChildProcessError):  # SIGCHLD may be ignored.
        os.waitpid(child, 0)
    return keeper


def _keep(scratch: str, pid: int, ended: int, listener: socket.socket) -> None:
    """It holds stderr open, so that whoever reads the output to its end also waits for this."""
    try:
        while ended not in select.select([ended, listener.fileno()], [], [])[0]:
            connection, _ = listener.accept()
            with connection, contextlib.suppress(ConnectionError):
                peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _PEER.size)
                asker, user, _ = _PEER.unpack(peer)
                if asker != pid and user != os.geteuid():
                    continue
                request, descriptors, _, _ = socket.recv_fds(connection, _LONGEST_NAME, 1)
                if descriptors:
                    connection.sendall(b"%d" % _remove_folder(request, descriptors[0]))
                elif request == _FINISH and asker == pid:
                    changes = list_changes(scratch, f"/proc/{pid}/root")
                    _delete(scratch)
                    connection.sendall(json.dumps(changes).encode())
                    return
    finally:
        _delete(scratch)


def _remove_folder(name: bytes, parent: int) -> int:
    """Returns errno."""
    try:
        os.rmdir(os.path.basename(name), dir_fd=parent)
    except OSError as error:
        return error.errno or errno.EIO
    finally:
        os.close(parent)
    return 0


def _delete(scratch: str) -> None:
    linux.unmount(scratch, check=False)
    # Children that outlive the script may be adding files.
    for _ in range(_DELETION_ATTEMPTS):
        shutil.rmtree(scratch, ignore_errors=True)
