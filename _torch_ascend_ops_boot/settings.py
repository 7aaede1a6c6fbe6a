"""Reads and checks the TORCH_ASCEND_OPS_* variables. The host runtime's C++ reads them too."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

PREFIX = "TORCH_ASCEND_OPS_"
HOST_SOCS = (
    *("Ascend910B1", "Ascend910B2", "Ascend910B3", "Ascend910B4"),
    *("Ascend910_9391", "Ascend910_9381", "Ascend950PR", "Ascend950DT"),
)
MAX_DEVICES = 16


@dataclass(frozen=True)
class Settings:
    runtime: str
    # None leaves it to the runtime's default.
    overrides: bool | None


def _choice(name: str, choices: Sequence[str]) -> str | None:
    value = os.environ.get(PREFIX + name)
    if value and value not in choices:
        raise ValueError(f"{PREFIX}{name} is {value!r}; it must be one of {', '.join(choices)}")
    return value or None


def read_settings() -> Settings:
    _choice("SOC", HOST_SOCS)
    _choice("DEVICES", [str(count) for count in range(1, MAX_DEVICES + 1)])
    overrides = _choice("OVERRIDES", ("0", "1"))
    return Settings(
        runtime=_choice("RUNTIME", ("auto", "cann", "host", "off")) or "auto",
        overrides=None if overrides is None else overrides == "1",
    )
