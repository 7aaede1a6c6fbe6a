"""Installs all the mends."""

from __future__ import annotations

from collections.abc import Callable

from . import autograd, compiling, distributed, libraries, replaced, reporting


def install(listener: Callable[[str, str], None] | None) -> None:
    reporting.listener = listener
    for part in (replaced, compiling, distributed, autograd, libraries):
        part.install()
