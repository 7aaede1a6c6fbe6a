"""Reads the versions of torch for which op-plugin builds an entry."""

from __future__ import annotations

import functools
import importlib.metadata
import re

from ..source import Value

_VERSION = re.compile(r"v(\d{1,4})\.(\d{1,4})")


@functools.cache
def torch_version() -> tuple[int, ...]:
    return tuple(map(int, importlib.metadata.version("torch").split(".")[:2]))


def _version(text: str, value: Value) -> tuple[int, ...]:
    if not (match := _VERSION.fullmatch(text.strip())):
        value.fail(
            f"cannot read the version {text.strip()!r}; expected all_version, "
            "a range such as [v2.1, newest], or a list such as v2.1, v2.2"
        )
    return tuple(map(int, match.groups()))


def covers_torch(value: Value) -> bool:
    """`all_version` and `newest` reach past the file's own list, which nobody keeps up to date."""
    if not value.is_list:
        if value.text() == "all_version":
            return True
        return torch_version() in [_version(text, value) for text in value.text().split(",")]
    ends = [end.text() for end in value.elements()]
    if len(ends) != 2:
        value.fail("a range of versions has two ends, as in [v2.1, newest]")
    last = torch_version() if ends[1] == "newest" else _version(ends[1], value)
    return _version(ends[0], value) <= torch_version() <= last
