"""torch's functions that torch_npu replaces for every device, often with an older copy."""

from __future__ import annotations

import mmap
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch._subclasses.functional_tensor import FunctionalTensorMode
from torch.utils._pytree import tree_leaves

from _torch_ascend_ops_boot.chips import DEFAULT_SOC, family_of
from _torch_ascend_ops_boot.settings import PREFIX

from .. import catalog, traced_copies
from . import originals
from .originals import restore
from .reporting import report

_kernels = torch.library.Library("aten", "IMPL")


def has_npu_tensor(*args: Any, **kwargs: Any) -> bool:
    return any(
        isinstance(value, torch.Tensor) and value.device.type == "npu"
        for value in tree_leaves((args, kwargs))
    )


def npu_has_started(*args: Any, **kwargs: Any) -> bool:
    return sys.modules["torch_npu"].npu.is_initialized()


def _moves_on_npu(module: torch.nn.Module, *args: Any, **kwargs: Any) -> bool:
    device, _, _, memory_format = torch._C._nn._parse_to(*args, **kwargs)
    if device.type == "npu" if device is not None else has_npu_tensor([*module.parameters()]):
        return True
    if memory_format is torch.channels_last_3d:
        report("Module.to", "torch_npu's replacement ignores channels_last_3d.")
    return False


def _loads_for_npu(f: Any, map_location: Any = None, *args: Any, **kwargs: Any) -> bool:
    if isinstance(f, str | os.PathLike) and str(f).endswith(".safetensors"):
        report("torch.load", "torch_npu's replacement cannot read a .safetensors file.")
    elif kwargs.get("mmap") and torch.serialization.get_default_mmap_options() == mmap.MAP_SHARED:
        report("torch.load", "torch_npu's replacement ignores MAP_SHARED, so writes are lost.")
    elif npu_has_started():
        return True
    # torch_npu rebuilds the tensors of its old files by this.
    sys.modules["torch_npu.utils.serialization"]._update_cpu_remap_info(map_location)
    return False


def _imports_from_npu(ext_tensor: Any, **options: Any) -> bool:
    if options and not has_npu_tensor(ext_tensor):
        report("torch.from_dlpack", f"torch_npu's replacement takes no {' or '.join(options)}.")
        return False
    return has_npu_tensor(ext_tensor) if torch.is_tensor(ext_tensor) else npu_has_started()


def _sends_npu_tensor(tensor: torch.Tensor) -> bool:
    if tensor.device.type == "cpu" and tensor.layout not in (torch.strided, torch.jagged):
        report("torch.multiprocessing", "torch_npu's replacement cannot send a sparse tensor.")
    return tensor.device.type == "npu"


def _is_torch_npus_warning(
    message: Any, category: Any, filename: str, *args: Any, **_: Any
) -> bool:
    return "torch_npu" in filename


def _print_error_code(original: Callable[[], None]) -> None:
    if npu_has_started():
        original()


def _drop_new_warning_filters(filters: list[Any]) -> list[Any]:
    once = ("once", None, FutureWarning, None, 0)
    if once in filters and once not in originals.warning_filters:
        filters.remove(once)
        vars(warnings)["_filters_mutated"]()
    return filters


class _Unmoved:
    """Takes a module's place while DataParallel moves it to the npu."""

    def to(self, device: torch.device) -> None:
        pass


def _start_data_parallel(
    original: Callable[..., None], self: Any, module: torch.nn.Module, *args: Any, **kwargs: Any
) -> None:
    if has_npu_tensor([*module.parameters()]):
        original(self, module, *args, **kwargs)
        return
    original(self, _Unmoved(), *args, **kwargs)
    self.module = module


def _run_data_parallel(original: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    if has_npu_tensor([*self.module.parameters(), *self.module.buffers()]):
        return original(self, *args, **kwargs)
    if not has_npu_tensor(args, kwargs):
        report("DataParallel", "it runs only a module that is on the npu.")
        return self.module(*args, **kwargs)
    if len(self.device_ids) == 1:
        self.module.to(self.src_device_obj)
    return original(self, *args, **kwargs)


def _has_bfloat16(original: Callable[..., bool], *args: Any, **kwargs: Any) -> bool:
    if npu_has_started():
        return original(*args, **kwargs)
    return family_of(os.environ.get(f"{PREFIX}SOC") or DEFAULT_SOC) != "Ascend310P"


def _convolution_on_meta(*args: Any) -> torch.Tensor:
    return torch.convolution(*args[:9])


def _trace_true_divide_as_div() -> None:
    """Makes `catalog.TRUE_DIVIDE`."""
    aten = torch.ops.aten
    _kernels.impl("true_divide.Tensor", aten.div.Tensor, "AutogradCPU")
    _kernels.impl("true_divide_.Tensor", aten.div_.Tensor, "AutogradCPU")
    # Export traces below autograd.
    aten.true_divide.Tensor.py_impl(FunctionalTensorMode)(
        lambda mode, *args: mode.__torch_dispatch__(aten.div.Tensor, (), args)
    )


def install() -> None:
    restore(catalog.MODULE_TO, unless=_moves_on_npu)
    restore(catalog.LOAD, unless=_loads_for_npu)
    restore(catalog.FROM_DLPACK, unless=_imports_from_npu)
    restore(catalog.REDUCE_TENSOR, unless=_sends_npu_tensor)
    torch.multiprocessing.reductions.init_reductions()
    restore(catalog.OLDER_COPIES, unless=has_npu_tensor)
    # A TypedStorage's public attributes warn that it is deprecated.
    restore(catalog.STORAGE_COPY, unless=lambda x, _: x._untyped_storage.device.type == "npu")
    restore(catalog.ONCE_STARTED, unless=npu_has_started)
    catalog.SAVE_HOME.replace(lambda _: "torch")
    restore(catalog.OLDER_SAVE, unless=npu_has_started)
    restore(catalog.SHOW_WARNING, unless=_is_torch_npus_warning)
    catalog.WARNING_FILTERS.replace(_drop_new_warning_filters)
    catalog.ERROR_CODE_AT_EXIT.wrap(_print_error_code)
    catalog.DATA_PARALLEL.wrap(_start_data_parallel, only="__init__")
    catalog.DATA_PARALLEL.wrap(_run_data_parallel, only="forward")
    catalog.HAS_BFLOAT16.wrap(_has_bfloat16)
    if catalog.META_CONVOLUTION.is_needed:
        _kernels.impl("_convolution", _convolution_on_meta, "Meta", allow_override=True)
    _trace_true_divide_as_div()
    traced_copies.install()
