"""Whether a call that a card refuses raises, or goes on and is a finding."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from _torch_ascend_ops_boot import RUN_VARIABLE
from _torch_ascend_ops_boot.settings import PREFIX

_strict: bool | None = None


def is_strict() -> bool:
    if _strict is not None:
        return _strict
    if chosen := os.environ.get(f"{PREFIX}STRICT"):
        return chosen == "1"
    return RUN_VARIABLE not in os.environ


@contextlib.contextmanager
def strictness(strict: bool | None) -> Iterator[None]:
    """For all threads. None leaves it to TORCH_ASCEND_OPS_STRICT."""
    global _strict
    previous, _strict = _strict, strict
    try:
        yield
    finally:
        _strict = previous
