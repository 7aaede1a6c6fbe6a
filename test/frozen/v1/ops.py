# Generated from "ops.yaml" by torch_ascend_ops. Do not edit.
# ruff: noqa: E501, E714, F401, I001, RUF100, SIM102
# mypy: no-warn-return-any
# fmt: off
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

import torch_ascend_ops._operator as _support
import frozen_rules as _frozen_rules_module
import torch_ascend_ops._load as _load

_support.require_contract(1)

__all__ = ["negate_all", "negate_all_out", "scale", "times_out"]


def scale(
    x: Tensor,
    bias: Tensor | None = None,
    *,
    by: float = 2.0,
) -> tuple[Tensor, Tensor]:
    """`x * by + bias`, and the sum of its last dimension."""
    return torch.ops.frozen_v1.scale.default(x, bias, by=by)


def negate_all(
    xs: Sequence[Tensor],
    like: Sequence[Tensor],
    how: str = 'neg',
) -> list[Tensor]:
    return torch.ops.frozen_v1.negate_all.default(xs, like, how)


def negate_all_out(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    torch.ops.frozen_v1.negate_all.out(xs, out=out)


def times_out(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    return torch.ops.frozen_v1.times.out(a, b, out=out)


# frozen_v1::scale
_scale_FrozenScale_prototype = _support.Prototype(
    "FrozenScale",
    [("Tensor", "x"), ("Tensor!", "y"), ("Tensor!", "total")],
    results=(1, 2),
    socs=("Ascend310P",),
    is_aclop=True,
)
_scale_FrozenScale = _scale_FrozenScale_prototype.launcher()
_scale_aclnnFrozenScale_prototype = _support.Prototype(
    "aclnnFrozenScale",
    [
        ("Tensor", "x"),
        ("Tensor", "bias"),
        ("double", "by"),
        ("Tensor!", "y"),
        ("Tensor!", "total"),
    ],
    results=(3, 4),
)
_scale_aclnnFrozenScale = _scale_aclnnFrozenScale_prototype.launcher()
_scale_x_dtypes = {torch.float16, torch.float32}


def _scale_check(x: Tensor, bias: Tensor | None = None, *, by: float = 2.0) -> None:
    if x.dim() < 1:
        _support.wrong_shape("frozen_v1::scale", "x", x, "[..., N]")
    batch_sizes = x.shape[:-1]
    size_N = x.shape[-1]
    if x.shape != (*batch_sizes, size_N):
        _support.wrong_shape("frozen_v1::scale", "x", x, "[..., N]", (*batch_sizes, size_N))
    if bias is not None and bias.shape != x.shape:
        _support.require_broadcasts_to("frozen_v1::scale", "bias", bias, x.shape)
    if not (x.dtype in _scale_x_dtypes and x.dim() <= 8 and (bias is None or bias.dtype is x.dtype)):
        _support.refuse(
            "frozen_v1::scale",
            "x: float16, float32; bias: as x; rank up to 8",
            x=x,
            bias=bias,
        )


def _scale_outputs(x: Tensor, bias: Tensor | None = None, *, by: float = 2.0) -> Any:
    y = x.new_empty(x.shape, dtype=x.dtype)
    total = x.new_empty(_support.reduced_shape(x, -1, False), dtype=x.dtype)
    return y, total


def _scale_fake(
    x: Tensor,
    bias: Tensor | None = None,
    *,
    by: float = 2.0,
) -> tuple[Tensor, Tensor]:
    _scale_check(x, bias, by=by)
    y, total = _scale_outputs(x, bias, by=by)
    return y, total


def _scale_real(
    x: Tensor,
    bias: Tensor | None = None,
    *,
    by: float = 2.0,
) -> tuple[Tensor, Tensor]:
    _scale_check(x, bias, by=by)
    if _support.soc_family() in ("Ascend310P",):
        y, total = _scale_outputs(x, bias, by=by)
        _scale_FrozenScale(x.contiguous(), y, total)
        return y, total
    y, total = _scale_outputs(x, bias, by=by)
    _scale_aclnnFrozenScale(x.contiguous(), _support.contiguous(bias), by, y, total)
    return y, total


def _scale_setup(ctx: Any, inputs: Any, keyword_only_inputs: Any, output: Any) -> None:
    _support.save(ctx, {"by": keyword_only_inputs["by"]})
    _support.mark_constant(ctx, output[1])


def _scale_gradients(ctx: Any, grad_y: Any, grad_total: Any) -> Any:
    saved = _support.saved(ctx)
    grad_x, grad_bias = _frozen_rules_module.scale_gradients(grad_y, saved["by"])
    return _support.needed(ctx, grad_x, grad_bias)


# frozen_v1::negate_all
_negate_all_aclnnFrozenNegate_prototype = _support.Prototype(
    "aclnnFrozenNegate",
    [("TensorList", "xs"), ("TensorList!", "out")],
    results=(1,),
)
_negate_all_aclnnFrozenNegate = _negate_all_aclnnFrozenNegate_prototype.launcher()
_negate_all_xs_dtypes = {torch.float16, torch.float32}


def _negate_all_check(
    xs: Sequence[Tensor],
    like: Sequence[Tensor],
    how: str = 'neg',
) -> None:
    if how not in ("neg",):
        _support.wrong_choice("frozen_v1::negate_all", "how", how, ("neg",))
    _support.require_elements("frozen_v1::negate_all", "xs", xs)
    _support.require_shapes_of("frozen_v1::negate_all", "like", like, xs)
    if not (
        _support.have_dtypes(xs, _negate_all_xs_dtypes)
        and _support.highest_rank(xs) <= 8
        and _support.have_dtypes(like, xs)
    ):
        _support.refuse(
            "frozen_v1::negate_all",
            "xs: float16, float32; like: as xs; rank up to 8",
            xs=xs,
            like=like,
        )


def _negate_all_outputs(
    xs: Sequence[Tensor],
    like: Sequence[Tensor],
    how: str = 'neg',
) -> Any:
    out = _support.empty_list(xs, xs)
    return out


def _negate_all_fake(
    xs: Sequence[Tensor],
    like: Sequence[Tensor],
    how: str = 'neg',
) -> list[Tensor]:
    _negate_all_check(xs, like, how)
    out = _negate_all_outputs(xs, like, how)
    return out


def _negate_all_real(
    xs: Sequence[Tensor],
    like: Sequence[Tensor],
    how: str = 'neg',
) -> list[Tensor]:
    _negate_all_check(xs, like, how)
    out = _negate_all_outputs(xs, like, how)
    _negate_all_aclnnFrozenNegate(xs, out)
    return out


# frozen_v1::negate_all.out
_negate_all_out_aclnnFrozenNegate_prototype = _support.Prototype(
    "aclnnFrozenNegate",
    [("TensorList", "xs"), ("TensorList!", "out")],
    results=(1,),
)
_negate_all_out_aclnnFrozenNegate = _negate_all_out_aclnnFrozenNegate_prototype.launcher()


def _negate_all_out_check(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v1::negate_all.out", "xs", xs)
    wanted = _support.empty_list(xs, xs)
    _support.fit_like("frozen_v1::negate_all.out", "out", out, wanted)


def _negate_all_out_fake(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _negate_all_out_check(xs, out=out)
    return


def _negate_all_out_real(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _negate_all_out_check(xs, out=out)
    _negate_all_out_aclnnFrozenNegate(xs, out)
    return


# frozen_v1::times.out
_times_out_aclnnMul_prototype = _support.Prototype(
    "aclnnMul",
    [("Tensor", "self"), ("Tensor", "other"), ("Tensor!", "out")],
    results=(2,),
    socs=("Ascend910B", "Ascend910_93", "Ascend950"),
)
_times_out_aclnnMul = _times_out_aclnnMul_prototype.launcher()


def _times_out_check(a: Tensor, b: Tensor, *, out: Tensor) -> None:
    _support.fit(
        "frozen_v1::times.out",
        "out",
        out,
        _support.broadcast_shape(a, b),
        a.dtype,
    )


def _times_out_fake(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    _times_out_check(a, b, out=out)
    return out


def _times_out_real(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    _times_out_check(a, b, out=out)
    if _support.soc_family() in ("Ascend910B", "Ascend910_93", "Ascend950"):
        _times_out_aclnnMul(a, b, out)
        return out
    _support.wrong_soc("frozen_v1::times.out", "Ascend910B", "Ascend910_93", "Ascend950")


OPERATORS = (
    _support.Operator(
        namespace="frozen_v1",
        schema="scale(Tensor x, Tensor? bias=None, *, float by=2.0) -> (Tensor y, Tensor total)",
        kernel=_scale_real,
        fake=_scale_fake,
        prototypes=(_scale_FrozenScale_prototype, _scale_aclnnFrozenScale_prototype),
        setup_context=_scale_setup,
        backward=_scale_gradients,
    ),
    _support.Operator(
        namespace="frozen_v1",
        schema="negate_all(Tensor[] xs, Tensor[] like, str how=\"neg\") -> Tensor[]",
        kernel=_negate_all_real,
        fake=_negate_all_fake,
        prototypes=(_negate_all_aclnnFrozenNegate_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v1",
        schema="negate_all.out(Tensor[] xs, *, Tensor(a!)[] out) -> ()",
        kernel=_negate_all_out_real,
        fake=_negate_all_out_fake,
        prototypes=(_negate_all_out_aclnnFrozenNegate_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v1",
        schema="times.out(Tensor a, Tensor b, *, Tensor(a!) out) -> Tensor(a!)",
        kernel=_times_out_real,
        fake=_times_out_fake,
        prototypes=(_times_out_aclnnMul_prototype,),
    ),
)
_load.register_module(globals(), "ops.yaml", OPERATORS)
