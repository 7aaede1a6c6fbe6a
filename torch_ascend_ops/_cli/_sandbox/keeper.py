"""A process outside the view, which lists the changes and deletes them, however the script ends."""

from __future__ import annotations

import contextlib
import json
import os
import select
import shutil
import signal
import socket
import traceback

from . import linux
from .changes import Changes, list_changes

_DELETION_ATTEMPTS = 20


class Keeper:
    """The script's side."""

    def __init__(self, scratch: str) -> None:
        pid = os.getpid()
        ended = linux.watch_process(pid)
        ours, theirs = socket.socketpair()
        # A grandchild, so that the script's `os.wait` does not find it.
        if child := os.fork():
            with contextlib.suppress(ChildProcessError):  # SIGCHLD may be ignored.
                os.waitpid(child, 0)
        else:
            try:
                # Out of the reach of Ctrl-C, and of a signal to the whole job.
                os.setsid()
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
                if not os.fork():
                    ours.close()
                    _keep(scratch, pid, ended, theirs)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)
        theirs.close()
        os.close(ended)
        self._descriptor = ours.detach()
        self._status = os.fstat(self._descriptor)

    def finish(self) -> Changes | None:
        """Returns once the changes are deleted. None if the keeper is out of reach."""
        with contextlib.suppress(OSError, ValueError):
            # If the script closed every descriptor, this number may now be one of its files.
            if os.path.samestat(os.fstat(self._descriptor), self._status):
                os.write(self._descriptor, b"?")
                with open(self._descriptor, "rb") as answer:
                    changes: Changes = json.load(answer)
                    return changes
        return None


def _keep(scratch: str, pid: int, ended: int, script: socket.socket) -> None:
    """It holds stderr open, so that whoever reads the output to its end also waits for this."""
    try:
        waiting = select.poll()
        waiting.register(ended, select.POLLIN)
        waiting.register(script, select.POLLIN)
        if script.fileno() in dict(waiting.poll()) and script.recv(1):
            script.sendall(json.dumps(list_changes(scratch, f"/proc/{pid}/root")).encode())
        else:
            waiting.unregister(script)
            waiting.poll()
    finally:
        linux.unmount(scratch, check=False)
        # Children that outlive the script may be adding files.
        for _ in range(_DELETION_ATTEMPTS):
            shutil.rmtree(scratch, ignore_errors=True)
