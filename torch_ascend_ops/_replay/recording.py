"""Runs a function once, and keeps what it did as a graph to replay.

Checks, the choice of SoC and hand-written logic all depend only on the arguments' signature, so
for a given signature what is left of them is a list of allocations, torch calls and launches.
"""

from __future__ import annotations

import contextlib
import functools
import operator as builtin_operators
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tag, Tensor
from torch._ops import OpOverload
from torch.fx import Graph, GraphModule, Node
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode, _pop_mode, _push_mode
from torch.utils._pytree import tree_map_only
from torch.utils.weak import WeakTensorKeyDictionary

from .._common.tensors import tensors_in
from .._common.torch_internals import hidden_from_dynamo
from .._dispatcher.registry import find
from .._launch import _launcher
from .._operator import Operator

aten = torch.ops.aten

_ALLOCATIONS = (aten.empty, aten.empty_like, aten.new_empty)
_READS_VALUES = {Tag.data_dependent_output, Tag.dynamic_output_shape}
_EXPOSES_MEMORY = {"data_ptr", "untyped_storage", "storage", "tolist", "numpy", "__dlpack__"}


@dataclass(frozen=True)
class Recording:
    replay: Callable[..., Any]
    # It holds while these names reach these operators.
    operators: Sequence[tuple[str, Operator]]
    # One of the two is set. With an obstacle, `replay` is the function itself.
    graph: Graph | None = None
    obstacle: str | None = None


def as_target(function: Callable[..., Any], label: str) -> Callable[..., Any]:
    """`function` with the names that FX and the report ask for, and no Python frame added."""
    target = functools.partial(function)
    target.__dict__.update(__name__="call", __module__=__name__, label=label)
    return target


class _MemoryWatcher(TorchFunctionMode):
    """Sees the ways to a tensor's contents that do not pass through the dispatcher."""

    def __init__(self, recorder: _Recorder) -> None:
        self._recorder = recorder

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", None) in _EXPOSES_MEMORY and not _launcher.is_launching():
            self._recorder.give_up(f"it calls {func.__name__}()")
        return func(*args, **(kwargs or {}))


class _Recorder(TorchDispatchMode):
    def __init__(self, arguments: Sequence[Any], operators: Sequence[Operator]) -> None:
        super().__init__()
        self.graph = Graph()
        self.operators = {operator.qualified_name: operator for operator in operators}
        self.obstacle: str | None = None
        self._nodes = WeakTensorKeyDictionary()
        for index, argument in enumerate(arguments):
            self._bind(argument, self.graph.placeholder(f"in{index}"))

    def give_up(self, reason: str) -> None:
        self.obstacle = self.obstacle or reason

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        # Not `with self`, which sets flags that Dynamo reads in every thread.
        _push_mode(self)
        try:
            with _MemoryWatcher(self):
                yield
        finally:
            _pop_mode()

    def _bind(self, value: Any, node: Node) -> None:
        if isinstance(value, Tensor):
            self._nodes[value] = node
        elif isinstance(value, list | tuple):
            for index, element in enumerate(value):
                self._bind(
                    element, self.graph.call_function(builtin_operators.getitem, (node, index))
                )

    def _node_of(self, tensor: Tensor) -> Node | None:
        if tensor not in self._nodes:
            self.give_up("it uses a tensor that it was not given")
        return self._nodes.get(tensor)

    def as_nodes(self, values: Any) -> Any:
        return tree_map_only(Tensor, self._node_of, values)

    def note_launch(self, kernel: Any, arguments: Sequence[Any]) -> None:
        if isinstance(kernel, _launcher.AclnnKernel):
            target = as_target(_launcher.Plan(kernel), f"plan[{kernel.name}]")
        else:
            target = as_target(kernel, f"aclop[{kernel.name}]")
        self.graph.call_function(target, self.as_nodes(tuple(arguments)))

    def _note_call(self, func: OpOverload, args: Any, kwargs: Any, result: Any) -> None:
        tensors = tensors_in((args, *kwargs.values(), result))
        if _READS_VALUES.intersection(func.tags):
            self.give_up(f"{func} depends on the data")
        elif any(tensor.device.type != "npu" for tensor in tensors):
            self.give_up("it works on the CPU")
        # For the two commonest calls, torch's own bindings are quicker than torch.ops.
        elif func.overloadpacket in _ALLOCATIONS and result.is_contiguous():
            # Bound here, since FX would build the device anew on every call.
            empty = as_target(functools.partial(torch.empty, device=result.device), "empty")
            sizes = tuple(result.shape) or ((),)
            node = self.graph.create_node(
                "call_function", empty, sizes, {"dtype": result.dtype}, "empty"
            )
            self._bind(result, node)
        elif func is aten.copy_.default:
            self._bind(result, self.graph.call_method("copy_", *self.as_nodes((args, kwargs))))
        else:
            self._bind(result, self.graph.call_function(func, *self.as_nodes((args, kwargs))))

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """torch's way of skipping imports Dynamo, which takes a second."""
        return False

    @hidden_from_dynamo
    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        # A launch allocates its own workspace.
        if self.obstacle or _launcher.is_launching():
            return func(*args, **kwargs)
        operands = tensors_in((args, *kwargs.values()))
        nested = find(func.name())
        if nested and any(tensor.device.type == "npu" for tensor in operands):
            self.operators[nested.qualified_name] = nested
            with self.watching():
                return nested.kernel(*args, **kwargs)
        # What this call launches is its own affair, or it would happen twice.
        with _reporting_launches_to(None):
            result = func(*args, **kwargs)
        self._note_call(func, args, kwargs, result)
        return result


@contextlib.contextmanager
def _reporting_launches_to(listener: Callable[[Any, Sequence[Any]], None] | None) -> Iterator[None]:
    outer = _launcher.swap_listener(listener)
    try:
        yield
    finally:
        _launcher.swap_listener(outer)


def _must_stay(node: Node) -> bool:
    is_view = isinstance(node.target, OpOverload) and node.target.is_view
    return not is_view and node.target is not builtin_operators.getitem


def record(
    function: Callable[..., Any], arguments: Sequence[Any], *owners: Operator
) -> tuple[Any, Recording]:
    """Call `function`, which is the kernel of `owners`, if any, and return its result too."""
    recorder = _Recorder(arguments, owners)
    with _reporting_launches_to(recorder.note_launch), recorder.watching():
        result = function(*arguments)
    graph = recorder.graph
    graph.output(recorder.as_nodes(result))
    operators = tuple(recorder.operators.items())
    if recorder.obstacle:
        return result, Recording(function, operators, obstacle=recorder.obstacle)
    graph.eliminate_dead_code(_must_stay)
    return result, Recording(GraphModule({}, graph).forward, operators, graph)
