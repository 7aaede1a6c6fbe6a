"""Updates an input where it lies, as the program did: a counter, a cache or running statistics.

Tracing makes a new tensor of each, and copies that back. For a cache, it costs two whole copies.
"""

from __future__ import annotations

from typing import Any

import torch
from torch.fx import Graph, Node

from .buffers import Buffers, mismatch

aten = torch.ops.aten

_IN_PLACE = {
    aten.add.Tensor: aten.add_.Tensor,
    aten.sub.Tensor: aten.sub_.Tensor,
    aten.mul.Tensor: aten.mul_.Tensor,
    aten.index_copy.default: aten.index_copy_.default,
    aten.index_put.default: aten.index_put_.default,
}
# The positions of the running mean and variance, among a batch norm's arguments and its results.
_RUNNING = (3, 4)


def _copy_back(source: Any, result: Node) -> Node | None:
    if not isinstance(source, Node) or source.op != "placeholder":
        return None
    copies = (user for user in result.users if user.target is aten.copy_.default)
    return next((copy for copy in copies if copy.args == (source, result)), None)


def update_in_place(node: Any, buffers: Buffers) -> None:
    if node.target not in _IN_PLACE or not _copy_back(source := node.args[0], node):
        return None
    if node.meta["val"].device.type != "npu":
        return None
    reason = mismatch(source.meta["val"], node.meta["val"])
    if reason := reason or buffers.obstacle(node, source, node):
        return buffers.declined(node, reason)
    node.target = _IN_PLACE[node.target]
    buffers.reuse(source, node)
    buffers.rewrote(node, source, "updates", 1)


def save_no_running_statistics(joint: Graph) -> None:
    """In training, the gradient does not read them. Saved, they could not be updated in place."""
    for node in joint.find_nodes(
        op="call_function", target=aten.native_batch_norm_backward.default
    ):
        if node.args[7] is True:
            for position in _RUNNING:
                node.update_arg(position, None)


def _way_back(source: Any, result: Node | None) -> list[Node]:
    """A statistic, its cast to the buffer's dtype and its copy there, if it has no other use."""
    steps = [result] if result else []
    while steps and len(steps[-1].users) == 1:
        if copy := _copy_back(source, steps[-1]):
            return [*steps, copy]
        (user,) = steps[-1].users
        if user.target is not aten._to_copy.default or steps[1:]:
            break
        steps.append(user)
    return []


def update_running_statistics(node: Any, buffers: Buffers) -> None:
    is_norm = node.target is aten._native_batch_norm_legit_functional.default
    if not is_norm or node.meta["val"][0].device.type != "npu":
        return
    results = {user.args[1]: user for user in node.users}
    ways = [(node.args[at], _way_back(node.args[at], results.get(at))) for at in _RUNNING]
    if not all(way and not buffers.obstacle(node, source, way[-2]) for source, way in ways):
        return
    node.target = aten._native_batch_norm_legit.default
    for source, way in ways:
        buffers.replacements += [(step, source) for step in way]
        buffers.rewrote(node, source, "updates", len(way))
