"""Runs a script or a module in this process, as `python` would."""

from __future__ import annotations

import builtins
import os
import runpy
import sys
import traceback
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path

from .._patches import catalog

_failure: str | None = None


def failure() -> str | None:
    """What ended the script, unless it succeeded."""
    # If it is loaded, its exit handler has run by now.
    ending = sys.modules.get("torch_ascend_ops.host.startup.at_exit")
    return _failure or next(iter(ending.late_faults if ending else ()), None)


def _describe(error: BaseException) -> str | None:
    if isinstance(error, SystemExit) and isinstance(error.code, int | None):
        return f"exit status {error.code:d}" if error.code else None
    lines = "".join(traceback.format_exception_only(error)).splitlines()
    # A SyntaxError starts with indented lines that show its place.
    return next(line for line in lines if not line.startswith(" "))


def run_script(script: Path, source: bytes, argv: list[str]) -> None:
    """runpy.run_path would take `__main__` away again while threads need it."""
    loader = SourceFileLoader("__main__", str(script))
    main = _new_main(argv, str(script.resolve().parent))
    main.update(__file__=str(script), __cached__=None, __loader__=loader)
    _with_our_frames_hidden(lambda: exec(loader.source_to_code(source, str(script)), main))


def run_module(name: str, arguments: list[str]) -> None:
    _new_main(["-m", *arguments], os.getcwd())
    # What `python -m` itself calls.
    _with_our_frames_hidden(lambda: vars(runpy)["_run_module_as_main"](name))


def _new_main(argv: list[str], folder: str) -> dict[str, object]:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    sys.argv = argv
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = folder
    return vars(main)


def _with_our_frames_hidden(execute: Callable[[], None]) -> None:
    """Python itself prints an exception and picks the exit status, from the script's frame on."""
    global _failure
    try:
        execute()
    except BaseException as ending:
        _failure = _describe(ending)
        print_exception = sys.excepthook

        def from_script(
            kind: type[BaseException], error: BaseException, frames: types.TracebackType | None
        ) -> None:
            while frames and frames.tb_frame.f_code is not execute.__code__:
                frames = frames.tb_next
            frames = frames and frames.tb_next
            print_exception(kind, error.with_traceback(frames), frames)

        catalog.SCRIPT_TRACEBACK.replace(lambda _: from_script)
        raise
