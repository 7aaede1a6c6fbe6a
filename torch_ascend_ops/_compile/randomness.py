"""Has a compiled graph draw the random numbers that eager mode would.

Each draw is made once, in the program's order. A checkpoint therefore keeps what was drawn instead
of drawing it again. torch's way is to rewind a generator, which misses the operators that torch_npu
does not tag as random or that keep a state of their own, and cannot be captured.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import torch
import torch._functorch.config
import torch._inductor.config
from torch import Tag, Tensor
from torch._ops import HigherOrderOperator, OpOverload
from torch.fx import Graph, GraphModule, Node
from torch.utils.checkpoint import CheckpointPolicy

from .before_aot.aliasing import name_of, traced

aten = torch.ops.aten

_RECOMPUTED = (CheckpointPolicy.MUST_RECOMPUTE, CheckpointPolicy.PREFER_RECOMPUTE)
# An operator from any other library may draw without saying so.
_KNOWN_LIBRARIES = {"aten", "prims", "npu", "torch_ascend_ops", "_c10d_functional"}
_UNTAGGED = {"npu::npu_sub_sample"}
# In a graph, torch_npu gives these their seed in a tensor, which each replay renews. It refuses the
# others, except `normal`, for which it launches nothing.
_REPLAYABLE = {
    *("aten::rand", "aten::rand_like", "aten::uniform", "aten::exponential"),
    *("aten::randn", "aten::randn_like", "aten::normal_functional"),
    *("aten::randint", "aten::randint_like", "aten::random", "aten::multinomial"),
    *("aten::native_dropout", "npu::_npu_dropout", "npu::npu_fusion_attention_v3"),
}
# These return their seed as an integer, which tracing takes for a constant.
_SEEDS_AS_NUMBERS = {"npu::npu_fusion_attention", "npu::npu_fusion_attention_v2"}
_ATTENTION, _SEED_AND_OFFSET = "npu::npu_fusion_attention_v3", (4, 5)
# In the `meta` of a node that applies a dropout's mask again: the name of that dropout.
_REPEATS = "ascend_repeats_dropout"


class UntraceableSeedError(Exception):
    """The backward pass would get another seed than the forward pass had."""


def _argument(node: Node, overload: OpOverload, name: str) -> Any:
    """None if the operator has no such argument."""
    for index, argument in enumerate(overload._schema.arguments):
        if argument.name == name:
            is_positional = index < len(node.args)
            return (
                node.args[index] if is_positional else node.kwargs.get(name, argument.default_value)
            )
    return None


def draws(node: Node) -> bool:
    """Whether this call of an operator is known to draw random numbers."""
    target = node.target
    if not isinstance(target, OpOverload):
        return False
    if target.namespace == "npu" and (kept := _argument(node, target, "keep_prob")) is not None:
        is_backward = "grad" in target.name() or "backward" in target.name()
        return kept != 1 and not is_backward
    if _argument(node, target, "dropout_p") == 0:
        return False
    return Tag.nondeterministic_seeded in target.tags or target._schema.name in _UNTAGGED


def draws_at_each_replay(node: Any) -> bool:
    return node.target._schema.name in _REPLAYABLE


def _may_draw(node: Node) -> bool:
    if isinstance(node.target, OpOverload):
        return draws(node) or node.target.namespace not in _KNOWN_LIBRARIES
    return isinstance(node.target, HigherOrderOperator)


@contextlib.contextmanager
def tracing_every_draw() -> Iterator[None]:
    """While AOTAutograd traces. It would drop a draw that nothing reads, and so shift later ones."""
    config, recomputes = torch._functorch.config, "remat_using_tags_for_fwd_loss_bwd_graph"
    with contextlib.ExitStack() as patches:
        patches.enter_context(torch._inductor.config.patch(fallback_random=True))
        patches.enter_context(_attention_marked_as_random())
        # This pass refuses a checkpointed draw, even in a graph that has no gradient to compute.
        if hasattr(config, recomputes):
            patches.enter_context(config.patch({recomputes: False}))
        yield


@contextlib.contextmanager
def _attention_marked_as_random() -> Iterator[None]:
    """Makes `catalog.SEEDED_ATTENTION`: torch keeps an unused call only if it has this mark."""
    with contextlib.ExitStack() as patches:
        for name in (_ATTENTION, *_SEEDS_AS_NUMBERS):
            if attention := getattr(torch.ops.npu, name.removeprefix("npu::"), None):
                mark = attention.default, "_nondeterministic_seeded", True
                patches.enter_context(mock.patch.object(*mark, create=True))
        yield


def obstacle(module: GraphModule) -> str | None:
    """Why this graph of Dynamo's must run eagerly, if it must."""
    graphs = (part.graph for part in module.modules() if isinstance(part, GraphModule))
    for node in (node for graph in graphs for node in graph.nodes):
        # Tracing its gradient fails in torch_npu's meta kernel, before `partition` could object.
        is_v2 = name_of(node) == "npu_fusion_attention_v2"
        if is_v2 and any(each.requires_grad for each in traced(node)):
            return f"the gradient of {node} cannot be traced"
    return None


def _parts(node: Node) -> dict[Any, Node]:
    return {user.args[1]: user for user in node.users if user.target is operator.getitem}


def _keep_only_the_mask(dropout: Node) -> bool:
    """Have later nodes read the mask applied to the input, which can be recomputed."""
    source, probability, trains = dropout.args
    parts = _parts(dropout)
    if len(parts) < 2 or trains is False or not isinstance(probability, float):
        return False
    if not 0 < probability < 1:
        return False
    with dropout.graph.inserting_after(max(parts.values())):
        again = dropout.graph.call_function(
            aten.native_dropout_backward.default, (source, parts[1], 1 / (1 - probability))
        )
    if any(user < again for user in parts[0].users):
        dropout.graph.erase_node(again)
        return False
    again.meta = parts[0].meta | {_REPEATS: dropout.name}
    parts[0].replace_all_uses_with(again)
    dropout.graph.erase_node(parts[0])
    return True


def _keep_draws(joint: Graph) -> None:
    for node in list(joint.nodes):
        if draws(node) and not node.users and isinstance(node.meta["val"], tuple | list):
            # The partitioner knows a call with several results only by their being taken out.
            with joint.inserting_after(node):
                first = joint.call_function(operator.getitem, (node, 0))
            first.meta = node.meta | {"val": node.meta["val"][0]}
        if node.meta.get("recompute") in _RECOMPUTED and _may_draw(node):
            if node.target is aten.native_dropout.default:
                _keep_only_the_mask(node)
            for each in (node, *_parts(node).values()):
                each.meta["recompute"] = CheckpointPolicy.MUST_SAVE


def _use_dropped_values(forward: Graph) -> None:
    """The forward pass has a dropout's result at hand, and need not apply the mask again."""
    for node in forward.find_nodes(op="call_function", target=aten.native_dropout_backward.default):
        if _REPEATS in node.meta:
            mask: Any = node.args[1]
            node.target, node.args = operator.getitem, (mask.args[0], 0)


def _restore_unused_draws(joint: Graph, forward: Graph, backward: Graph) -> None:
    """Partitioning too drops a draw that nothing reads."""
    present = {node.name: node for node in forward.nodes}
    later = {node.name for node in backward.nodes}
    order = list(joint.nodes)
    last = max(i for i, node in enumerate(order) if node.name in present and node.op != "output")
    wanted: set[Node] = set()
    for index, node in reversed(list(enumerate(order))):
        is_forward = index <= last or node.meta.get("partitioner_tag") == "is_forward"
        is_lost = is_forward and draws(node) and node.name not in later
        if node.name not in present and (is_lost or not wanted.isdisjoint(node.users)):
            wanted.add(node)
    if any(node.op != "call_function" for node in wanted):
        return
    previous = forward.find_nodes(op="placeholder")[-1]
    for node in order:
        if node in wanted:
            with forward.inserting_after(previous):
                present[node.name] = forward.node_copy(node, lambda each: present[each.name])
        if node.name in present and node.op != "output":
            previous = max(previous, present[node.name])


def partition(joint: GraphModule, split: Callable[[], Any]) -> tuple[GraphModule, GraphModule]:
    """`split`, with every draw of the forward pass made there, and only there."""
    for node in filter(draws, joint.graph.nodes):
        if node.target._schema.name in _SEEDS_AS_NUMBERS:
            raise UntraceableSeedError(f"the seed of {node} cannot be traced")
    _keep_draws(joint.graph)
    # Or the backward graph would keep a copy of each draw whose operands it has.
    with torch._inductor.config.patch(fallback_random=False):
        forward, backward = split()
    _restore_unused_draws(joint.graph, forward.graph, backward.graph)
    _use_dropped_values(forward.graph)
    forward.recompile()
    return forward, backward


def _where_attention_reads_it(seed: Tensor) -> Tensor:
    return seed if torch.get_device_module("npu").is_current_stream_capturing() else seed.cpu()


def take_captured_seeds(graph: Graph) -> None:
    """Let an attention's backward pass run without capture, after a forward pass that had it.

    torch_npu keeps the seed on the npu during a capture, and on the CPU otherwise.
    """
    for node in graph.nodes:
        target = node.target
        is_attention = isinstance(target, OpOverload) and "attention_grad_v3" in target.name()
        if is_attention and _argument(node, target, "keep_prob") != 1:
            for name in ("seed", "offset"):
                with graph.inserting_before(node):
                    moved = graph.call_function(_where_attention_reads_it, (node.kwargs[name],))
                node.update_kwarg(name, moved)


def give_seeds_on_the_npu(graph: Graph) -> None:
    """With and without capture alike: an eager checkpoint compares what two calls have saved."""
    for node in graph.nodes:
        if isinstance(node.target, OpOverload) and node.target.name() == _ATTENTION:
            for index, part in _parts(node).items():
                if index in _SEED_AND_OFFSET:
                    users = list(part.users)
                    with graph.inserting_after(part):
                        moved = graph.call_method("to", (part, node.meta["val"][0].device))
                    for user in users:
                        user.replace_input_with(part, moved)
