"""Reads prototypes.tsv, the C prototype of each aclnn operator that torch_npu names.

A row has the parameters of phase 1, less the workspace size and the executor. A "!" after a type
marks what the kernel writes, whether or not CANN's header says const. `updated` names those of
them that it also reads. The parameters are empty where no source gives them.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).with_name("prototypes.tsv")


@dataclass(frozen=True)
class KnownPrototype:
    name: str
    # Each is (type, name). The type is spelled as `CType.stored` does.
    parameters: tuple[tuple[str, str], ...]
    # The positions of the parameters that only receive results.
    results: tuple[int, ...]
    source: str


@functools.cache
def _cells() -> dict[str, list[str]]:
    rows = (line.split("\t") for line in TABLE.read_text().splitlines()[1:])
    return {name: cells for name, *cells in rows}


def names() -> list[str]:
    return list(_cells())


def prototype_of(name: str) -> KnownPrototype | None:
    listed, updated, source = _cells().get(name, ("", "", ""))
    if not listed:
        return None
    parameters = tuple((kind, label) for kind, label in map(str.split, listed.split(",")))
    results = tuple(
        position
        for position, (kind, label) in enumerate(parameters)
        if kind.endswith("!") and label not in updated.split(",")
    )
    return KnownPrototype(name, parameters, results, source)
