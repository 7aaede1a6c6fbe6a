"""GELU and SwiGLU fused with quantisation."""

import enum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import gelu, silu

from ...._cann.dtypes import check_dst_type
from ...._common.dtypes import E8M0
from ...math.microscaling import (
    MX_BLOCK,
    ScaleAlgorithm,
    block_maxima,
    shared_exponents,
    spread,
    store_grouped_mx,
    store_mx,
    store_mx_both_ways,
)
from ...math.outputs import clear
from ...math.quantization import (
    decode,
    dequantized,
    divided,
    element_dtype,
    largest_magnitude,
    store_per_token,
    store_quantized,
    store_static,
    value_range,
)
from ...math.row_groups import RowGroups, maxima_by
from .. import Out, kernel, store

_INT8_CODE = 2
_FLOAT8_BLOCK = 128
_LEAST_BLOCK_MAXIMUM, _LEAST_GROUP_MAXIMUM = 1e-4, 1e-8


class _Gating(enum.IntEnum):
    """CANN's swigluMode."""

    PLAIN = 0
    # GPT-OSS's, with gates and values in turn, or in two halves.
    SHIFTED_IN_TURN = 1
    SHIFTED = 2
    # Step 3.5's.
    CLAMPED = 3


class _Swiglu(NamedTuple):
    gate_first: bool
    gating: int = _Gating.PLAIN
    limit: float = 0
    slope: float = 1
    shift: float = 0

    def halves(self, x: Tensor, dim: int = -1) -> tuple[Tensor, Tensor]:
        """The gates and the values, as float32."""
        if x.shape[dim] % 2:
            raise ValueError(f"dim {dim} has size {x.shape[dim]}, which is not even")
        if self.gating == _Gating.SHIFTED_IN_TURN:
            gate, value = x.float().unflatten(dim, (-1, 2)).unbind(dim % x.dim() + 1)
        else:
            gate, value = x.float().tensor_split(2, dim)[:: 1 if self.gate_first else -1]
        return gate, value

    def __call__(self, x: Tensor, dim: int = -1) -> Tensor:
        gate, value = self.halves(x, dim)
        if _Gating(self.gating) is _Gating.PLAIN:
            return silu(gate) * value
        value = value.clamp(-self.limit, self.limit)
        if self.gating == _Gating.CLAMPED:
            return silu(gate).clamp(max=self.limit) * value
        gate = gate.clamp(max=self.limit)
        return gate * (gate * self.slope).sigmoid() * (value + self.shift)


def _swiglu_gradients(grad: Tensor, gate: Tensor, value: Tensor) -> list[Tensor]:
    return [torch.ops.aten.silu_backward(grad * value, gate), grad * silu(gate)]


def _is_dynamic(quant_mode: str | None) -> bool:
    if quant_mode not in (None, "static", "dynamic"):
        raise ValueError(f"quantMode is {quant_mode!r}; it must be 'static' or 'dynamic'")
    return quant_mode == "dynamic"


def _for_rows(table: Tensor | None, groups: RowGroups) -> Tensor | None:
    """A parameter with a row or a number for each group, or one that all rows share."""
    if table is None:
        return None
    if len(groups.ends) > 1 and len(table) == len(groups.ends):
        return table.reshape(len(table), -1)[groups.group]
    return table.reshape(1, -1)


@kernel()
def aclnnGeluQuant(
    x: Tensor,
    scale: Tensor | None,
    offset: Tensor | None,
    approximate: str,
    quant_mode: str,
    round_mode: str,
    dst_type: int,
    out: Out,
    scale_out: Out | None,
) -> None:
    check_dst_type(dst_type, out)
    values = gelu(x.float(), approximate=approximate)
    if not _is_dynamic(quant_mode):
        if scale is None:
            raise ValueError("static quantisation needs inputScale")
        store_static(out, values, scale, offset, round_mode, divides=False)
        clear(scale_out)
    elif scale_out is None:
        raise ValueError("dynamic quantisation needs outScale")
    else:
        # CANN takes an offset here, but its formula has none.
        store(
            scale_out, store_per_token(out, values if scale is None else values * scale, round_mode)
        )


@kernel()
def aclnnSwiGluQuantV2(
    x: Tensor,
    smooth: Tensor | None,
    offset: Tensor | None,
    group_index: Tensor | None,
    gate_first: bool,
    quant_mode: str | None,
    group_list_type: int,
    dst_type: int,
    out: Out,
    scale_out: Out,
) -> None:
    """Unlike other operators, it returns what each row was multiplied by, not the inverse."""
    check_dst_type(dst_type, out)
    values = _Swiglu(gate_first)(x)
    rows = values.flatten(0, -2)
    groups = RowGroups.of(rows, group_index, are_counts=bool(group_list_type))
    if (factor := _for_rows(smooth, groups)) is not None:
        rows = rows * factor
    if _is_dynamic(quant_mode):
        scale = value_range(element_dtype(out, rows.shape[-1]))[1] / largest_magnitude(rows)
        rows = rows * scale
        store(scale_out, groups.live(scale).view(x.shape[:-1]))
    else:
        if (shift := _for_rows(offset, groups)) is not None:
            rows = rows + shift
        clear(scale_out)
    store_quantized(out, groups.live(rows).view(values.shape))


@kernel()
def aclnnDequantSwigluQuantV2(
    x: Tensor,
    weight_scale: Tensor | None,
    token_scale: Tensor | None,
    bias: Tensor | None,
    scale: Tensor | None,
    offset: Tensor | None,
    group_sizes: Tensor | None,
    gate_first: bool,
    quant_mode: str | None,
    dst_type: int,
    round_mode: str | None,
    dim: int,
    gating: int,
    limit: float,
    slope: float,
    shift: float,
    out: Out,
    scale_out: Out,
) -> None:
    """Static quantisation divides by `scale`, and dynamic quantisation smooths with it."""
    check_dst_type(dst_type, out)
    rows = x.flatten(0, -2)
    if group_sizes is not None and dim % x.dim() != x.dim() - 1:
        raise ValueError("groupIndex needs the last dimension as activateDim")
    # A matrix lists each group's expert and then its size.
    is_listed = group_sizes is not None and group_sizes.dim() == 2
    groups = RowGroups.of(
        rows,
        group_sizes[:, 1] if group_sizes is not None and is_listed else group_sizes,
        are_counts=True,
    )

    def for_rows(table: Tensor | None) -> Tensor | None:
        if group_sizes is not None and is_listed and table is not None and table.dim() == 2:
            table = table[group_sizes[:, 0].long()]
        return _for_rows(table, groups)

    if x.dtype == torch.int32:
        if weight_scale is None:
            raise ValueError("an int32 x needs weightScale")
        token_scale = None if token_scale is None else token_scale.reshape(len(rows), 1)
        rows = dequantized(rows, for_rows(weight_scale), token_scale, for_rows(bias))
    elif any(each is not None for each in (weight_scale, token_scale, bias)):
        raise ValueError("weightScale, activationScale and bias go only with an int32 x")
    values = _Swiglu(gate_first, gating, limit, slope, shift)(rows.view(x.shape), dim)
    rows, factor, added = values.flatten(0, -2), for_rows(scale), for_rows(offset)
    is_dynamic = _is_dynamic(quant_mode)
    if factor is not None:
        rows = rows * factor if is_dynamic else divided(rows, factor)
    if added is not None and not is_dynamic:
        rows = rows + added
    values = (rows if group_sizes is None else groups.live(rows)).view(values.shape)
    if is_dynamic:
        store(scale_out, store_per_token(out, values, round_mode))
    else:
        store_quantized(out, values, round_mode)
        clear(scale_out)


@kernel()
def aclnnDequantSwigluQuant(
    x: Tensor,
    weight_scale: Tensor | None,
    token_scale: Tensor | None,
    bias: Tensor | None,
    scale: Tensor | None,
    offset: Tensor | None,
    group_sizes: Tensor | None,
    gate_first: bool,
    quant_mode: str | None,
    out: Out,
    scale_out: Out,
) -> None:
    inputs = x, weight_scale, token_scale, bias, scale, offset, group_sizes
    plain = _INT8_CODE, None, -1, _Gating.PLAIN, 0, 1, 0
    aclnnDequantSwigluQuantV2(*inputs, gate_first, quant_mode, *plain, out, scale_out)


@kernel()
def aclnnSwigluMxQuant(
    x: Tensor,
    group_index: Tensor | None,
    dim: int,
    gate_first: bool,
    gating: int,
    limit: float,
    slope: float,
    shift: float,
    group_mode: int,
    axis: int,
    dst_type: int,
    round_mode: str | None,
    algorithm: int,
    dtype_limit: float,
    out: Out,
    scale_out: Out,
) -> None:
    check_dst_type(dst_type, out)
    values = _Swiglu(gate_first, gating, limit, slope, shift)(x, dim).to(x.dtype).float()
    if group_index is not None:
        rows = values.flatten(0, -2)
        groups = RowGroups.of(rows, group_index, are_counts=group_mode == 0)
        if axis % x.dim() != x.dim() - 1:
            store_grouped_mx(out, scale_out, rows, groups, round_mode, algorithm, dtype_limit)
            return
        values = groups.live(rows).view(values.shape)
    store_mx(out, scale_out, values, axis, round_mode, algorithm, limit=dtype_limit)


@kernel()
def aclnnSwigluMxQuantWithDualAxis(
    x: Tensor,
    group_ends: Tensor | None,
    gate_first: bool,
    round_mode: str | None,
    algorithm: int,
    dst_type: int,
    dtype_limit: float,
    out: Out,
    scale_out: Out,
    out2: Out,
    scale_out2: Out,
) -> None:
    check_dst_type(dst_type, out)
    values, outputs = _Swiglu(gate_first)(x).to(x.dtype), (out, scale_out, out2, scale_out2)
    store_mx_both_ways(outputs, values.float(), group_ends, round_mode, algorithm, dtype_limit)


@kernel()
def aclnnSwigluBackwardMxQuantWithDualAxis(
    x: Tensor,
    grad: Tensor,
    group_ends: Tensor | None,
    gate_first: bool,
    round_mode: str | None,
    algorithm: int,
    dst_type: int,
    dtype_limit: float,
    out: Out,
    scale_out: Out,
    out2: Out,
    scale_out2: Out,
) -> None:
    check_dst_type(dst_type, out)
    halves = _swiglu_gradients(grad, *_Swiglu(gate_first).halves(x))
    dx = torch.cat(halves if gate_first else halves[::-1], -1).to(x.dtype)
    outputs = out, scale_out, out2, scale_out2
    store_mx_both_ways(outputs, dx.float(), group_ends, round_mode, algorithm, dtype_limit)


class _GroupQuant(enum.IntEnum):
    """The quantMode of aclnnSwigluGroupQuant."""

    BLOCKS = 0
    MX = 1
    STATIC = 2
    BY_GROUP = 3


def _clamped_halves(x: Tensor, limit: float) -> tuple[Tensor, Tensor]:
    gate, value = _Swiglu(gate_first=True).halves(x.flatten(0, -2))
    return (gate.clamp(max=limit), value.clamp(-limit, limit)) if limit > 0 else (gate, value)


def _store_blocks(
    out: Tensor, scale_out: Tensor, x: Tensor, block: int, rounds_scale: bool
) -> None:
    if scale_out.dtype == E8M0:
        ceil = ScaleAlgorithm.CEIL_FLOAT8
        store_mx(out, scale_out, x, algorithm=ceil, block=block, least_maximum=_LEAST_BLOCK_MAXIMUM)
        return
    maxima = block_maxima(x.nan_to_num(0, 0, 0), -1, block).clamp(min=_LEAST_BLOCK_MAXIMUM)
    scale = maxima / value_range(out.dtype)[1]
    if rounds_scale:
        scale = decode(shared_exponents(maxima, out.dtype, ScaleAlgorithm.CEIL_FLOAT8))
    store_quantized(out, x / spread(scale, -1, block, x.shape[-1]))
    store(scale_out, scale)


@kernel()
def aclnnSwigluGroupQuant(
    x: Tensor,
    weight: Tensor | None,
    group_sizes: Tensor | None,
    scale: Tensor | None,
    dst_type: int,
    quant_mode: int,
    block: int,
    rounds_scale: bool,
    limit: float,
    dtype_limit: float,
    wants_unquantised: bool,
    out: Out,
    scale_out: Out,
    unquantised_out: Out,
) -> None:
    gate, value = _clamped_halves(x, limit)
    rows, shape = silu(gate) * value, (*x.shape[:-1], gate.shape[-1])
    if wants_unquantised:
        store(unquantised_out, rows.view(shape))
    else:
        clear(unquantised_out)
    groups = RowGroups.of(rows, group_sizes, are_counts=True)
    rows = groups.live(rows if weight is None else rows * weight.reshape(len(rows), 1))
    mode = _GroupQuant(quant_mode)
    if mode is _GroupQuant.BY_GROUP:
        maxima = maxima_by(groups.group, largest_magnitude(rows)[:, 0], len(groups.ends))
        scale = maxima.clamp(min=_LEAST_GROUP_MAXIMUM) / dtype_limit
        store_quantized(out, (rows / groups.rows_of(scale)).view(shape))
        store(scale_out, scale)
    elif mode is not _GroupQuant.STATIC:
        check_dst_type(dst_type, out)
        block = block or (MX_BLOCK if mode is _GroupQuant.MX else _FLOAT8_BLOCK)
        _store_blocks(out, scale_out, rows.view(shape), block, rounds_scale)
    elif scale is None:
        raise ValueError("static quantisation needs a scale")
    else:
        store_quantized(out, (rows * groups.rows_of(scale)).view(shape))
        clear(scale_out)


@kernel()
def aclnnSwigluGroupQuantGrad(
    grad: Tensor,
    x: Tensor,
    weight: Tensor | None,
    unquantised: Tensor | None,
    group_sizes: Tensor | None,
    limit: float,
    dx_out: Out,
    d_weight_out: Out | None,
) -> None:
    gate, value = _clamped_halves(x, limit)
    groups = RowGroups.of(gate, group_sizes, are_counts=True)
    grad = grad.float().reshape(gate.shape)
    if weight is None:
        clear(d_weight_out)
    elif unquantised is None or d_weight_out is None:
        raise ValueError("weight needs yOrigin and gradWeightOut")
    else:
        d_weight = (grad * unquantised.reshape(grad.shape)).sum(-1)
        store(d_weight_out, groups.live(d_weight).view(weight.shape))
        grad = grad * weight.reshape(len(grad), 1)
    d_gate, d_value = _swiglu_gradients(grad, gate, value)
    if limit > 0:
        d_gate, d_value = d_gate * (gate < limit), d_value * (value.abs() < limit)
    store(dx_out, groups.live(torch.cat([d_gate, d_value], -1)).view(x.shape))
