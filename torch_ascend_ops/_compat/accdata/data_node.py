"""An edge of a pipeline's graph."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(eq=False)
class DataNode:
    name: str
    device: str = "cpu"
    source: object = None
