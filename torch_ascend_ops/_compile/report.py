"""Tells what the backend did, through one logger."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any

from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Graph, Node

from .._launch.trace import TensorArgument

logger = logging.getLogger("torch_ascend_ops.compile")


def left_to_eager(reason: str) -> None:
    logger.info("the graph runs eagerly: %s", reason)


def describe(value: Any) -> str:
    if isinstance(value, Tensor):
        return repr(TensorArgument(tuple(value.shape), value.dtype, value.stride()))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(describe, value))}]"
    return repr(value)


def _line(node: Node) -> str:
    if node.op == "output":
        return f"return {describe(node.args[0])}"
    if node.op == "placeholder":
        return f"{node}: {describe(node.meta['val'])}"
    if node.op == "get_attr":
        return f"{node} = constant"
    target = node.target
    is_named = isinstance(target, OpOverload | str)
    name = target if is_named else getattr(target, "label", target.__name__)  # type: ignore[union-attr]
    arguments = [*map(describe, node.args), *(f"{k}={describe(v)}" for k, v in node.kwargs.items())]
    call = f"{name}({', '.join(arguments)})"
    return f"{node} = {call}" if node.users else call


@dataclass(frozen=True)
class Listing:
    """A graph as text, worked out only if it is logged."""

    graph: Graph

    def __str__(self) -> str:
        nodes = (n for n in self.graph.nodes if n.op != "placeholder" or "val" in n.meta)
        return "\n".join(f"    {_line(node)}" for node in nodes)
