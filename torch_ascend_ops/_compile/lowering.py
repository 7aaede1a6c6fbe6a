"""Replaces each declared operator in a graph with a call site that goes round the dispatcher.

A site learns from real tensors, not from the traced ones: torch_npu's results often have other
strides than their meta kernels promise, and a private format cannot be traced at all. So static
and dynamic shapes take one path, and lowering adds no guard that could cause a recompilation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Graph, Node
from torch.utils._pytree import tree_leaves

from .._dispatcher.registry import find
from .._launch._launcher import signature
from .._operator import Operator
from .._replay.recording import Recording, as_target, record
from .report import Listing, describe, logger

MAX_RECORDINGS = 8


def _positional(function: Callable[..., Any], keywords: Sequence[str]) -> Callable[..., Any]:
    """`function`, taking the values of `keywords` as its last arguments."""
    if not keywords:
        return function
    split = -len(keywords)
    return lambda *args: function(*args[:split], **dict(zip(keywords, args[split:], strict=True)))


class _Site:
    """One use of an operator, with a recording for each of the first few layouts that it meets."""

    def __init__(self, name: str, overload: OpOverload, keywords: Sequence[str]) -> None:
        self._name = name
        self._qualified_name = overload.name()
        self._keywords = keywords
        self._dispatch = _positional(overload, keywords)
        self._recordings: dict[bytes | None, Recording] = {}

    def run(self, *arguments: Any) -> Any:
        key = signature(*arguments)
        if recording := self._recordings.get(key):
            for name, recorded in recording.operators:
                if find(name) is not recorded:
                    break
            else:
                return recording.replay(*arguments)
        operator = find(self._qualified_name)
        if operator is None:
            return self._dispatch(*arguments)
        function = _positional(operator.kernel, self._keywords)
        if key is None or (not recording and len(self._recordings) >= MAX_RECORDINGS):
            return function(*arguments)
        return self._record(key, operator, function, arguments)

    def _record(
        self, key: bytes, operator: Operator, function: Callable[..., Any], arguments: Sequence[Any]
    ) -> Any:
        result, recording = record(function, arguments, operator)
        self._recordings[key] = recording
        described = (f"in{index}={describe(value)}" for index, value in enumerate(arguments))
        call = f"{self._name}({', '.join(described)})"
        if recording.graph:
            logger.info("%s replays:\n%s", call, Listing(recording.graph))
        else:
            logger.info("%s runs its Python on every call: %s", call, recording.obstacle)
        return result


def is_declared(target: object) -> bool:
    return isinstance(target, OpOverload) and find(target.name()) is not None


def overrides_are_on() -> bool:
    """If not, the user has asked for torch_npu's kernels, and no rewrite may bring in ours."""
    return find("aten::masked_fill_.Scalar") is not None


def _runs_on_npu(node: Node) -> bool:
    values = tree_leaves([operand.meta.get("val") for operand in node.all_input_nodes])
    return any(isinstance(value, Tensor) and value.device.type == "npu" for value in values)


def lower(graph: Graph) -> None:
    for node in graph.nodes:
        if is_declared(node.target) and _runs_on_npu(node):
            site = _Site(node.name, node.target, tuple(node.kwargs))
            node.target = as_target(site.run, f"lowered[{node.target}]")
            node.args, node.kwargs = (*node.args, *node.kwargs.values()), {}
