"""Shares one causal mask among attention layers, for each of which torch_npu builds 4 MiB anew.

torch's own pass for common subexpressions would also merge two attentions with dropout, since
torch_npu does not mark that operator as random.
"""

from __future__ import annotations

import torch
from torch.fx import Graph, Node

from ..report import rewrote

aten = torch.ops.aten


def _is_attention(node: Node) -> bool:
    return str(node.target).startswith("npu.npu_fusion_attention")


def share_causal_masks(graph: Graph) -> None:
    first_made: dict[str, Node] = {}
    for mask in graph.find_nodes(op="call_function", target=aten.triu.default):
        ones = mask.all_input_nodes[0]
        # Any other reader could return the mask, or a view of it, to a caller who writes to it.
        if ones.target is not aten.ones.default or not all(map(_is_attention, mask.users)):
            continue
        recipe = repr((ones.args, ones.kwargs, mask.args[1:], mask.meta.get("custom")))
        if (first := first_made.setdefault(recipe, mask)) is not mask:
            rewrote(mask, f"shares {first}")
            mask.replace_all_uses_with(first)
            graph.erase_node(mask)
            if not ones.users:
                graph.erase_node(ones)
