"""What a declared operator does under torch.vmap: one call for each sample.

An entry does not say which of its kernel's dimensions are independent, so no call can take them all.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._C import _functorch
from torch._functorch.pyfunctorch import retrieve_current_functorch_interpreter
from torch._library.utils import lookup_op, zip_schema
from torch._ops import OpOverload
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from .._common.tensors import tensors_in
from .._common.torch_internals import hidden_from_dynamo

# With this key excluded, a call goes on to the next transform, and at last to autograd.
_BATCHED = torch._C.DispatchKeySet(torch._C.DispatchKey.FuncTorchBatched)


def _written(overload: OpOverload, args: Any, kwargs: Any) -> list[Any]:
    pairs = zip_schema(overload._schema, args, kwargs)
    return [
        value for argument, value in pairs if argument.alias_info and argument.alias_info.is_write
    ]


def _call_batched(overload: OpOverload, args: Any, kwargs: Any) -> Any:
    interpreter = retrieve_current_functorch_interpreter()
    level, count = interpreter.level(), interpreter.batch_size()  # type: ignore[attr-defined]
    tensors = tensors_in((*args, *kwargs.values()))
    parts = {id(tensor): _functorch._unwrap_batched(tensor, level) for tensor in tensors}
    if all(dim is None for _, dim in parts.values()):
        with torch._C._ExcludeDispatchKeyGuard(_BATCHED):
            return overload(*args, **kwargs)
    written = _written(overload, args, kwargs)
    if any(parts[id(tensor)][1] is None for tensor in tensors_in(written)):
        raise RuntimeError(
            f"vmap: {overload.name()} would write every sample's result to one tensor, "
            "since that argument is not batched"
        )

    def sample(tensor: Tensor, index: int) -> Tensor:
        whole, dim = parts[id(tensor)]
        if count:
            return whole if dim is None else whole.select(dim, index)
        # An empty batch has no sample to call with, so the fake kernel gives the shapes.
        return torch.empty(tensor.shape, dtype=tensor.dtype, device="meta")

    def call(index: int) -> Any:
        own_args, own_kwargs = tree_map_only(Tensor, lambda t: sample(t, index), (args, kwargs))
        returned = overload(*own_args, **own_kwargs)
        # What it wrote is returned as the caller's own tensor.
        originals = zip(
            tensors_in(_written(overload, own_args, own_kwargs)), tensors_in(written), strict=True
        )
        by_id = {id(own): original for own, original in originals}
        return tree_map_only(Tensor, lambda t: by_id.get(id(t), t), returned)

    def joined(*samples: Tensor | None) -> Tensor | None:
        first = samples[0]
        if first is None or any(first is tensor for tensor in tensors_in(written)):
            return first
        if not count:
            return parts[id(tensors[0])][0].new_empty((0, *first.shape), dtype=first.dtype)
        return torch.stack(tree_leaves(samples))

    with torch._C._ExcludeDispatchKeyGuard(_BATCHED):
        results = tree_map(joined, *map(call, range(count or 1)))
    kept = {id(tensor) for tensor in tensors_in(written)}
    return tree_map_only(
        Tensor, lambda t: t if id(t) in kept else _functorch._add_batch_dim(t, 0, level), results
    )


def batching_kernel(name: str) -> Callable[..., Any]:
    """torch's own fallback warns, and takes no lists, `out` tensors or empty batches."""
    return hidden_from_dynamo(lambda *args, **kwargs: _call_batched(lookup_op(name), args, kwargs))
