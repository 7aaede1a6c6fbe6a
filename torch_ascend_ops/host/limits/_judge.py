"""Says what a card would do with a call, and what the host runtime does about that."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from ..._common.tensors import tensors_in
from ..._limits import UNPUBLISHED, Chip, rows_of
from .._kernel import ACLNN_KERNELS, ACLOP_KERNELS, load_kernels
from ._rows import first_broken
from ._rule import Broken, rules_of

# Of CANN's shapes. It holds for a parameter whose row states no rank.
_MAX_RANK = 8
_NO_BFLOAT16 = Broken(
    "this chip has no torch.bfloat16",
    "Use torch.float16",
    source="hicann/ops-math: math/add/op_api/aclnn_add.cpp, and every other list for this chip",
)


class RefusedError(ValueError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.acl_status = status


def describe(broken: Broken, soc: str) -> str:
    remedy = f". {broken.remedy}" if broken.remedy else ""
    whose = "" if broken.source in ("", UNPUBLISHED) else f" (a limit of {soc})"
    return f"{broken.rule}{whose}{remedy}"


def broken_row(operator: str, values: Sequence[Any], chip: Chip) -> Broken | None:
    rows = rows_of(operator, chip)
    if (
        chip is Chip.ASCEND310P
        and any(tensor.dtype == torch.bfloat16 for tensor in tensors_in(list(values)))
        and not any("bfloat16" in (row.dtypes or ()) for row in rows)
    ):
        return _NO_BFLOAT16
    return first_broken(rows, values)


def broken_rule(
    operator: str, values: Sequence[Any], attributes: Mapping[str, Any] | None, chip: Chip
) -> Broken | None:
    """The rules that a call breaks, as one."""
    rules = rules_of(operator, chip)
    if not rules:
        return None
    load_kernels()
    kernel = (ACLNN_KERNELS if attributes is None else ACLOP_KERNELS)[operator]
    named = {"chip": chip, "operator": operator, **kernel.by_name(values, attributes)}
    broken = [
        dataclasses.replace(each, source=rule.source) for rule in rules if (each := rule(named))
    ]
    if not broken:
        return None
    return dataclasses.replace(
        broken[0],
        rule="; and ".join(each.rule for each in broken),
        remedy=". ".join(dict.fromkeys(each.remedy for each in broken if each.remedy)),
    )


def refusal(
    operator: str, values: Sequence[Any], soc: str, attributes: Mapping[str, Any] | None = None
) -> Broken | None:
    """Why that chip would refuse the call, or None if no known limit says that it would.

    `values` has one value for each parameter of the C prototype, outputs included; an aclop call
    has its tensors there, and `attributes`. Nothing is launched, so meta or fake tensors serve.
    """
    chip = Chip.of(soc)
    return broken_row(operator, values, chip) or broken_rule(operator, values, attributes, chip)


def _too_many_dimensions(operator: str, values: Sequence[Any], chip: Chip) -> Broken | None:
    if not any(row.positions or operator.startswith("aclnn") for row in rows_of(operator)):
        return None
    ranked = {row.positions[0] for row in rows_of(operator, chip) if row.ranks or row.rank_of}
    for tensor in tensors_in([value for at, value in enumerate(values) if at not in ranked]):
        if tensor.dim() > _MAX_RANK:
            return Broken(f"a tensor has rank {tensor.dim()}; the limit is {_MAX_RANK}")
    return None


def _outline(values: Sequence[Any]) -> tuple[Any, ...]:
    """All that a row can see of a call, like `outline_of` in kernels/host/aclnn/signature.h."""
    parts: list[Any] = []
    for value in values:
        if isinstance(value, Tensor):
            parts.append((value.dtype, value.ndim, not value.numel()))
        elif isinstance(value, list):
            parts.append(_outline(value))
        else:
            parts.append(value if isinstance(value, torch.dtype) else type(value))
    return tuple(parts)


_MAX_OUTLINES = 1 << 12
_by_outline: dict[tuple[Any, ...], Broken | None] = {}


def by_table(operator: str, values: Sequence[Any], chip: Chip) -> Broken | None:
    """The limit on dtypes or ranks that a call breaks.

    The answer is kept, since a loop whose sizes or scalars change asks at every step.
    """
    key = operator, chip, _outline(values)
    with contextlib.suppress(KeyError):
        return _by_outline[key]
    if len(_by_outline) >= _MAX_OUTLINES:
        _by_outline.clear()
    broken = broken_row(operator, values, chip) or _too_many_dimensions(operator, values, chip)
    _by_outline[key] = broken
    return broken
