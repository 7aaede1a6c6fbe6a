"""Runs a graph of Dynamo's as the program was written."""

from __future__ import annotations

import copy
from typing import Any

import torch
from torch.fx import GraphModule
from torch.utils.checkpoint import checkpoint, noop_context_fn


def _checkpoint(body: GraphModule, *arguments: Any, **_options: Any) -> Any:
    """Dynamo's own form of a checkpoint is for tracing, and recomputes with other random numbers."""
    contexts = body.meta.get("_checkpoint_context_fn", noop_context_fn)
    return checkpoint(body, *arguments, use_reentrant=False, context_fn=contexts)


def as_written(module: GraphModule) -> GraphModule:
    """A copy that shares the module's tensors, and none of its graphs."""
    twin = GraphModule(module, copy.deepcopy(module.graph))
    twin.meta.update(module.meta)
    for name, child in list(twin.named_children()):
        if isinstance(child, GraphModule):
            setattr(twin, name, as_written(child))
    for node in twin.graph.nodes:
        if node.target is torch.ops.higher_order.tag_activation_checkpoint:
            node.target = _checkpoint
    twin.recompile()
    return twin
