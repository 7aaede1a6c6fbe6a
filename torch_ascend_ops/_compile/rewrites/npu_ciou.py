"""Keeps the gradient of `torch_npu.npu_ciou`.

It has no derivative of its own. Run eagerly, its kernel calls `_npu_ciou`, which has one; traced,
it does not, and the gradient is lost. So this pass works on Dynamo's graph, before autograd does.
"""

from __future__ import annotations

import operator

import torch
from torch.fx import Graph


def expose_gradient(graph: Graph) -> None:
    for node in graph.nodes:
        packet = getattr(node.target, "overloadpacket", node.target)
        if getattr(packet, "_qualified_op_name", None) == "npu::npu_ciou":
            with graph.inserting_before(node):
                both = graph.call_function(torch.ops.npu._npu_ciou, node.args, node.kwargs)
            node.target, node.args, node.kwargs = operator.getitem, (both, 0), {}
