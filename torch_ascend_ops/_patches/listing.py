"""The text of `doctor --patches`. It imports none of the libraries that it names."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from . import catalog
from .patch import Patch, Scope
from .reach_ins import REACH_INS

PATCHES = tuple(value for value in vars(catalog).values() if isinstance(value, Patch))


def _indented(text: str, depth: int) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * depth, subsequent_indent=" " * depth)


def lines() -> Iterator[str]:
    for scope in Scope:
        yield f"{scope.value}\n"
        for patch in (each for each in PATCHES if each.scope is scope):
            yield from (f"  {target.replace(':', '.')}" for target in patch.targets)
            first, last = patch.versions[0], patch.versions[-1]
            versions = first if first == last else f"{first} to {last}"
            yield _indented(f"With torch {versions}. {patch.reason}", 6) + "\n"
    yield "Private C++ that we reach into\n"
    for file, targets, reason in REACH_INS:
        yield _indented(targets, 2)
        yield _indented(f"{reason} See {file}.", 6) + "\n"
