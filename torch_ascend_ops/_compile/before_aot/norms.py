"""RMSNorm, and RMSNorm or LayerNorm with the residual sum before it."""

from __future__ import annotations

import torch
from torch import Tensor

from ..ledger import Rewrite
from . import chip
from .patterns import Pattern, call, commuted, maybe, named
from .site import DeclinedError, Fusion, Replacement, Site
from .values import FLOATS, holds, is_row, same, value_of

_ops = torch.ops.torch_ascend_ops


def _rms_pattern() -> Pattern:
    x, gamma, eps = named("x", "gamma", "eps")
    mean_square = call("shift", call("mean", call("square", x)), eps)

    def normalised(numerator: Pattern) -> Pattern:
        product = commuted("mul", numerator, call("rsqrt", mean_square))
        return product + call("div", numerator, call("sqrt", mean_square))

    weighted = commuted("mul", maybe("narrow", normalised(x)), gamma)
    weighted += normalised(commuted("mul", x, gamma))
    return maybe("narrow", weighted + normalised(x) + call("rms_norm", x, gamma, eps))


def _gamma(gamma: Tensor | None, x: Tensor, dtype: torch.dtype) -> Tensor:
    if gamma is None:
        return torch.ones(x.shape[-1], dtype=dtype, device=x.device)
    return gamma.flatten().to(torch.promote_types(gamma.dtype, dtype))


def rms_norm(x: Tensor, gamma: Tensor | None, eps: float, dtype: torch.dtype) -> Tensor:
    return _ops._rms_norm(x.to(dtype), _gamma(gamma, x, dtype), eps)[0]


def add_rms_norm(
    x: Tensor, residual: Tensor, gamma: Tensor | None, eps: float
) -> tuple[Tensor, Tensor]:
    y, _, total = _ops._add_rms_norm(x, residual, _gamma(gamma, x, x.dtype), eps)
    return y, total


def add_layer_norm(
    x: Tensor, residual: Tensor, gamma: Tensor, beta: Tensor, eps: float
) -> tuple[Tensor, Tensor]:
    y, _, _, total = _ops._add_layer_norm(x, residual, gamma, beta, eps)
    return y, total


def _is_norm(site: Site) -> bool:
    x, gamma = site.value("x"), site.value("gamma")
    return (
        x.dim() > 0
        and x.dtype in FLOATS
        and type(site["eps"]) in (int, float)
        and same(x.shape, site.result.shape)
        and (gamma is None or (gamma.dtype in FLOATS and is_row(gamma, x.shape[-1])))
    )


def _stand_ins(site: Site) -> tuple[Tensor, Tensor, Tensor]:
    """For x, gamma and a statistic of each row."""
    shape, gamma = site.result.shape, site.value("gamma")
    dtype = site.dtype if gamma is None else torch.promote_types(gamma.dtype, site.dtype)
    statistic = chip.like((*shape[:-1], 1), torch.float32)
    return chip.like(shape, site.dtype), chip.like(shape[-1:], dtype), statistic


def _ask_for_rms_norm(site: Site) -> None:
    if any(value_of(node).dtype is torch.float16 for node in site.calls("square")):
        raise DeclinedError("its squares are float16, and may overflow where the kernel's do not")
    x, gamma, rstd = _stand_ins(site)
    chip.require("aclnnRmsNorm", x, gamma, site["eps"], x, rstd)
    if site.result.requires_grad:
        chip.require("aclnnRmsNormGrad", x, x, rstd, gamma, x, gamma.float())


def _gamma_launches(site: Site) -> tuple[int, int]:
    """Forward, it is made or widened. Its gradient is always float32, and may be narrowed."""
    gamma = site.value("gamma")
    if gamma is None:
        return 1, 0
    is_narrowed = gamma.requires_grad and gamma.dtype is not torch.float32
    return int(not holds(gamma.dtype, site.dtype)), int(is_narrowed)


def _replace_rms(site: Site) -> Replacement | None:
    if not _is_norm(site):
        return None
    casts = site.casts("x")
    _ask_for_rms_norm(site)
    forward, backward = _gamma_launches(site)
    arguments = site["x"], site["gamma"], site["eps"], site.dtype
    return Replacement(rms_norm, arguments, (1 + casts + forward, 1 + casts + backward))


def _takes_in_the_sum(site: Site) -> bool:
    total = site["x"]
    if not _is_norm(site) or not site.look_through("x", "add", "x", "residual"):
        return False
    site.second_result = total
    return all(same(site.value(name).shape, site.result.shape) for name in ("x", "residual"))


def _require_one_dtype(site: Site, *names: str) -> None:
    total = site.second_result
    for node in filter(None, (total, *(site[name] for name in names))):
        if (dtype := node.meta["example_value"].dtype) != site.dtype:
            raise DeclinedError(f"{node} is {dtype}, and the result {site.dtype}")


def _require_statistics(site: Site) -> None:
    """See add_rms_norm.h and add_layer_norm_base.h, in hicann/ops-nn."""
    if site.result.requires_grad and chip.is_310p():
        raise DeclinedError("on Ascend310P, the kernel does not write what the gradient needs")


def _replace_add_rms(site: Site) -> Replacement | None:
    if not _takes_in_the_sum(site):
        return None
    _require_one_dtype(site, "x", "residual", "gamma")
    _require_statistics(site)
    _ask_for_rms_norm(site)
    x, gamma, rstd = _stand_ins(site)
    chip.require("aclnnAddRmsNorm", x, x, gamma, site["eps"], x, rstd, x)
    forward, backward = _gamma_launches(site)
    arguments = site["x"], site["residual"], site["gamma"], site["eps"]
    return Replacement(add_rms_norm, arguments, (1 + forward, 1 + backward))


def _replace_add_layer(site: Site) -> Replacement | None:
    if not _takes_in_the_sum(site):
        return None
    names = "x", "residual", "gamma", "beta"
    _require_one_dtype(site, *names)
    if site.dtype is torch.float16:
        raise DeclinedError("its sum is float16, and may overflow where the kernel's does not")
    _require_statistics(site)
    x, gamma, rstd = _stand_ins(site)
    chip.require("aclnnAddLayerNorm", x, x, gamma, gamma, None, site["eps"], True, x, rstd, rstd, x)
    if site.result.requires_grad:
        saved = x, list(gamma.shape), rstd, rstd, gamma, gamma
        chip.require("aclnnLayerNormBackward", x, *saved, [True] * 3, x, gamma, gamma)
    return Replacement(add_layer_norm, (*(site[name] for name in names), site["eps"]), (1, 3))


_LAYER_NORM = call("layer_norm", *named("x", "gamma", "beta", "eps"))

FUSIONS = (
    Fusion(Rewrite.ADD_RMS_NORM, _rms_pattern(), _replace_add_rms),
    Fusion(Rewrite.RMS_NORM, _rms_pattern(), _replace_rms),
    Fusion(Rewrite.ADD_LAYER_NORM, _LAYER_NORM, _replace_add_layer),
)
