"""Vision SDK's preload files: run what they list once, so that no real call is the first."""

from __future__ import annotations

import itertools
import os
from dataclasses import dataclass

import torch

from .. import _startup
from .._common.tensors import dtype_name
from .._ops.reduce import OPS, reduce
from .._replay.eager import WARM_UP_CALLS
from .document import SDK_OPERATORS, read_operations, suggestion
from .entries import check_reduce, parse_entry


@dataclass(frozen=True)
class Loaded:
    name: str
    # In the operator's preload_list.
    index: int
    shape: tuple[int, ...]
    dtype: torch.dtype
    dims: tuple[str, ...]

    def __str__(self) -> str:
        image = f"{dtype_name(self.dtype)} {list(self.shape)}"
        return f"loaded  {self.name}[{self.index}]: {image} over {' and '.join(self.dims)}"


@dataclass(frozen=True)
class Skipped:
    name: str
    # None for an operator that has no entries.
    index: int | None
    reason: str

    def __str__(self) -> str:
        return f"skipped {self.name}{'' if self.index is None else [self.index]}: {self.reason}"


@dataclass(frozen=True)
class Report:
    loaded: list[Loaded]
    skipped: list[Skipped]

    def __str__(self) -> str:
        summary = f"{len(self.loaded)} loaded, {len(self.skipped)} skipped"
        return "\n".join(map(str, [*self.loaded, *self.skipped, summary]))


def _judge(name: str, index: int | None, fields: object) -> Loaded | Skipped:
    if name not in SDK_OPERATORS:
        return Skipped(name, index, f"unknown operator{suggestion(name, SDK_OPERATORS)}")
    if index is None:
        return Skipped(name, index, "its preload_list is empty")
    try:
        entry = parse_entry(fields)
        if name == "Reduce":
            return Loaded(name, index, *check_reduce(entry))
    except ValueError as error:
        return Skipped(name, index, f"bad entry: {error}")
    return Skipped(name, index, "well formed, but only Reduce is preloaded")


def _warm(entry: Loaded) -> None:
    image = torch.zeros(entry.shape, dtype=entry.dtype, device="npu")
    for dim, op, _ in itertools.product(entry.dims, OPS, range(WARM_UP_CALLS)):
        reduce(image, dim, op)
    torch.get_device_module("npu").synchronize()


def preload(path: str | os.PathLike[str]) -> Report:
    """Warm `reduce`, in this process and on the current device, for a Vision SDK preload file.

    The report lists every entry, in `.loaded` or in `.skipped`. A malformed file raises ValueError.
    """
    report = Report([], [])
    warmed = set()
    for name, entries in read_operations(path).items():
        numbered: list[tuple[int | None, object]] = [*enumerate(entries)]
        for index, fields in numbered or [(None, None)]:
            verdict = _judge(name, index, fields)
            if isinstance(verdict, Skipped):
                report.skipped.append(verdict)
                continue
            _startup.require_npu()
            try:
                if (work := (verdict.shape, verdict.dtype, verdict.dims)) not in warmed:
                    _warm(verdict)
                    warmed.add(work)
            except torch.OutOfMemoryError:
                report.skipped.append(Skipped(name, index, "the device has no memory for it"))
            else:
                report.loaded.append(verdict)
    return report
