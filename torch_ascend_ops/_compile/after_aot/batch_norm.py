"""Gives a batch norm without running statistics the operator that eager mode would call.

Tracing turns it into one that torch_npu runs on the CPU. That saves 1 / deviation, where CANN's
backward kernel reads a variance below Ascend950, so instance norm would get wrong gradients.
"""

from __future__ import annotations

import torch
from torch.fx import Graph

aten = torch.ops.aten


def keep_on_device(graph: Graph) -> None:
    for node in graph.find_nodes(op="call_function", target=aten._native_batch_norm_legit.no_stats):
        if node.meta["val"][0].device.type == "npu":
            node.target = aten.native_batch_norm.default
            node.args = (*node.args[:3], None, None, *node.args[3:])
