"""Runs entries in another process, so that a crash or a hang costs one entry and not the run."""

import faulthandler
import importlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Literal, NamedTuple

_SECONDS_PER_ENTRY = 900


class Outcome(NamedTuple):
    status: Literal["passed", "failed", "crashed", "inapplicable"]
    detail: str = ""
    used_fallback: bool = False
    # Of an entry that passed, and so would raise on a card.
    findings: tuple[str, ...] = ()


def _call(module, function, *arguments):
    faulthandler.enable()
    faulthandler.dump_traceback_later(_SECONDS_PER_ENTRY, exit=True)
    try:
        return getattr(importlib.import_module(module), function)(*arguments)
    finally:
        faulthandler.cancel_dump_traceback_later()


class Worker:
    def __init__(self):
        self._pool = None

    def call(self, module, function, *arguments):
        """The function goes by name, so that this process need not import its module."""
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        try:
            return self._pool.submit(_call, module, function, *arguments).result()
        except BrokenProcessPool:
            self.close()
            return Outcome("crashed", "the process died or hung; stderr has its stack")

    def names(self):
        return self.call("conformance.compare", "names")

    def check(self, name, mode):
        return self.call("conformance.compare", "check", name, mode)

    def close(self):
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None
