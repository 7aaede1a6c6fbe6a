"""Extends `run` to the processes that the script starts, such as the ranks of a distributed job.

They inherit a variable that names a folder. The import hook sees it and calls `join`, and each
process leaves its report in that folder.
"""

from __future__ import annotations

import atexit
import contextlib
import dataclasses
import json
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import _torch_ascend_ops_boot as boot
from _torch_ascend_ops_boot import lifecycle

from .._patches import catalog
from ..host import _findings
from ._run_watch import Modes, Report, Watch, findings_so_far
from ._sandbox import fallbacks
from ._sandbox.keeper import Keeper

_is_watched = False


class _OwnReport:
    """The report of a process other than the script's own."""

    def __init__(self, watch: Watch, folder: str) -> None:
        self._watch, self._folder = watch, folder
        self._script_pid: int | None = None
        self._rank: int | None = None
        self._lock = threading.RLock()
        # A launcher kills the other ranks once one has failed. Their findings must outlive them.
        _findings.listeners.append(self._save_findings)
        boot.when_npu_is_ready(lambda: catalog.DEFAULT_GROUP.wrap(self._note_rank))
        # multiprocessing ends a forked process without running exit handlers.
        boot.after_import("multiprocessing.util", self._save_after_forks)

    def only_in_forks(self) -> None:
        self._script_pid = os.getpid()

    def _save_after_forks(self, util: ModuleType) -> None:
        util.register_after_fork(self, lambda _: util.Finalize(None, self.save, exitpriority=-100))

    def _note_rank(self, update: Callable[[Any], None], group: Any) -> None:
        update(group)
        if group is not None:
            self._rank = group.rank()
            self._save_findings()

    def _save_findings(self) -> None:
        self._write({"findings": findings_so_far(), "finished": False})

    def save(self) -> None:
        # A forked worker cannot use its parent's device, and has only inherited its totals.
        if lifecycle.torch_npu_is_ready() and (
            sys.modules["torch_npu"].npu.is_initialized() or self._rank is not None
        ):
            self._write({**self._watch.report(), "finished": True})

    def _write(self, report: Report) -> None:
        if os.getpid() == self._script_pid or sys.modules["torch_npu"].npu._is_in_bad_fork():
            return
        named = os.environ.get("RANK", "")
        rank = int(named) if self._rank is None and named.isdecimal() else self._rank
        draft = Path(self._folder, str(os.getpid()))
        # The folder is gone if this process has outlived the script.
        with self._lock, contextlib.suppress(FileNotFoundError):
            draft.write_text(json.dumps({"rank": rank, **report}))
            draft.replace(draft.with_suffix(".json"))


class Children:
    """The script's side."""

    def __init__(self, watch: Watch, modes: Modes) -> None:
        global _is_watched
        _is_watched = True
        self._folder = tempfile.mkdtemp(prefix="torch-ascend-ops-run-")
        # The script may yet set TMPDIR.
        tempfile.tempdir = None
        os.environ[boot.RUN_VARIABLE] = json.dumps(
            {"module": __name__, "folder": self._folder, "modes": dataclasses.asdict(modes)}
        )
        _OwnReport(watch, self._folder).only_in_forks()

    def collect(self) -> list[Report]:
        files = sorted(Path(self._folder).glob("*.json"))
        reports = [json.loads(file.read_text()) for file in files]
        shutil.rmtree(self._folder, ignore_errors=True)
        return reports


def join(folder: str, modes: dict[str, Any]) -> None:
    """Called just before torch loads."""
    if not _is_watched:
        if modes["keeper"]:
            fallbacks.install(Keeper(modes["keeper"]))
        atexit.register(_OwnReport(Watch(Modes(**modes)), folder).save)
