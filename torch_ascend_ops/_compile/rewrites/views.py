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
    for node in graph.nodes:
        # On the CPU too, since a copy from the npu keeps its strides.
        if node.target in (aten.view.default, aten._unsafe_view.default):
            node.target = aten.reshape.default
