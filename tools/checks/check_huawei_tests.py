"""Runs the tests of a checkout of Ascend/op-plugin or Ascend/pytorch, and counts those that pass.

docs/conformance.md has the figures, and says what counts.
"""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import importlib
import multiprocessing
import os
import signal
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

FOLDERS = ("test/test_base_ops", "test/test_custom_ops", "test/npu")
# The hash picks these, but the figures leave them out, so they too are kept unread.
LEFT_OUT = """
    aclgraph_pin_memory aoe argsort c10d cpu_fallback_control inf_nan_mode ipc_event kernel_check
    large_segment_size npu_moe_token_permute_and_unpermute_backward option
    per_process_memory_fraction set_warn_always stream torch_deterministicalgorithms torch_npu
"""
SECONDS = 15
IMPORT = "(import)"

# A test's name, its outcome, and the cause of a failure.
Verdict = tuple[str, str, str]


def is_in_our_half(file: Path) -> bool:
    is_picked = hashlib.sha1(file.name.encode()).digest()[0] % 2 == 0
    return is_picked and file.stem.removeprefix("test_") not in LEFT_OUT.split()


def cases_in(suite: Any) -> Iterator[unittest.TestCase]:
    for each in suite:
        yield from cases_in(each) if isinstance(each, unittest.TestSuite) else [each]


class Reporter(unittest.TestResult):
    """Tells the parent of each test as it starts and ends, so that a crash has a name."""

    def __init__(self, parent: Connection) -> None:
        super().__init__()
        self._parent = parent

    def startTest(self, test: unittest.TestCase) -> None:
        self.report_fixtures()
        self._parent.send((test.id(), "started", ""))

    def stopTest(self, test: unittest.TestCase) -> None:
        self._report(test.id())

    def report_fixtures(self) -> None:
        for fixture, _ in (self.errors + self.skipped)[:1]:
            self._report(fixture.id())

    def _report(self, name: str) -> None:
        faults = [text.strip() for _, text in self.errors + self.failures]
        outcome = "fail" if faults else "skip" if self.skipped else "pass"
        self._parent.send((name, outcome, faults[0].splitlines()[-1] if faults else ""))
        self.errors, self.failures, self.skipped = [], [], []


def serve(file: Path, done: set[str], folder: str, parent: Connection) -> None:
    # A group of its own, so that the processes that a test starts end with it.
    os.setpgrp()
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    sys.path[0], sys.argv = str(file.parent), [str(file)]
    try:
        suite = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(file.stem))
    except Exception as error:
        parent.send(
            (IMPORT, "skip" if isinstance(error, unittest.SkipTest) else "fail", repr(error))
        )
    else:
        reporter = Reporter(parent)
        unittest.TestSuite(case for case in cases_in(suite) if case.id() not in done).run(reporter)
        reporter.report_fixtures()
    parent.send(None)


def run_until_stopped(file: Path, verdicts: dict[str, Verdict]) -> bool:
    """Adds to `verdicts`. Returns whether a test crashed or was slow, so that others may remain."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, ours:
        arguments = file, set(verdicts), folder, theirs
        child = multiprocessing.get_context("fork").Process(target=serve, args=arguments)
        child.start()
        theirs.close()
        running, ending = "", "slow"
        try:
            while ours.poll(SECONDS):
                if not (verdict := ours.recv()):
                    return False
                name, outcome, _ = verdicts[verdict[0]] = verdict
                running = name if outcome == "started" else ""
        except EOFError:
            ending = "crash"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid or 0, signal.SIGKILL)
            child.join()
    name = running or "(outside a test)"
    verdicts[name] = name, ending, ""
    return bool(running)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("names", nargs="*", metavar="test_x.py", help="run only these files")
    args = parser.parse_args()
    found = [
        path for name in FOLDERS for path in (args.checkout / name).resolve().glob("test_*.py")
    ]
    if unknown := set(args.names) - {path.name for path in found}:
        parser.error(f"{args.checkout} has no {', '.join(sorted(unknown))}")
    files = [
        each for each in found if (each.name in args.names if args.names else is_in_our_half(each))
    ]
    if not files:
        parser.error(f"{args.checkout} has no tests in {', '.join(FOLDERS)}")

    os.environ.setdefault("TORCH_ASCEND_OPS_DEVICES", "2")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Once, and not in each child. The device stays unused here, so the children may start it.
    for module in ("torch", "torch_npu.testing.testcase"):
        importlib.import_module(module)

    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file in sorted(files):
        verdicts: dict[str, Verdict] = {}
        while run_until_stopped(file, verdicts):
            pass
        for name, outcome, cause in verdicts.values():
            counts[file.parent.name][outcome] += 1
            if outcome not in ("pass", "skip"):
                print(f"{outcome}: {file.name}: {name}: {cause[:200]}", flush=True)
    print("| Folder | Pass | Ran | Rate | Crash | Skipped | Slow |\n|---|" + "--:|" * 6)
    for folder, count in counts.items():
        ran = count["pass"] + count["fail"] + count["crash"]
        rate = f"{count['pass'] / ran:.1%}" if ran else ""
        cells = folder, count["pass"], ran, rate, count["crash"], count["skip"], count["slow"]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
