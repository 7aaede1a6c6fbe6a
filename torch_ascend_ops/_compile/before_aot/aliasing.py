"""Finds the uses of shared memory for which AOTAutograd would not give eager's result.

AOTAutograd turns each write into a new tensor, and then works out what the write did to every other
view. It gets that wrong when a view reaches an element twice. It also bakes in how the first call's
inputs lay in memory, which Dynamo does not check on later calls. Dynamo's own graph makes the
program's calls as they were written, so it is what runs in these cases.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._ops import HigherOrderOperator, OpOverload, OpOverloadPacket
from torch.fx import GraphModule, Node
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils._python_dispatch import is_traceable_wrapper_subclass
from torch.utils._pytree import tree_leaves

from ..after_aot.buffers import is_expanded

# These address the storage, and not the elements of the tensor that they are given.
_RESTRIDING = {"as_strided", "as_strided_", "set_"}
# AOTAutograd can put an input's new values in its old layout.
_RESHAPING = {"t_", "transpose_", "swapaxes_", "swapdims_", "squeeze_", "unsqueeze_", "resize_"}
# A write through one of these is traced wrongly even when no element repeats: after `expand`, for
# one, the difference is added to the old value, which rounds, and turns inf into NaN.
_REPEATING = {
    *("expand", "expand_as", "broadcast_to", "broadcast_tensors", "meshgrid"),
    *("unfold", "empty_strided", "new_empty_strided"),
}


def _strided_parts(value: object) -> list[Tensor]:
    """The tensors in `value` that own memory, those inside a subclass such as DTensor included."""
    if isinstance(value, list | tuple):
        return [part for element in value for part in _strided_parts(element)]
    if not isinstance(value, Tensor):
        return []
    if is_traceable_wrapper_subclass(value):
        return _strided_parts([getattr(value, name) for name in value.__tensor_flatten__()[0]])
    if torch._C._functorch.is_functorch_wrapped_tensor(value):
        return _strided_parts(torch._C._functorch.get_unwrapped(value))
    return [value] if value.layout is torch.strided else []


def traced(node: Node) -> list[Tensor]:
    return _strided_parts(node.meta.get("example_value"))


def storages_of(*nodes: Node) -> set[StorageWeakRef]:
    return {StorageWeakRef(part.untyped_storage()) for node in nodes for part in traced(node)}


def name_of(node: Node) -> str:
    if node.op not in ("call_function", "call_method"):
        return ""
    return str(getattr(node.target, "__name__", node.target)).partition(".")[0]


def _may_write(node: Node, operand: Node) -> bool:
    """An in-place or `out=` call returns the very tensor that it wrote, or nothing."""
    target, result = node.target, node.meta.get("example_value")
    if target is operator.setitem:
        return operand is node.args[0]
    if isinstance(target, OpOverloadPacket) and target._qualified_op_name[:6] != "aten::":
        return any(schema.is_mutable for schema in target._schemas.values())
    if isinstance(target, OpOverload):
        return target._schema.is_mutable
    if isinstance(target, HigherOrderOperator) or result is None:
        return node.op != "output"
    return any(leaf is operand.meta["example_value"] for leaf in tree_leaves(result))


def _uncounted_writes(node: Node) -> Iterator[Node]:
    """The operands that `node` may write without raising their fake tensors' versions."""
    if node.target is operator.setitem:
        # Not every version of Dynamo runs an assignment on its fake tensors.
        yield from node.all_input_nodes[:1]
    elif "batch_norm" in name_of(node) or "instance_norm" in name_of(node):
        # The running statistics.
        for operand in node.all_input_nodes[1:]:
            if not any(part.requires_grad for part in traced(operand)):
                yield operand


class Aliasing:
    """What a graph of Dynamo's writes, read from the fake tensors with which it was traced."""

    def __init__(self, module: GraphModule) -> None:
        graphs = [part.graph for part in module.modules() if isinstance(part, GraphModule)]
        self._nodes = [node for graph in graphs for node in graph.nodes]
        self._inputs = module.graph.find_nodes(op="placeholder")
        self._outputs = module.graph.output_node().all_input_nodes
        self.written = {
            StorageWeakRef(part.untyped_storage())
            for node in self._nodes
            for part in traced(node)
            if part.is_inference() or part._version
        }
        for node in self._nodes:
            self.written |= storages_of(*_uncounted_writes(node))
        self.written_inputs = {
            index for index, node in enumerate(self._inputs) if storages_of(node) & self.written
        }

    def writes(self, node: Node) -> set[StorageWeakRef]:
        """The memory that `node` may write."""
        operands = (each for each in node.all_input_nodes if storages_of(each) & self.written)
        return storages_of(
            *(each for each in operands if _may_write(node, each)), *_uncounted_writes(node)
        )

    def obstacle(self) -> str | None:
        """Why no call of this graph may be left to AOTAutograd, if none may."""
        owners = Counter(storage for node in self._inputs for storage in storages_of(node))
        for node in self._outputs:
            # AOTAutograd would rebuild it from either input, also in calls where they differ.
            if any(owners[storage] > 1 for storage in storages_of(node)):
                return f"{node} is a view of memory that several inputs share"
        repeating: set[Node] = set()
        for node in self._nodes:
            storages = storages_of(node)
            if name_of(node) in _RESTRIDING and any(
                storage in self.written or storage in owners for storage in storages
            ):
                return f"{node} addresses the storage of an input, or of a tensor that is written"
            if name_of(node) in _RESHAPING and not storages.isdisjoint(owners):
                return f"{node} changes the layout of an input"
            sources = [operand for operand in node.all_input_nodes if operand in repeating]
            for source in sources:
                if _may_write(node, source):
                    return f"{node} may write through {source}, whose elements may share memory"
            if storages & self.written and (
                name_of(node) in _REPEATING
                or any(map(is_expanded, traced(node)))
                or storages & storages_of(*sources)
            ):
                repeating.add(node)
        return None


def _may_overlap_itself(tensor: Tensor) -> bool:
    reach = 1
    for stride, size in sorted(zip(tensor.stride(), tensor.shape, strict=True)):
        if size > 1 and stride < reach:
            return True
        reach += (size - 1) * stride
    return False


def obstacle_in_call(inputs: Sequence[Any], written: Collection[int]) -> str | None:
    """Why a graph that writes to the inputs at those positions must run eagerly on these."""
    spans = []
    for index, value in enumerate(inputs):
        is_written = index in written
        is_plain = type(value) in (Tensor, torch.nn.Parameter) and value.layout is torch.strided
        for tensor in (value,) if is_plain else _strided_parts(value):
            if is_written and tensor.storage_offset():
                return "it writes to an input that starts partway into its storage"
            if is_written and not tensor.is_contiguous() and _may_overlap_itself(tensor):
                return "it writes to an input whose elements may share memory"
            # By address, since DLPack and NumPy can put two storages on the same memory.
            storage = tensor.untyped_storage()
            spans.append((storage.data_ptr(), storage.nbytes(), is_written))
    end_of_any = end_of_written = 0
    for start, size, is_written in sorted(spans):
        if size and start < (end_of_any if is_written else end_of_written):
            return "it writes to an input that shares its storage with another"
        end_of_any = max(end_of_any, start + size)
        if is_written:
            end_of_written = max(end_of_written, start + size)
    return None
