"""`mode="reduce-overhead"`: records a static graph's launches in an `NPUGraph`, and replays them.

A replay uses the addresses that were captured. So parameters, and inputs that the graph writes, are
used where they lie and pick the recording; other inputs are copied in. torch_npu's graph trees let a
replay overwrite the results of the one before. Here none is: the caller gets copies, and a recording
whose saved tensors or gradients are still in use is not replayed.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

import torch
from torch import Tag, Tensor
from torch._ops import HigherOrderOperator, OpOverload
from torch.fx import Graph, Node
from torch.fx.experimental.symbolic_shapes import free_symbols
from torch.utils._pytree import tree_leaves

from . import randomness
from .after_aot.buffers import storages
from .ledger import Ledger, Rewrite
from .lowering import is_declared, overrides_are_on

_Run = Callable[[list[Any]], Sequence[Any]]

# Enough for a graph that all the layers of a model share, each with its own parameters.
_MAX_KEYS = 128
# While the results of one recording are in use, the other can run.
_MAX_ALIKE = 2


def _obstacle_in(node: Node) -> str | None:
    target, values = node.target, tree_leaves(node.meta.get("val"))
    sized = (Tensor, torch.SymInt, torch.SymFloat, torch.SymBool)
    if any(isinstance(value, sized) and free_symbols(value) for value in values):
        return f"{node} is dynamic"
    if node.op == "placeholder" and not all(isinstance(value, Tensor) for value in values):
        return f"{node} is not a tensor"
    if any(isinstance(value, Tensor) and value.device.type != "npu" for value in values):
        # A constant in the graph's own code is the same in every call.
        is_random = Tag.nondeterministic_seeded in getattr(target, "tags", ())
        is_constant = node.op == "call_function" and not node.all_input_nodes and not is_random
        if not is_constant or any(user.op == "output" for user in node.users):
            return f"{node} is not on the npu"
    if isinstance(target, HigherOrderOperator) or (
        isinstance(target, OpOverload)
        and target.namespace not in ("aten", "prims", "npu")
        and not is_declared(target)
    ):
        return f"{node} may do more than launch kernels"
    if randomness.draws(node) and not randomness.draws_at_each_replay(node):
        return f"{node} would not draw new numbers at each replay"
    return None


def obstacle(graph: Graph) -> str | None:
    """Why this graph, which is not yet lowered, cannot be captured."""
    if reason := next(filter(None, map(_obstacle_in, graph.nodes)), None):
        return reason
    values = tree_leaves([node.meta.get("val") for node in graph.nodes])
    devices = {v.device for v in values if isinstance(v, Tensor) and v.device.type == "npu"}
    return None if len(devices) == 1 else "it does not run on one npu device"


def device_of(graph: Graph) -> torch.device:
    values = tree_leaves([node.meta.get("val") for node in graph.nodes])
    return next(v.device for v in values if isinstance(v, Tensor) and v.device.type == "npu")


def written_inputs(graph: Graph) -> set[int]:
    writers = (
        n for n in graph.nodes if isinstance(n.target, OpOverload) and n.target._schema.is_mutable
    )
    written = {
        storage
        for node in writers
        for argument, operand in zip(node.target._schema.arguments, node.args, strict=False)
        if argument.is_write
        for each in tree_leaves(operand)
        if isinstance(each, Node)
        for storage in storages(each)
    }
    inputs = graph.find_nodes(op="placeholder")
    return {index for index, node in enumerate(inputs) if not written.isdisjoint(storages(node))}


def _address(tensor: Tensor) -> int:
    return tensor.untyped_storage()._cdata


def _copy_of(result: Tensor) -> Tensor:
    """With the same strides, which `clone` does not keep for a slice or an expanded tensor."""
    if result.is_contiguous():
        return result.clone()
    copy = torch.empty_strided(
        result.shape, result.stride(), dtype=result.dtype, device=result.device
    )
    once = tuple(slice(None if step else 1) for step in result.stride())
    copy[once].copy_(result[once])
    return copy


class _Recording:
    def __init__(
        self, run: _Run, inputs: Sequence[Tensor], fixed: Collection[int], copied: int, pool: Any
    ) -> None:
        npu = torch.get_device_module("npu")
        with torch.inference_mode(False):
            self._buffers = {
                index: torch.empty_like(tensor)
                for index, tensor in enumerate(inputs)
                if index not in fixed
            }
        self._graph, self._copied = npu.NPUGraph(), copied
        given = [self._buffers.get(index, tensor) for index, tensor in enumerate(inputs)]
        # A capture that fails as it ends would leave its own stream current.
        with (
            npu.stream(npu.current_stream()),
            npu.graph(self._graph, pool, _capture_stream(), capture_error_mode="thread_local"),
        ):
            self._outputs = list(run(given))
        lent = {_address(t) for t in self._outputs[copied:] if isinstance(t, Tensor)}
        self._lent = list(lent - {_address(inputs[index]) for index in fixed})
        self._own_uses = self._uses()

    def pool(self) -> Any:
        return self._graph.pool()

    def _uses(self) -> int:
        return sum(map(torch._C._storage_Use_Count, self._lent))

    def is_free(self) -> bool:
        return self._uses() <= self._own_uses

    def replay(self, inputs: list[Any]) -> list[Any]:
        for index, buffer in self._buffers.items():
            buffer.copy_(inputs[index])
        self._graph.replay()
        inputs.clear()
        return [
            (_copy_of(each) if index < self._copied else each.detach())
            if isinstance(each, Tensor)
            else each
            for index, each in enumerate(self._outputs)
        ]


_capture_streams: dict[int, Any] = {}


def _capture_stream() -> Any:
    npu = torch.get_device_module("npu")
    if (device := npu.current_device()) not in _capture_streams:
        _capture_streams[device] = npu.Stream()
    return _capture_streams[device]


class Captured:
    """A boxed graph that is replayed once it has been called twice with the same fixed inputs.

    Args:
        fixed: The positions of the inputs that are used where they lie.
        copied: How many of the first outputs go to the caller.
    """

    _boxed_call = True

    def __init__(
        self,
        run: _Run,
        subject: str,
        device: torch.device,
        fixed: Collection[int],
        copied: int,
        ledger: Ledger,
    ) -> None:
        self._run, self._subject, self._device, self._ledger = run, subject, device, ledger
        self._fixed, self._copied = sorted(fixed), copied
        self._npu = torch.get_device_module("npu")
        self._lock = threading.Lock()
        self._recordings: dict[Hashable, list[_Recording]] = {}
        self._pools: dict[int, Any] = {}
        self._lends = False
        self._has_failed = False

    def __call__(self, inputs: list[Any]) -> Sequence[Any]:
        if self._has_failed or self._npu.is_current_stream_capturing():
            return self._run(inputs)
        if any(tensor.is_cpu for tensor in inputs):
            # An attention's seed, from a forward pass that was not captured.
            return self._run(inputs)
        stream = self._npu.current_stream(self._device).npu_stream
        settings = stream, overrides_are_on(), torch.are_deterministic_algorithms_enabled()
        key = *settings, *[inputs[index].data_ptr() for index in self._fixed]
        with self._lock, self._npu.device(self._device):
            if (alike := self._recordings.get(key)) is None:
                return self._first_call(key, inputs)
            recording = next(filter(_Recording.is_free, alike), None)
            if recording is None and len(alike) < _MAX_ALIKE:
                recording = self._record(inputs, stream)
                alike += filter(None, [recording])
            return recording.replay(inputs) if recording else self._run(inputs)

    def _give_up(self, reason: str) -> None:
        self._has_failed = True
        self._ledger.declined(Rewrite.CAPTURE, self._subject, reason)
        self._ledger.log_table()

    def _first_call(self, key: Hashable, inputs: list[Any]) -> Sequence[Any]:
        """It does what is done only once, and shows what really shares memory."""
        if len(self._recordings) >= _MAX_KEYS:
            del self._recordings[next(iter(self._recordings))]
        self._recordings[key] = []
        outputs = self._run(list(inputs))
        returned = [t for t in outputs[: self._copied] if isinstance(t, Tensor)]
        self._lends = any(isinstance(each, Tensor) for each in outputs[self._copied :])
        addresses = set(map(_address, returned))
        if len(addresses) < len(returned) or not addresses.isdisjoint(map(_address, inputs)):
            self._give_up("a result shares memory with an input or with another result")
        return outputs

    def _record(self, inputs: Sequence[Tensor], stream: int) -> _Recording | None:
        # Recordings that keep nothing in their memory between replays can share it.
        pool = None if self._lends else self._pools.get(stream)
        try:
            recording = _Recording(self._run, inputs, self._fixed, self._copied, pool)
        except RuntimeError as error:
            # Nothing runs during a capture, so the call can still be made in the usual way.
            self._give_up(f"it cannot be captured: {str(error).strip().splitlines()[0]}")
            return None
        self._pools[stream] = recording.pool()
        self._ledger.rewrote(Rewrite.CAPTURE, self._subject, "is captured", None)
        self._ledger.log_table()
        return recording
