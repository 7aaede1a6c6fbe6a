# Generated from "ops.yaml" by torch_ascend_ops. Do not edit.
# ruff: noqa: E501, E713, E714, F401, I001, RUF100, SIM102
# mypy: no-warn-return-any
# fmt: off
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

import torch_ascend_ops._operator as _support
import torch as _torch_module
import torch_ascend_ops._load as _load

_support.require_contract(2)

__all__ = [
    "areas",
    "halve",
    "negate",
    "negate_",
    "negate_all",
    "negate_all_",
    "negate_all_out",
    "pair_up",
    "times",
    "times_",
    "times_out",
    "turn",
]


def times(x: Tensor, y: Tensor) -> Tensor:
    return torch.ops.frozen_v2.times.default(x, y)


def times_(x: Tensor, y: Tensor) -> Tensor:
    return torch.ops.frozen_v2.times_.default(x, y)


def times_out(x: Tensor, y: Tensor, *, out: Tensor) -> Tensor:
    return torch.ops.frozen_v2.times.out(x, y, out=out)


def turn(self: Tensor, shifts: Sequence[int], dims: Sequence[int]) -> Tensor:
    return torch.ops.frozen_v2.turn.default(self, shifts, dims)


def halve(x: Tensor, dim: int = -1) -> Tensor:
    return torch.ops.frozen_v2.halve.default(x, dim)


def areas(boxes: Sequence[Tensor]) -> list[Tensor]:
    return torch.ops.frozen_v2.areas.default(boxes)


def negate_all(xs: Sequence[Tensor]) -> list[Tensor]:
    return torch.ops.frozen_v2.negate_all.default(xs)


def negate_all_(xs: Sequence[Tensor]) -> None:
    torch.ops.frozen_v2.negate_all_.default(xs)


def negate_all_out(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    torch.ops.frozen_v2.negate_all.out(xs, out=out)


def pair_up(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> list[Tensor]:
    return torch.ops.frozen_v2.pair_up.default(rows, columns)


def negate(x: Tensor) -> Tensor:
    return torch.ops.frozen_v2.negate.default(x)


def negate_(x: Tensor) -> Tensor:
    return torch.ops.frozen_v2.negate_.default(x)


# frozen_v2::times
_times_aclnnMul_prototype = _support.Prototype(
    "aclnnMul",
    [("Tensor", "self"), ("Tensor", "other"), ("Tensor!", "out")],
    results=(2,),
)
_times_aclnnMul = _times_aclnnMul_prototype.launcher()
_times_aclnnMul_limits = _support.KnownLimits("aclnnMul", {"x": 0, "y": 1})


def _times_check(x: Tensor, y: Tensor) -> None:
    _times_aclnnMul_limits.require("frozen_v2::times", x, y)


def _times_outputs(x: Tensor, y: Tensor) -> Any:
    out = x.new_empty(
        _support.broadcast_shape(x, y),
        dtype=_support.functions.promote(x, y),
    )
    return out


def _times_fake(x: Tensor, y: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times_check(x, y)
    out = _times_outputs(x, y)
    return out


def _times_real(x: Tensor, y: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times_check(x, y)
    out = _times_outputs(x, y)
    _times_aclnnMul(x, y, out)
    return out


def _times_setup(ctx: Any, inputs: Any, output: Any) -> None:
    _support.save(ctx, {"y": inputs[1], "x": inputs[0]})


def _times_gradients(ctx: Any, grad_out: Any) -> Any:
    saved = _support.saved(ctx)
    grad_x = None
    if _support.is_needed(ctx, 0):
        grad_x = (grad_out * saved["y"])
    grad_y = None
    if _support.is_needed(ctx, 1):
        grad_y = torch.ops.frozen_v2.times(grad_out, saved["x"])
    return _support.needed(ctx, grad_x, grad_y)


# frozen_v2::times_
_times__aclnnMul_prototype = _support.Prototype(
    "aclnnMul",
    [("Tensor", "self"), ("Tensor", "other"), ("Tensor!", "out")],
    results=(2,),
)
_times__aclnnMul = _times__aclnnMul_prototype.launcher()
_times__aclnnMul_limits = _support.KnownLimits("aclnnMul", {"x": 0, "y": 1})


def _times__check(x: Tensor, y: Tensor) -> None:
    _times__aclnnMul_limits.require("frozen_v2::times_", x, y)
    _support.fit(
        "frozen_v2::times_",
        "x",
        x,
        _support.broadcast_shape(x, y),
        _support.functions.promote(x, y),
        resize=False,
    )


def _times__fake(x: Tensor, y: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times__check(x, y)
    return x


def _times__real(x: Tensor, y: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times__check(x, y)
    _times__aclnnMul(x, _support.apart(y, x), x)
    return x


# frozen_v2::times.out
_times_out_aclnnMul_prototype = _support.Prototype(
    "aclnnMul",
    [("Tensor", "self"), ("Tensor", "other"), ("Tensor!", "out")],
    results=(2,),
)
_times_out_aclnnMul = _times_out_aclnnMul_prototype.launcher()
_times_out_aclnnMul_limits = _support.KnownLimits("aclnnMul", {"x": 0, "y": 1})


def _times_out_check(x: Tensor, y: Tensor, *, out: Tensor) -> None:
    _times_out_aclnnMul_limits.require("frozen_v2::times.out", x, y)
    _support.fit(
        "frozen_v2::times.out",
        "out",
        out,
        _support.broadcast_shape(x, y),
        _support.functions.promote(x, y),
        resize=True,
    )


def _times_out_fake(x: Tensor, y: Tensor, *, out: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times_out_check(x, y, out=out)
    return out


def _times_out_real(x: Tensor, y: Tensor, *, out: Tensor) -> Tensor:
    y = _support.beside(y, x, y)
    _times_out_check(x, y, out=out)
    _times_out_aclnnMul(_support.apart(x, out), _support.apart(y, out), out)
    return out


# frozen_v2::turn
_turn_aclnnRoll_prototype = _support.Prototype(
    "aclnnRoll",
    [("Tensor", "x"), ("IntArray", "shifts"), ("IntArray", "dims"), ("Tensor!", "out")],
    results=(3,),
)
_turn_aclnnRoll = _turn_aclnnRoll_prototype.launcher()
_turn_aclnnRoll_limits = _support.KnownLimits("aclnnRoll", {"self": 0})


def _turn_check(self: Tensor, shifts: Sequence[int], dims: Sequence[int]) -> None:
    _turn_aclnnRoll_limits.require("frozen_v2::turn", self)


def _turn_outputs(self: Tensor, shifts: Sequence[int], dims: Sequence[int]) -> Any:
    out = self.new_empty(
        (*_support.meta_results('aten::roll', self, shifts, dims)[0].shape,),
        dtype=self.dtype,
    )
    return out


def _turn_fake(self: Tensor, shifts: Sequence[int], dims: Sequence[int]) -> Tensor:
    _turn_check(self, shifts, dims)
    out = _turn_outputs(self, shifts, dims)
    return out


def _turn_real(self: Tensor, shifts: Sequence[int], dims: Sequence[int]) -> Tensor:
    _turn_check(self, shifts, dims)
    out = _turn_outputs(self, shifts, dims)
    _turn_aclnnRoll(self, shifts, dims, out)
    return out


# frozen_v2::halve
_halve_aclnnSwiGlu_prototype = _support.Prototype(
    "aclnnSwiGlu",
    [("Tensor", "x"), ("int64", "dim"), ("Tensor!", "out")],
    results=(2,),
)
_halve_aclnnSwiGlu = _halve_aclnnSwiGlu_prototype.launcher()
_halve_aclnnSwiGlu_limits = _support.KnownLimits("aclnnSwiGlu", {"x": 0})


def _halve_check(x: Tensor, dim: int = -1) -> None:
    _halve_aclnnSwiGlu_limits.require("frozen_v2::halve", x)


def _halve_outputs(x: Tensor, dim: int = -1) -> Any:
    out = x.new_empty(
        (*_support.functions.with_size(x.shape, dim, (x.shape[dim] // 2)),),
        dtype=x.dtype,
    )
    return out


def _halve_fake(x: Tensor, dim: int = -1) -> Tensor:
    _halve_check(x, dim)
    out = _halve_outputs(x, dim)
    return out


def _halve_real(x: Tensor, dim: int = -1) -> Tensor:
    _halve_check(x, dim)
    out = _halve_outputs(x, dim)
    _halve_aclnnSwiGlu(x, dim, out)
    return out


# frozen_v2::areas
_areas_aclnnFrozenAreas_prototype = _support.Prototype(
    "aclnnFrozenAreas",
    [("TensorList", "boxes"), ("TensorList!", "out")],
    results=(1,),
)
_areas_aclnnFrozenAreas = _areas_aclnnFrozenAreas_prototype.launcher()


def _areas_check(boxes: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v2::areas", "boxes", boxes)
    _support.require_ranks("frozen_v2::areas", "boxes", boxes, "[N, 4]", 2, or_more=False)
    _support.require_shapes(
        "frozen_v2::areas",
        "boxes",
        boxes,
        "[N, 4]",
        [(boxes_member.shape[-2], 4) for boxes_member in boxes],
    )
    if not (_support.have_dtypes(boxes, torch.float32)):
        _support.refuse("frozen_v2::areas", "boxes: float32", boxes=boxes)


def _areas_outputs(boxes: Sequence[Tensor]) -> Any:
    out = _support.empty_members(
        boxes[0],
        [(boxes_member.shape[-2],) for boxes_member in boxes],
        boxes,
    )
    return out


def _areas_fake(boxes: Sequence[Tensor]) -> list[Tensor]:
    _areas_check(boxes)
    out = _areas_outputs(boxes)
    return out


def _areas_real(boxes: Sequence[Tensor]) -> list[Tensor]:
    _areas_check(boxes)
    out = _areas_outputs(boxes)
    _areas_aclnnFrozenAreas(boxes, out)
    return out


# frozen_v2::negate_all
_negate_all_aclnnForeachNeg_prototype = _support.Prototype(
    "aclnnForeachNeg",
    [("TensorList", "x"), ("TensorList!", "out")],
    results=(1,),
)
_negate_all_aclnnForeachNeg = _negate_all_aclnnForeachNeg_prototype.launcher()
_negate_all_aclnnForeachNeg_limits = _support.KnownLimits("aclnnForeachNeg", {"xs": 0})


def _negate_all_check(xs: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v2::negate_all", "xs", xs)
    _negate_all_aclnnForeachNeg_limits.require("frozen_v2::negate_all", xs)


def _negate_all_outputs(xs: Sequence[Tensor]) -> Any:
    out = _support.empty_list(xs, xs)
    return out


def _negate_all_fake(xs: Sequence[Tensor]) -> list[Tensor]:
    _negate_all_check(xs)
    out = _negate_all_outputs(xs)
    return out


def _negate_all_real(xs: Sequence[Tensor]) -> list[Tensor]:
    _negate_all_check(xs)
    out = _negate_all_outputs(xs)
    _negate_all_aclnnForeachNeg(xs, out)
    return out


# frozen_v2::negate_all_
_negate_all__aclnnForeachNeg_prototype = _support.Prototype(
    "aclnnForeachNeg",
    [("TensorList", "x"), ("TensorList!", "out")],
    results=(1,),
)
_negate_all__aclnnForeachNeg = _negate_all__aclnnForeachNeg_prototype.launcher()
_negate_all__aclnnForeachNeg_limits = _support.KnownLimits("aclnnForeachNeg", {"xs": 0})


def _negate_all__check(xs: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v2::negate_all_", "xs", xs)
    _negate_all__aclnnForeachNeg_limits.require("frozen_v2::negate_all_", xs)
    wanted = _support.empty_list(xs, xs)
    _support.fit_like("frozen_v2::negate_all_", "xs", xs, wanted, resize=False)


def _negate_all__fake(xs: Sequence[Tensor]) -> None:
    _negate_all__check(xs)
    return


def _negate_all__real(xs: Sequence[Tensor]) -> None:
    _negate_all__check(xs)
    _negate_all__aclnnForeachNeg(xs, xs)
    return


# frozen_v2::negate_all.out
_negate_all_out_aclnnForeachNeg_prototype = _support.Prototype(
    "aclnnForeachNeg",
    [("TensorList", "x"), ("TensorList!", "out")],
    results=(1,),
)
_negate_all_out_aclnnForeachNeg = _negate_all_out_aclnnForeachNeg_prototype.launcher()
_negate_all_out_aclnnForeachNeg_limits = _support.KnownLimits(
    "aclnnForeachNeg",
    {"xs": 0},
)


def _negate_all_out_check(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v2::negate_all.out", "xs", xs)
    _negate_all_out_aclnnForeachNeg_limits.require("frozen_v2::negate_all.out", xs)
    wanted = _support.empty_list(xs, xs)
    _support.fit_like("frozen_v2::negate_all.out", "out", out, wanted)


def _negate_all_out_fake(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _negate_all_out_check(xs, out=out)
    return


def _negate_all_out_real(xs: Sequence[Tensor], *, out: Sequence[Tensor]) -> None:
    _negate_all_out_check(xs, out=out)
    _negate_all_out_aclnnForeachNeg(_support.apart(xs, out), out)
    return


# frozen_v2::pair_up
_pair_up_aclnnFrozenPairs_prototype = _support.Prototype(
    "aclnnFrozenPairs",
    [("TensorList", "rows"), ("TensorList", "columns"), ("TensorList!", "out")],
    results=(2,),
)
_pair_up_aclnnFrozenPairs = _pair_up_aclnnFrozenPairs_prototype.launcher()


def _pair_up_check(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> None:
    _support.require_elements("frozen_v2::pair_up", "rows", rows)
    _support.require_ranks("frozen_v2::pair_up", "rows", rows, "[M]", 1, or_more=False)
    _support.require_ranks(
        "frozen_v2::pair_up",
        "columns",
        columns,
        "[N]",
        1,
        or_more=False,
    )
    _support.require_shapes(
        "frozen_v2::pair_up",
        "rows",
        rows,
        "[M]",
        [(rows_member.shape[-1],) for rows_member in rows],
    )
    _support.require_shapes(
        "frozen_v2::pair_up",
        "columns",
        columns,
        "[N]",
        [(columns_member.shape[-1],) for columns_member in columns],
    )


def _pair_up_outputs(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> Any:
    out = _support.empty_members(
        rows[0],
        [(rows_member.shape[-1], columns_member.shape[-1]) for rows_member, columns_member in _support.members("frozen_v2::pair_up", rows=rows, columns=columns)],
        rows,
    )
    return out


def _pair_up_fake(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> list[Tensor]:
    _pair_up_check(rows, columns)
    out = _pair_up_outputs(rows, columns)
    return out


def _pair_up_real(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> list[Tensor]:
    _pair_up_check(rows, columns)
    out = _pair_up_outputs(rows, columns)
    _pair_up_aclnnFrozenPairs(rows, columns, out)
    return out


# frozen_v2::negate


def _negate_outputs(x: Tensor) -> Any:
    out = x.new_empty(x.shape, dtype=x.dtype)
    return out


def _negate_fake(x: Tensor) -> Tensor:
    out = _negate_outputs(x)
    return out


def _negate_real(x: Tensor) -> Tensor:
    return _torch_module.neg(x)


# frozen_v2::negate_


def _negate__check(x: Tensor) -> None:
    _support.fit("frozen_v2::negate_", "x", x, x.shape, x.dtype, resize=False)


def _negate__fake(x: Tensor) -> Tensor:
    _negate__check(x)
    return x


def _negate__real(x: Tensor) -> Tensor:
    _negate__check(x)
    composed = _torch_module.neg(x)
    _support.store(composed, x)
    return x


OPERATORS = (
    _support.Operator(
        namespace="frozen_v2",
        schema="times(Tensor x, Tensor y) -> Tensor",
        kernel=_times_real,
        fake=_times_fake,
        prototypes=(_times_aclnnMul_prototype,),
        setup_context=_times_setup,
        backward=_times_gradients,
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="times_(Tensor(a!) x, Tensor y) -> Tensor(a!)",
        kernel=_times__real,
        fake=_times__fake,
        prototypes=(_times__aclnnMul_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="times.out(Tensor x, Tensor y, *, Tensor(a!) out) -> Tensor(a!)",
        kernel=_times_out_real,
        fake=_times_out_fake,
        prototypes=(_times_out_aclnnMul_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="turn(Tensor self, int[] shifts, int[] dims) -> Tensor",
        kernel=_turn_real,
        fake=_turn_fake,
        prototypes=(_turn_aclnnRoll_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="halve(Tensor x, int dim=-1) -> Tensor",
        kernel=_halve_real,
        fake=_halve_fake,
        prototypes=(_halve_aclnnSwiGlu_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="areas(Tensor[] boxes) -> Tensor[] out",
        kernel=_areas_real,
        fake=_areas_fake,
        prototypes=(_areas_aclnnFrozenAreas_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="negate_all(Tensor[] xs) -> Tensor[] out",
        kernel=_negate_all_real,
        fake=_negate_all_fake,
        prototypes=(_negate_all_aclnnForeachNeg_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="negate_all_(Tensor(a!)[] xs) -> ()",
        kernel=_negate_all__real,
        fake=_negate_all__fake,
        prototypes=(_negate_all__aclnnForeachNeg_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="negate_all.out(Tensor[] xs, *, Tensor(a!)[] out) -> ()",
        kernel=_negate_all_out_real,
        fake=_negate_all_out_fake,
        prototypes=(_negate_all_out_aclnnForeachNeg_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="pair_up(Tensor[] rows, Tensor[] columns) -> Tensor[] out",
        kernel=_pair_up_real,
        fake=_pair_up_fake,
        prototypes=(_pair_up_aclnnFrozenPairs_prototype,),
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="negate(Tensor x) -> Tensor",
        kernel=_negate_real,
        fake=_negate_fake,
    ),
    _support.Operator(
        namespace="frozen_v2",
        schema="negate_(Tensor(a!) x) -> Tensor(a!)",
        kernel=_negate__real,
        fake=_negate__fake,
    ),
)
_load.register_module(globals(), "ops.yaml", OPERATORS)
