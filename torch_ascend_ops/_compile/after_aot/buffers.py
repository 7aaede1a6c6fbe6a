"""Works out whether a node of a functional graph may write its result over an operand."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Graph, Node
from torch.fx.experimental.symbolic_shapes import statically_known_true, sym_eq
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils._pytree import tree_leaves

from ..ledger import Ledger, Rewrite
from ..lowering import is_declared

aten = torch.ops.aten

_SHAPE_QUERIES = (aten.sym_size.int, aten.sym_stride.int, aten.sym_numel.default)


def surely_equal(left: object, right: object) -> bool:
    """Adds no guard on a dynamic size."""
    return statically_known_true(sym_eq(left, right))


def storages(node: Node) -> Iterator[StorageWeakRef]:
    for value in tree_leaves(node.meta.get("val")):
        if isinstance(value, Tensor) and value.layout is torch.strided:
            yield StorageWeakRef(value.untyped_storage())


def may_alias_unseen(node: Node) -> bool:
    """torch_npu's casts return their input when there is nothing to do, as may a graph's branch."""
    target = node.target
    if isinstance(target, OpOverload):
        is_foreign = target.namespace == "npu" and not is_declared(target)
        return is_foreign or target.name().startswith("aten::unsafe_")
    is_branching = isinstance(target, torch._ops.HigherOrderOperator)
    return is_branching and not target.name().startswith("auto_functionalized")  # type: ignore[union-attr]


def is_expanded(tensor: Tensor) -> bool:
    return any(
        surely_equal(stride, 0) and not surely_equal(length, 1)
        for length, stride in zip(tensor.shape, tensor.stride(), strict=True)
    )


def mismatch(source: Tensor, result: Tensor) -> str | None:
    """Why the result does not fit the source's memory, if it does not."""
    if source.device != result.device:
        return "its source is on another device"
    if source.dtype != result.dtype:
        return "the result has another dtype than its source"
    if not surely_equal(source.shape, result.shape):
        return "its source is broadcast"
    strides = zip(source.shape, source.stride(), result.stride(), strict=True)
    if not all(surely_equal(size, 1) or surely_equal(old, new) for size, old, new in strides):
        return "the result has another layout than its source"
    return None


def _is_dense(tensor: Tensor) -> bool:
    """Whether it is the whole of its storage, each element once."""
    size = tensor.numel() * tensor.element_size()
    return (
        surely_equal(tensor.storage_offset(), 0)
        and surely_equal(tensor.untyped_storage().nbytes(), size)
        and not is_expanded(tensor)
    )


class Buffers:
    """The graph's tensors, grouped by the storage that tracing gave them."""

    def __init__(self, graph: Graph, ledger: Ledger) -> None:
        self._graph, self._ledger = graph, ledger
        self._aliases: dict[StorageWeakRef, list[Node]] = defaultdict(list)
        for node in graph.nodes:
            # A tuple's tensors are reached through its getitem nodes.
            if isinstance(node.meta.get("val"), Tensor):
                for storage in storages(node):
                    self._aliases[storage].append(node)
        # For a node that now lives in an input's memory, the copy_ that updates that input.
        self._write_backs: dict[Node, Node] = {}
        # Made last, since tensors are known here by the nodes that they had.
        self.replacements: list[tuple[Node, Node]] = []

    def rewrote(self, subject: object, source: Node, verb: str, saved: int) -> None:
        self._ledger.rewrote(Rewrite.IN_PLACE, subject, f"{verb} {source} in place", saved)

    def declined(self, subject: object, reason: str) -> None:
        self._ledger.declined(Rewrite.IN_PLACE, subject, reason)

    def _group(self, node: Node) -> list[Node]:
        return self._aliases[next(storages(node))]

    def _readers(self, node: Node) -> list[Node]:
        users = {user for alias in self._group(node) for user in alias.users}
        return sorted(user for user in users if user.target not in _SHAPE_QUERIES)

    def _write_back(self, source: Node) -> Node | None:
        owner = self._group(source)[0]
        if owner.op != "placeholder":
            return next(filter(None, map(self._write_backs.get, self._group(source))), None)
        copies = (user for user in owner.users if user.target is aten.copy_.default)
        return next((copy for copy in copies if copy.args[0] is owner), None)

    def obstacle(self, writer: Node, source: Node, result: Node | None) -> str | None:
        """Why `writer` may not make `result` in the memory of `source`, if it may not."""
        group, write_back = self._group(source), self._write_back(source)
        owner = group[0]
        if owner.op == "get_attr":
            return f"{source} is a constant"
        is_replaced_input = write_back is not None and write_back > writer
        if sum(alias.op == "placeholder" for alias in group) > is_replaced_input:
            return f"{source} belongs to the caller"
        is_whole = not write_back or source in self._write_backs or source.op == "placeholder"
        if not (is_whole and _is_dense(source.meta["val"])):
            return f"{source} is only a view of its buffer"

        readers = self._readers(source)
        for node in (owner.args[0] if owner.target is operator.getitem else owner, *readers):
            if isinstance(node, Node) and node is not writer and may_alias_unseen(node):
                return f"{node} may alias {source}"
        operands = tree_leaves((writer.args, writer.kwargs))
        if sum(isinstance(operand, Node) and operand in group for operand in operands) > 1:
            return f"another operand shares memory with {source}"
        for reader in readers:
            # The write-back overwrites the input, so what it and later nodes see is the same.
            is_unaffected = write_back and owner.op == "placeholder" and reader >= write_back
            if reader > writer and not is_unaffected:
                return _needed_by(reader, source)
        if write_back and write_back.args[1] in group:
            return _needed_by(write_back, source)
        if write_back and result:
            for reader in self._readers(result):
                if reader >= write_back and (
                    reader is not write_back or reader.args[1] is not result
                ):
                    return _needed_by(reader, result)
        return None

    def reuse(self, source: Node, result: Node) -> None:
        """Note that `result` is now made in the memory of `source`."""
        if write_back := self._write_back(source):
            self._write_backs[result] = write_back

    def finish(self) -> None:
        # An input that was updated in place needs no copy onto itself.
        for result, write_back in self._write_backs.items():
            if write_back.args[1] is result:
                self.replacements.append((write_back, write_back.all_input_nodes[0]))
        for old, new in reversed(self.replacements):
            old.replace_all_uses_with(new)
            self._graph.erase_node(old)


def _needed_by(reader: Node, value: Node) -> str:
    if reader.op == "output":
        return f"{value} is returned, or saved for the backward pass"
    return f"{value} is read later, by {reader}"


def reuse_buffers(
    graph: Graph, ledger: Ledger, rewrites: Sequence[Callable[[Node, Buffers], None]]
) -> None:
    """Offer each node to the rewrites, in one sweep, since each reuse limits the later ones."""
    buffers = Buffers(graph, ledger)
    for node in graph.nodes:
        for rewrite in rewrites:
            rewrite(node, buffers)
    buffers.finish()
