"""Looks up functions of CANN's C interface by name."""

from __future__ import annotations

import ctypes
import functools

from _torch_ascend_ops_boot import libraries, lifecycle

from .._torch_internals import address_of


@functools.cache
def _open(library: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(library)
    except OSError:
        # No CANN release has every library of the search order.
        return None


def cann_symbol(name: str) -> int:
    searched = libraries.search_order(lifecycle.chosen_runtime())
    for library in map(_open, searched):
        if library and hasattr(library, name):
            return address_of(library, name)
    described = (library if _open(library) else f"{library} (did not load)" for library in searched)
    raise RuntimeError(f"No library exports {name}. Searched: {', '.join(described)}")
