"""Run a script, and report its kernels, CPU fallbacks, copies and peak device memory.

The report goes to stderr, and the exit status is the script's.
"""

from __future__ import annotations

import argparse
import atexit
import builtins
import json
import os
import sys
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path

from ._run_report import format_report
from ._run_watch import Watch

_STDOUT, _STDERR = 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json",
        action="store_true",
        help="write the report to stdout as JSON, and the script's own output to stderr",
    )
    # Unlike separate positionals, this leaves a `--` among the script's arguments alone.
    parser.add_argument(
        "command", nargs=argparse.PARSER, metavar="script.py", help="the script and its arguments"
    )


def run(args: argparse.Namespace) -> int:
    argv = args.command[1:] if args.command[0] == "--" else args.command
    script = Path(argv[0]).absolute()
    try:
        source = script.read_bytes()
    except OSError as error:
        print(f"torch-ascend-ops run: cannot read {argv[0]}: {error.strerror}", file=sys.stderr)
        return 2

    # Registered first, so it runs last: after the script's threads and its own exit handlers.
    atexit.register(_reporter(Watch(script), as_json=args.json))
    _execute(script, source, argv)
    return 0


def _execute(script: Path, source: bytes, argv: list[str]) -> None:
    """As `python script.py` does. runpy would take `__main__` away again while threads need it."""
    main = types.ModuleType("__main__")
    loader = SourceFileLoader("__main__", str(script))
    vars(main).update(
        __file__=str(script), __cached__=None, __loader__=loader, __builtins__=builtins
    )
    sys.modules["__main__"] = main
    sys.argv = argv
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = str(script.resolve().parent)
    try:
        exec(loader.source_to_code(source, str(script)), vars(main))
    except BaseException:
        _hide_our_frames(vars(main))
        raise


def _hide_our_frames(script_globals: dict[str, object]) -> None:
    """Python itself prints the exception and picks the exit status, from the script's frame on."""
    print_exception = sys.excepthook

    def from_script(
        kind: type[BaseException], error: BaseException, frames: types.TracebackType | None
    ) -> None:
        while frames and frames.tb_frame.f_globals is not script_globals:
            frames = frames.tb_next
        print_exception(kind, error.with_traceback(frames), frames)

    sys.excepthook = from_script


def _reporter(watch: Watch, *, as_json: bool) -> Callable[[], None]:
    # A copy of the descriptor, since scripts replace and close sys.stdout and sys.stderr.
    destination = os.dup(_STDOUT if as_json else _STDERR)
    if as_json:
        os.dup2(_STDERR, _STDOUT)
    pid, folder, stream = os.getpid(), Path.cwd(), os.fstat(destination)

    def write_report() -> None:
        # A child that the script forked inherits this handler.
        if os.getpid() != pid:
            return
        report = watch.report()
        # If the script closed every descriptor, this number may now be one of its files.
        if os.path.exists(destination) and os.path.samestat(os.fstat(destination), stream):
            with open(destination, "w", errors="backslashreplace") as file:
                print(json.dumps(report) if as_json else format_report(report, folder), file=file)

    return write_report
