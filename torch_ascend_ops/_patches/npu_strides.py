"""Has Dynamo trace npu tensors with the strides that torch_npu gives them.

torch's meta kernels lay a result out like its operands, as the CPU does, while torch_npu's kernels
make it contiguous. Dynamo turns `stride()` and `is_contiguous()` into constants before a backend
sees the graph, so it has to be told while it traces. Other backends' traces are left alone.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._ops import OpOverload
from torch._subclasses import FakeTensor
from torch.fx import Node
from torch.utils._pytree import tree_leaves, tree_map_only

from . import catalog

# In the `meta` of each node traced here: whether a meta kernel would have given other strides.
RESTRIDED = "ascend_restrided"

# torch_npu's kernels for these lay their results out as the meta kernels do.
_LIKE_META = {
    *("aten::clone", "aten::_to_copy", "aten::empty_like", "aten::ones_like", "aten::zeros_like"),
    *("aten::empty_strided", "aten::_fft_c2c", "aten::_fft_c2r", "aten::_fft_r2c"),
}
# These have no kernel of torch_npu's, but stand for calls that do.
_COMPOSED = {
    *("aten::isinf", "aten::ldexp", "aten::nonzero_static", "aten::_unsafe_index"),
    *("aten::_native_batch_norm_legit", "aten::_native_batch_norm_legit_no_training"),
    *("aten::_batch_norm_with_update", "aten::_unsafe_masked_index_put_accumulate"),
}

_is_served: list[Callable[[Any], bool]] = []


@functools.cache
def _gives_contiguous(operator: OpOverload) -> bool:
    schema = operator._schema
    if operator.namespace not in ("aten", "npu") or schema.name in _LIKE_META:
        return False
    if any(result.alias_info for result in schema.returns):
        return False
    has_kernel = torch._C._dispatch_has_kernel_for_dispatch_key
    return schema.name in _COMPOSED or has_kernel(operator.name(), "PrivateUse1")


def _is_on_npu(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.device.type == "npu"


def _is_surely_contiguous(tensor: FakeTensor) -> bool:
    """Adds no guard on a dynamic size."""
    from torch.fx.experimental.symbolic_shapes import statically_known_true

    wanted = torch._prims_common.make_contiguous_strides_for(tensor.shape)
    return all(statically_known_true(a == b) for a, b in zip(tensor.stride(), wanted, strict=True))


class _Dispatch:
    """Stands in for a fake mode's `dispatch`, while one node is traced."""

    def __init__(self, dispatch: Callable[..., Any], node: Node) -> None:
        self._dispatch, self._node = dispatch, node
        # A meta kernel may be made of other operators, which torch_npu never calls.
        self._is_nested = False
        node.meta[RESTRIDED] = False

    def __call__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if self._is_nested or not isinstance(operator, OpOverload):
            return self._dispatch(operator, types, args, kwargs or {})
        self._is_nested = True
        try:
            results = self._dispatch(operator, types, args, kwargs or {})
            if not _gives_contiguous(operator):
                return results
            return tree_map_only(FakeTensor, self._made_contiguous, results)
        finally:
            self._is_nested = False

    def _made_contiguous(self, result: FakeTensor) -> Any:
        is_dense = result.layout is torch.strided and not result.is_nested
        if not (is_dense and _is_on_npu(result)) or _is_surely_contiguous(result):
            return result
        self._node.meta[RESTRIDED] = True
        return result.new_empty(result.shape)


def _backend_of(tracer: Any) -> Any:
    backend: Any = getattr(tracer, "compiler_fn", None)
    while hasattr(backend, "_torchdynamo_orig_backend"):
        backend = backend._torchdynamo_orig_backend
    # DistributedDataParallel puts a method of its own in front of the backend.
    return getattr(getattr(backend, "__self__", None), "backend_compile_fn", backend)


def _run_with_npu_strides(
    run_node: Callable[..., Any], tracer: Any, node: Node, args: Any, kwargs: Any, module: Any
) -> Any:
    backend = _backend_of(tracer)
    if not any(is_served(backend) for is_served in _is_served) or not any(
        map(_is_on_npu, tree_leaves((args, kwargs)))
    ):
        return run_node(tracer, node, args, kwargs, module)
    mode = tracer.fake_mode
    dispatch = mode.dispatch
    mode.dispatch = _Dispatch(dispatch, node)
    try:
        return run_node(tracer, node, args, kwargs, module)
    finally:
        mode.dispatch = dispatch


def use_for(is_served: Callable[[Any], bool]) -> None:
    """From here on, for the backends of which `is_served` holds."""
    if not _is_served:
        catalog.NPU_STRIDES.wrap(_run_with_npu_strides)
    _is_served.append(is_served)
