"""Sends plain `torch.compile`'s npu graphs to "ascend", since Inductor needs a card for them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from typing import Any

import torch
from torch.fx import GraphModule
from torch.utils._pytree import tree_leaves

from _torch_ascend_ops_boot import after_import

from .._common import npu_strides


def _uses_npu(module: GraphModule, inputs: Sequence[Any]) -> bool:
    """A graph may make its npu tensors itself, even inside a branch of `torch.cond`."""
    graphs = (part.graph for part in module.modules() if isinstance(part, GraphModule))
    values = [
        node.meta.get("example_value", node.meta.get("val"))
        for graph in graphs
        for node in graph.nodes
    ]
    return any(
        isinstance(value, torch.Tensor) and value.device.type == "npu"
        for value in tree_leaves((inputs, values))
    )


@functools.cache
def _announce() -> None:
    print(
        "torch_ascend_ops: Inductor needs a card for npu tensors, so on the host runtime "
        'torch.compile uses backend="ascend" for them, without its mode and options.',
        file=sys.stderr,
    )


def _hide_triton(_: object) -> None:
    """A CUDA build of torch brings Triton, and Dynamo then compares the GPU's compute capability.

    After `transfer_to_npu` the npu answers for the GPU, and its capability is None.
    """
    vars(sys.modules["torch.utils._triton"])["has_triton_package"] = lambda: False


def install() -> None:
    inductor: Any = torch._TorchCompileInductorWrapper
    compile_with_inductor = inductor.__call__

    def compile_graph(self: Any, module: GraphModule, inputs: Sequence[Any], **options: Any) -> Any:
        # A subclass exports a binary, which no other backend can stand in for.
        if type(self) is not inductor or not _uses_npu(module, inputs):
            return compile_with_inductor(self, module, inputs, **options)
        _announce()
        return torch._dynamo.lookup_backend("ascend")(module, list(inputs))

    inductor.__call__ = compile_graph
    after_import(
        "torch._dynamo.utils",
        functools.partial(npu_strides.use_for, lambda backend: type(backend) is inductor),
    )
    after_import("torch_npu.contrib.transfer_to_npu", _hide_triton)
