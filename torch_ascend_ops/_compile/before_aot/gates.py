"""SwiGLU and GeGLU. Their kernels take the gate and the value as the halves of one tensor.

Separate tensors have to be joined first, which pays only by the launches that the gradient saves.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..._operator import soc_family
from ..ledger import Rewrite
from . import chip
from .patterns import call, commuted, named
from .shadow import is_call
from .site import Fusion, Replacement, Site
from .values import same

_ops = torch.ops.torch_ascend_ops


def _joined(parts: Sequence[Tensor], dtype: torch.dtype) -> Tensor:
    return torch.cat([part.to(dtype) for part in parts], -1) if parts[1:] else parts[0].to(dtype)


def swiglu(parts: Sequence[Tensor], dtype: torch.dtype) -> Tensor:
    return _ops._swiglu(_joined(parts, dtype))


def geglu(parts: Sequence[Tensor], dtype: torch.dtype, tanh: int, gate_first: bool) -> Tensor:
    return _ops._geglu(_joined(parts, dtype), tanh, gate_first)[0]


def _takes_halves(site: Site, *names: str) -> bool:
    first, second = (site.bound[name] for name in names)
    if not (is_call(first, "first_half") and is_call(second, "second_half")):
        return False
    if first.args != second.args:
        return False
    site.look_through(names[0], "first_half", "x")
    return site.look_through(names[1], "second_half", "x")


def _is_elementwise(site: Site) -> bool:
    shape = site.result.shape
    return bool(shape) and all(same(site.value(name).shape, shape) for name in ("gate", "value"))


def _operands(site: Site) -> tuple[list[Tensor], tuple[int, int]]:
    names = ["x"] if "x" in site.bound else ["gate", "value"]
    casts = site.casts(*names)
    return [site[name] for name in names], (len(names) + casts, 1 + casts)


def _stand_ins(site: Site) -> tuple[Tensor, Tensor]:
    *rows, width = site.result.shape
    return chip.like((*rows, 2 * width), site.dtype), chip.like((*rows, width), site.dtype)


def _replace_swiglu(site: Site) -> Replacement | None:
    if not _is_elementwise(site):
        return None
    _takes_halves(site, "gate", "value")
    parts, launches = _operands(site)
    x, y = _stand_ins(site)
    chip.require("aclnnSwiGlu", x, -1, y)
    if site.result.requires_grad:
        chip.require("aclnnSwiGluGrad", y, x, -1, x)
    return Replacement(swiglu, (parts, site.dtype), launches)


def _eager_uses_tanh(approximate: str) -> bool:
    """Below Ascend950, torch_npu ignores the argument unless it is told to be compatible."""
    npu = torch.get_device_module("npu")
    is_compatible = getattr(npu, "are_compatible_impl_enabled", bool)()
    return approximate == "tanh" or not (soc_family() == "Ascend950" or is_compatible)


def _replace_geglu(site: Site) -> Replacement | None:
    if not _is_elementwise(site):
        return None
    gate_first = _takes_halves(site, "gate", "value") or not _takes_halves(site, "value", "gate")
    parts, launches = _operands(site)
    options = int(_eager_uses_tanh(site["approximate"])), gate_first
    x, y = _stand_ins(site)
    chip.require("aclnnGeGluV3", x, -1, *options, y, y)
    if site.result.requires_grad:
        chip.require("aclnnGeGluV3Backward", y, x, y, -1, *options, x)
    return Replacement(geglu, (parts, site.dtype, *options), launches)


_GATE, _VALUE, _APPROXIMATE = named("gate", "value", "approximate")

FUSIONS = (
    Fusion(Rewrite.SWIGLU, commuted("mul", call("silu", _GATE), _VALUE), _replace_swiglu),
    Fusion(
        Rewrite.GEGLU, commuted("mul", call("gelu", _GATE, _APPROXIMATE), _VALUE), _replace_geglu
    ),
)
