"""Looks up functions of CANN's C interface by name."""

from __future__ import annotations

import ctypes
from typing import Protocol

from _torch_ascend_ops_boot import libraries, lifecycle

from .._common.torch_internals import address_of


class MissingSymbolError(RuntimeError):
    pass


class Provider(Protocol):
    """A source of symbols other than a library."""

    def exports(self, name: str) -> bool: ...

    def address(self, name: str) -> int | None: ...


# They come before the libraries.
providers: list[Provider] = []
_opened: dict[str, ctypes.CDLL] = {}


def _library_with(name: str) -> ctypes.CDLL:
    searched = []
    for library in libraries.search_order(lifecycle.chosen_runtime()):
        try:
            if library not in _opened:
                _opened[library] = ctypes.CDLL(library)
        except OSError as error:
            # No CANN release has every library of the search order.
            reason = str(error).removeprefix(f"{library}: ")
            searched.append(f"{library} (did not load: {reason})")
            continue
        if hasattr(_opened[library], name):
            return _opened[library]
        searched.append(library)
    raise MissingSymbolError(f"No library exports {name}. Searched: {', '.join(searched)}")


def library_symbol(name: str) -> int:
    return address_of(_library_with(name), name)


def require_symbol(name: str) -> None:
    if not any(provider.exports(name) for provider in providers):
        _library_with(name)


def cann_symbol(name: str) -> int:
    addresses = (provider.address(name) for provider in providers)
    return next(filter(None, addresses), None) or library_symbol(name)
