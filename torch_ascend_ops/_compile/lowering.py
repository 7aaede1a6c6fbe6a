"""Replaces each declared operator in a graph with a call site that goes round the dispatcher.

A site learns from real tensors, not from the traced ones: torch_npu's results often have other
strides than their meta kernels promise, and a private format cannot be traced at all. So static
and dynamic shapes take one path, and lowering adds no guard that could cause a recompilation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Graph, Node
from torch.utils._pytree import tree_leaves

from .._dispatcher.registry import find
from .._operator import Operator, needs_torch_npu
from .._replay.cache import ReplayCache
from .._replay.recording import Recording, as_target
from .report import Listing, describe, logger

MAX_RECORDINGS = 8

_FUSED = {
    f"torch_ascend_ops::_{name}"
    for name in (
        "rms_norm",
        "add_rms_norm",
        "add_layer_norm",
        "rotary",
        "swiglu",
        "geglu",
        "attention",
    )
}
_ND = 2


def _in_plain_formats(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """The calls that a fused kernel replaces took private formats, which our launcher does not."""

    def plain(value: Any) -> Any:
        if not isinstance(value, Tensor) or not needs_torch_npu(value):
            return value
        npu = torch.ops.npu
        return value if npu.get_npu_format(value) == _ND else npu.npu_format_cast(value, _ND)

    return lambda *arguments: kernel(*map(plain, arguments))


def _positional(function: Callable[..., Any], keywords: Sequence[str]) -> Callable[..., Any]:
    """`function`, taking the values of `keywords` as its last arguments."""
    if not keywords:
        return function
    split = -len(keywords)
    return lambda *args: function(*args[:split], **dict(zip(keywords, args[split:], strict=True)))


def _call_site(name: str, overload: OpOverload, keywords: Sequence[str]) -> Callable[..., Any]:
    """One use of an operator, with a recording for each of the first few layouts that it meets."""
    qualified_name = overload.name()
    is_fused = qualified_name.removesuffix("_backward") in _FUSED

    def resolve() -> tuple[Callable[..., Any], Sequence[Operator] | None]:
        if operator := find(qualified_name):
            kernel = _in_plain_formats(operator.kernel) if is_fused else operator.kernel
            return _positional(kernel, keywords), (operator,)
        return _positional(overload, keywords), None

    def log(recording: Recording, arguments: Sequence[Any]) -> None:
        described = (f"in{index}={describe(value)}" for index, value in enumerate(arguments))
        call = f"{name}({', '.join(described)})"
        if recording.graph:
            logger.info("%s replays:\n%s", call, Listing(recording.graph))
        else:
            logger.info("%s runs its Python on every call: %s", call, recording.obstacle)

    return ReplayCache(resolve, MAX_RECORDINGS, on_record=log).run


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
            site = _call_site(node.name, node.target, tuple(node.kwargs))
            node.target = as_target(site, f"lowered[{node.target}]")
            node.args, node.kwargs = (*node.args, *node.kwargs.values()), {}
