"""Lets a traced view copy, as the `reshape` that it came from would.

Tracing turns `reshape` into `view`, and drops `contiguous`, wherever the meta kernels' strides
allow. torch_npu's results are mostly contiguous instead, so on the real tensor the view can fail.
Nothing is written through a view in a functional graph, so a copy does no harm.
"""

from __future__ import annotations

import torch
from torch.fx import Graph

aten = torch.ops.aten


def relax_views(graph: Graph) -> None:
    results = set(graph.output_node().all_input_nodes)
    for node in graph.nodes:
        if node.target is aten._unsafe_view.default and node in results:
            # Autograd would forbid the caller to write to a result that it knows to be a view.
            with graph.inserting_before(node):
                reshaped = graph.call_function(aten.reshape.default, node.args)
            reshaped.meta = dict(node.meta)
            node.update_arg(0, reshaped)
        # On the CPU too, since a copy from the npu keeps its strides.
        elif node.target in (aten.view.default, aten._unsafe_view.default):
            node.target = aten.reshape.default
