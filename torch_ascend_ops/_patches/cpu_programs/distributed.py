"""torch.distributed on Gloo."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable
from typing import Any

import torch
import torch.distributed as dist

from .. import catalog
from . import originals, reporting
from .originals import restore
from .replaced import has_npu_tensor, npu_has_started
from .reporting import report

_COLLECTIVES = (
    *("allreduce_", "allreduce_coalesced_", "broadcast_", "reduce_", "gather_", "scatter_"),
    *("allgather_", "_allgather_base_", "allgather_into_tensor_coalesced_"),
    *("reduce_scatter_", "_reduce_scatter_base_", "reduce_scatter_tensor_coalesced_"),
    *("alltoall_", "alltoall_base_", "send", "recv_", "recv_any_source_"),
)


def _add_gloo(original: Callable[..., None], config: Any, backend: str) -> None:
    original(config, backend)
    if backend == dist.Backend.UNDEFINED and "cpu" not in config.device_backend_map:
        config.device_backend_map = {"cpu": dist.Backend("gloo"), **config.device_backend_map}
        if reporting.listener:
            _watch_cpu_collectives()


def _wait_for_npu_too(
    barrier: Callable[..., Any],
    group: Any = None,
    async_op: bool = False,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Ranks may differ in whether their npu has started, so all of them still meet through Gloo."""
    work = barrier(group, async_op, *args, **kwargs)
    if not async_op and npu_has_started() and _has_no_named_backend(group or dist.group.WORLD):
        torch.get_device_module().synchronize()
    return work


def _has_no_named_backend(group: Any) -> bool:
    return dist.distributed_c10d._world.pg_map.get(group, [None])[0] == dist.Backend.UNDEFINED


def _sends_objects() -> bool:
    """With a card, these calls put their bytes on the npu."""
    names = (frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe(1)))
    return any(name.endswith(("gather_object", "_object_list")) for name in names)


@functools.cache
def _watch_cpu_collectives() -> torch.library.Library:
    """In the dispatcher, since DDP and the functional collectives call it from C++."""

    def watch(operator: Any, keys: Any, *args: Any, **kwargs: Any) -> Any:
        group = next(each for each in args if isinstance(each, torch.ScriptObject))
        if _has_no_named_backend(dist.ProcessGroup.unbox(group)) and not _sends_objects():
            report(
                "init_process_group",
                "a group with no named backend takes no CPU tensors. "
                'Pass "gloo" or "cpu:gloo,npu:hccl".',
            )
        return operator.redispatch(keys & torch._C._after_autograd_keyset, *args, **kwargs)

    library = torch.library.Library("c10d", "IMPL")
    for name in _COLLECTIVES:
        kernel = functools.partial(watch, getattr(torch.ops.c10d, name).default)
        library.impl(name, kernel, "AutogradCPU", with_keyset=True)
    return library


def _gathers_on_npu(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> bool:
    if tensor.device.type != "npu" and "group_dst" in kwargs and not _sends_objects():
        report("torch.distributed.gather", "torch_npu's replacement takes no group_dst.")
    return tensor.device.type == "npu"


def _gathers_objects_on_npu(
    obj: Any, object_gather_list: Any = None, dst: Any = None, group: Any = None, *_: Any, **__: Any
) -> bool:
    c10d = dist.distributed_c10d
    return not c10d._rank_not_in_group(group) and c10d._get_object_coll_device(group) == "npu"


def _default_mesh(original: Callable[..., Any], mesh_dim_names: Any = None) -> Any:
    if not dist.is_initialized() or "npu:" in dist.get_backend_config():
        return original(mesh_dim_names)
    report("fully_shard", "its default mesh is of npus, which Gloo cannot serve. Pass a mesh.")
    shape = (dist.get_world_size(),)
    return dist.init_device_mesh("cpu", shape, mesh_dim_names=mesh_dim_names)


def _serial_until_started(overlapping: Any) -> Any:
    def loader(resolve: Any, *args: Any, **kwargs: Any) -> Any:
        if npu_has_started():
            return overlapping(resolve, *args, **kwargs)
        return sys.modules[overlapping.__module__]._SerialCpuLoader(resolve)

    return loader


def _scale_by_device(target: str, for_npu: Any) -> Any:
    for_cpu = originals.kept[target]

    def new(cls: Any, device: str = "npu", *args: Any, **kwargs: Any) -> Any:
        if cls is for_npu and device == "cpu":
            return for_cpu(device, *args, **kwargs)
        return object.__new__(cls)

    for_npu.__new__ = staticmethod(new)
    return for_npu


def install() -> None:
    catalog.DEFAULT_BACKEND.wrap(_add_gloo)
    catalog.DEFAULT_BARRIER.wrap(_wait_for_npu_too)
    restore(catalog.GATHER, unless=_gathers_on_npu)
    restore(catalog.GATHER_OBJECT, unless=_gathers_objects_on_npu)
    restore(
        catalog.BATCHED_SENDS,
        unless=lambda p2p_op_list: has_npu_tensor([each.tensor for each in p2p_op_list]),
    )
    catalog.DEFAULT_MESH.wrap(_default_mesh)
    catalog.CHECKPOINT_LOADER.replace(_serial_until_started)
    catalog.SHARDED_SCALER.replace_each(_scale_by_device)
