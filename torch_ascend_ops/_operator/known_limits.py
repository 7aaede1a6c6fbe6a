"""Holds a call to the dtypes and ranks that the table of limits has for its kernel and chip."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence

import torch
from torch import Tensor

from _torch_ascend_ops_boot import chips, lifecycle

from .._common.tensors import dtype_name, tensors_in
from .._limits import Chip, Row, rows_of
from .functions import promote

_USUAL_RANKS = frozenset(range(9))
Argument = Tensor | Sequence[Tensor] | None


@functools.cache
def soc_family() -> str:
    """The chip's family, by the names that `socs:` uses in the YAML."""
    return chips.family_of(torch.get_device_module("npu").get_device_name())


class KnownLimits:
    def __init__(
        self,
        kernel: str,
        positions: Mapping[str, int],
        own_dtypes: Collection[str] = (),
        own_ranks: bool = False,
    ) -> None:
        """`positions` places each input tensor in the prototype. The entry rules on what is `own`."""
        self._kernel, self.positions = kernel, positions
        self._own_dtypes, self._own_ranks = own_dtypes, own_ranks
        self._faults: dict[object, str | None] = {}

    def _rows(self) -> Iterator[tuple[list[str], Row]]:
        """With no device there is no chip, and so no limit."""
        if lifecycle.torch_npu_is_ready():
            names = {position: name for name, position in self.positions.items()}
            for row in rows_of(self._kernel, Chip.of(soc_family())):
                if set(row.positions) <= names.keys():
                    yield [names[position] for position in row.positions], row

    def _named(self, parameter: str | None) -> str | None:
        rows = rows_of(self._kernel)
        places = [row.positions for row in rows if row.parameter == parameter]
        return next((name for name, at in self.positions.items() if (at,) in places), None)

    def dtypes(self, name: str) -> frozenset[str] | str | None:
        """The names of a tensor's dtypes, or the tensor whose dtype it has, if the table says."""
        rows = [row for names, row in self._rows() if name in names]
        models = (self._named(row.dtype_of) for row in rows if row.dtype_of)
        sets = [row.dtypes for row in rows if row.dtypes]
        return next(filter(None, models), None) or (frozenset.intersection(*sets) if sets else None)

    def ranks(self, name: str) -> frozenset[int]:
        sets = [row.ranks for names, row in self._rows() if names == [name] and row.ranks]
        return frozenset.intersection(*sets) if sets else _USUAL_RANKS

    def _dtype_faults(self, given: Mapping[str, list[Tensor]]) -> Iterator[str]:
        for names, row in self._rows():
            if row.is_absent:
                yield "the chip does not have it"
            tensors = [tensor for name in names for tensor in given[name]]
            if not tensors or set(names) & set(self._own_dtypes):
                continue
            dtypes = [promote(tensors)] if len(names) > 1 else [t.dtype for t in tensors]
            model = self._named(row.dtype_of) if row.dtype_of else None
            for dtype in dtypes:
                found = f"{' with '.join(names)} is {dtype_name(dtype)}"
                if row.dtypes and dtype_name(dtype) not in row.dtypes:
                    yield f"{found}; expected {', '.join(sorted(row.dtypes))}"
                if model and given[model] and dtype not in [each.dtype for each in given[model]]:
                    yield f"{found}; expected the dtype of {model}"

    def _rank_faults(self, given: Mapping[str, list[Tensor]]) -> Iterator[str]:
        for name, tensors in () if self._own_ranks else given.items():
            allowed = self.ranks(name)
            for rank in {tensor.dim() for tensor in tensors} - allowed:
                is_span = len(allowed) == max(allowed) - min(allowed) + 1 > 2
                listed = (
                    f"{min(allowed)} to {max(allowed)}" if is_span else str(sorted(allowed))[1:-1]
                )
                yield f"{name} has {rank} dimensions; expected {listed}"

    def fault(self, *arguments: Argument) -> str | None:
        """Why the kernel does not take these tensors, which are in the order of `positions`."""
        tensors = list(map(tensors_in, arguments))
        key = tuple(frozenset((t.dtype, t.dim()) for t in each) for each in tensors)
        if key not in self._faults:
            given = dict(zip(self.positions, tensors, strict=True))
            self._faults[key] = next(
                iter([*self._dtype_faults(given), *self._rank_faults(given)]), None
            )
        return self._faults[key]

    def require(self, operator: str, *arguments: Argument) -> None:
        if fault := self.fault(*arguments):
            raise RuntimeError(f"{operator}: {self._kernel} does not take this call: {fault}")
