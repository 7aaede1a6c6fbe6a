"""Keeps a program from seeing that its tensors lie otherwise in memory than in eager mode.

Dynamo's graph has torch_npu's strides (see npu_strides.py). AOTAutograd traces it again with the
meta kernels', and a fusion or the functional form of a write may pick yet others. No value depends
on that, unless the program reads strides, or can tell whether a `reshape` copied.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._subclasses import FakeTensor
from torch.fx import GraphModule, Node
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols
from torch.multiprocessing.reductions import StorageWeakRef

from ..._patches.npu_strides import RESTRIDED, is_guessed, is_permuted, memory_order
from .aliasing import Aliasing, name_of, storages_of, traced
from .values import hint

_READS_STRIDES = {
    *("as_strided", "as_strided_", "as_strided_copy", "as_strided_scatter", "_reshape_alias"),
    *("resize_", "resize_as_", "stride", "sym_stride", "storage_offset", "sym_storage_offset"),
    *("is_contiguous", "view_as_complex"),
}
_COPYING_FORMS = {"view": "reshape", "view_as": "reshape_as"}
# The strides decide whether these give a view.
_MAY_COPY = {"contiguous", "reshape", "reshape_as", "flatten", "ravel", *_COPYING_FORMS}
# The results of these are contiguous however they are traced.
_CONTIGUOUS = {"contiguous", "linear", "matmul", "mm", "bmm", "addmm", "baddbmm", "embedding"}


def _is_permuted(node: Node) -> bool:
    return any(map(is_permuted, traced(node)))


def _is_guessed(node: Node) -> bool:
    return any(map(is_guessed, traced(node)))


def _fills_its_storage(value: object) -> bool:
    if type(value) is not FakeTensor or value.layout is not torch.strided:
        return False
    if free_unbacked_symbols(value) or 0 in map(hint, value.stride()):
        return False
    return bool(hint(value.untyped_storage().nbytes()) == hint(value.numel()) * value.itemsize)


def _dtypes(*nodes: Node) -> set[torch.dtype]:
    return {each.dtype for node in nodes for each in traced(node)}


class Layouts:
    """Follows, through a graph of Dynamo's, the memory whose layout compiling may change."""

    def __init__(self, module: GraphModule, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._inputs = storages_of(*module.graph.find_nodes(op="placeholder"))
        self._output = module.graph.output_node()
        self._is_traced_truly = False
        self._doubtful: set[StorageWeakRef] = set()
        self._written: set[StorageWeakRef] = set()
        # The functional form of a write lays the whole tensor out like the view that was written.
        self._rearranged: set[StorageWeakRef] = set()
        # Calls that depend on the strides of doubtful memory.
        self._readers: list[Node] = []
        self._copiers: list[Node] = []
        self._follow(module)

    def _follow(self, module: GraphModule) -> bool:
        """Returns whether one of the module's results is doubtful."""
        for node in module.graph.nodes:
            if node.op.startswith("call_"):
                attributes = (each for each in node.all_input_nodes if each.op == "get_attr")
                bodies = (getattr(module, str(each.target), None) for each in attributes)
                doubts = [self._follow(each) for each in bodies if isinstance(each, GraphModule)]
                self._visit(node, any(doubts))
        results = module.graph.output_node().all_input_nodes
        return not self._doubtful.isdisjoint(storages_of(*results))

    def _visit(self, node: Node, has_doubtful_body: bool) -> None:
        name, operands = name_of(node), node.all_input_nodes
        self._is_traced_truly |= RESTRIDED in node.meta
        written = self._aliasing.writes(node)
        self._written |= written
        self._rearranged |= written & storages_of(*filter(_is_permuted, operands))

        first = operands[:1]
        is_bit_cast = name == "view" and len(_dtypes(node, *first)) > 1
        source = storages_of(*first)
        # Even a tensor that is traced as contiguous may become a view of a fused kernel's result.
        is_unsure = (
            ("as_strided" in name and source - self._inputs)
            or source & self._doubtful
            or source & self._rearranged
        )
        may_copy = name in _MAY_COPY or "memory_format" in node.kwargs
        # Only the method has a form that may copy.
        is_strict_view = name in ("view", "_unsafe_view") and node.op == "call_function"
        reads = name in _READS_STRIDES or is_bit_cast or is_strict_view
        if (is_unsure and reads) or ((reads or may_copy) and any(map(_is_guessed, first))):
            self._readers.append(node)
        elif source & self._doubtful and may_copy:
            self._copiers.append(node)

        is_on_npu = any(each.device.type == "npu" for each in traced(node))
        if name not in _CONTIGUOUS and (
            has_doubtful_body
            or node.meta.get(RESTRIDED)
            or (is_on_npu and _is_permuted(node))
            or not self._doubtful.isdisjoint(storages_of(*operands))
        ):
            self._doubtful |= storages_of(node) - storages_of(*operands)

    def _returned(self) -> Counter[StorageWeakRef]:
        return Counter(each for node in self._output.all_input_nodes for each in storages_of(node))

    def obstacle(self) -> str | None:
        """Why this graph must run eagerly, if it must."""
        if self._readers:
            return f"{self._readers[0]} depends on the strides of a tensor that the graph computes"
        returned = self._returned()
        # For each storage, all that might be the same memory under other strides.
        kin: dict[StorageWeakRef, set[StorageWeakRef]] = {}
        for node in self._copiers:
            pair = storages_of(node, node.all_input_nodes[0])
            group = pair.union(*(kin.get(each, ()) for each in pair))
            kin.update(dict.fromkeys(group, group))
            if group & self._written or sum(returned[each] for each in group) > 1:
                return f"strides decide whether {node} copies, and a write could tell"
        for node in self._output.all_input_nodes:
            if _is_guessed(node):
                return f"the strides of the result {node} are not known"
            if (storages_of(node) & self._rearranged) - self._inputs and not self._is_alone(node):
                return f"{node} is a view of a tensor that is written in another order"
        return None

    def _is_alone(self, result: Node) -> bool:
        """Whether a copy of this result would serve the caller as well."""
        if not _fills_its_storage(result.meta.get("example_value")):
            return False
        (storage,) = storages_of(result)
        return storage not in self._inputs and self._returned()[storage] == 1

    def relax_views(self) -> None:
        """torch_npu's strides allow views that the meta kernels' would not."""
        for node in self._copiers:
            if node.op == "call_method" and node.target in _COPYING_FORMS:
                node.target = _COPYING_FORMS[str(node.target)]
                node.args, node.kwargs = (*node.args, *node.kwargs.values()), {}
        for module in {node.graph.owning_module for node in self._copiers}:
            assert module is not None
            module.recompile()

    def of_results(self) -> Callable[[Sequence[Any]], Sequence[Any]]:
        """A function that gives the graph's results eager's strides, which later code may read."""
        results: Any = self._output.args[0]
        if not self._is_traced_truly or not isinstance(results, tuple | list):
            return lambda values: values
        orders = {
            index: memory_order(node.meta["example_value"])
            for index, node in enumerate(results)
            if isinstance(node, Node) and results.count(node) == 1 and self._is_alone(node)
        }
        checks = {index: _check_of(order) for index, order in orders.items() if len(order) > 1}

        def lay_out(values: Sequence[Any]) -> Sequence[Any]:
            for index, is_in_order in checks.items():
                if not is_in_order(value := values[index]):
                    options = {"dtype": value.dtype, "device": value.device}
                    copy = torch.empty_permuted(value.shape, orders[index], **options).copy_(value)
                    values = (*values[:index], copy, *values[index + 1 :])
            return values

        return lay_out


def _check_of(order: list[int]) -> Callable[[Tensor], bool]:
    if order == sorted(order):
        return Tensor.is_contiguous
    return lambda tensor: tensor.permute(order).is_contiguous()
