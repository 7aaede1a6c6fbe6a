"""Limits of the operators that quantise a tensor, alone or after a norm or an activation."""

from collections.abc import Collection

import torch
from torch import Tensor

from ...._common.dtypes import FLOAT4_E1M2, FLOAT4_E2M1, HIFLOAT8
from ...._common.tensors import dtype_name
from .. import Broken, Chip, Status, rule

_MX = ("aclnnDynamicMxQuant", "aclnnDynamicMxQuantV2", "aclnnDynamicMxQuantV3")
_GROUPED_MX = ("aclnnGroupedDynamicMxQuant", "aclnnGroupedDynamicMxQuantV2")
_OTHER_MX = (
    "aclnnDynamicMxQuantWithDualAxis",
    "aclnnDynamicMxQuantWithDualAxisV2",
    "aclnnDynamicBlockMxQuant",
    "aclnnRmsNormDynamicMxQuant",
    "aclnnAddRmsNormDynamicMxQuant",
    "aclnnSwigluMxQuant",
    "aclnnSwigluMxQuantWithDualAxis",
    "aclnnSwigluBackwardMxQuantWithDualAxis",
)
_BLOCKS = (
    "aclnnDynamicBlockQuant",
    "aclnnDynamicBlockQuantV2",
    "aclnnGroupedDynamicBlockQuant",
    "aclnnGroupedDynamicBlockQuantV2",
)
_DEQUANT_SWIGLU = ("aclnnDequantSwigluQuant", "aclnnDequantSwigluQuantV2")
_FLOAT8 = (torch.float8_e4m3fn, torch.float8_e5m2)


def _page(folder: str, operator: str) -> str:
    return f"hicann/ops-nn: quant/{folder}/docs/{operator}.md"


_MX_PAGE = _page("dynamic_mx_quant", "aclnnDynamicMxQuantV3")


def _among(name: str, value: object, taken: Collection[object], when: str = "") -> Broken | None:
    if value in taken:
        return None
    return Broken(f"{name} is {value!r}; {when}it must be {' or '.join(map(repr, taken))}")


@rule(
    *_MX,
    *_GROUPED_MX,
    *_OTHER_MX,
    *_BLOCKS,
    "aclnnGeluQuant",
    "aclnnQuantMax",
    "aclnnGroupedQuantMax",
    "aclnnDynamicDualLevelMxQuant",
    source=_MX_PAGE,
)
def rounding_suits_the_dtype(round_mode: str | None, out: Tensor) -> Broken | None:
    if round_mode is None or out.dtype == HIFLOAT8:
        return None
    taken = ["rint", "round", "floor"] if out.dtype in (FLOAT4_E2M1, FLOAT4_E1M2) else ["rint"]
    return _among("roundMode", round_mode, taken, f"for {dtype_name(out.dtype)} ")


@rule(*_MX, *_GROUPED_MX, *_OTHER_MX, source=_MX_PAGE)
def scale_algorithm_suits_the_dtype(
    out: Tensor, operator: str, algorithm: int = 0
) -> Broken | None:
    has_ceiling = out.dtype == FLOAT4_E2M1 or operator in _GROUPED_MX
    taken = [0, 1] if out.dtype in _FLOAT8 else [0, 2] if has_ceiling else [0]
    return _among("scaleAlg", algorithm, taken, f"for {dtype_name(out.dtype)} ")


@rule(*_MX, source=_MX_PAGE)
def mx_options_agree(
    x: Tensor, axis: int, block: int, algorithm: int, limit: float = 0, least_maximum: float = 0
) -> Broken | None:
    if block != 32 and (algorithm == 2 or x.dtype == torch.float32):
        return Broken(f"blocksize is {block}; with float32 or scaleAlg 2 it must be 32")
    if x.dtype == torch.float32 and 0 < x.shape[axis] < 32:
        return Broken(f"the axis has size {x.shape[axis]}; with float32 it must be at least 32")
    if algorithm == 2 and limit and not 6 <= limit <= 12:
        return Broken(f"dstTypeMax is {limit}; it must be 0, or from 6 to 12")
    if least_maximum < 0 or (least_maximum and algorithm != 1):
        return Broken(f"maxLowBound is {least_maximum}; it must be 0, or positive with scaleAlg 1")
    return None


@rule(*_BLOCKS, source=_page("dynamic_block_quant", "aclnnDynamicBlockQuant"))
def block_size_is_offered(block_rows: int, block_columns: int, chip: Chip) -> Broken | None:
    is_950 = chip is Chip.ASCEND950
    rows, columns = ([1, 64, 128, 256, 512], [64, 128, 192, 256]) if is_950 else ([1], [1, 128])
    return _among("rowBlockSize", block_rows, rows) or _among(
        "colBlockSize", block_columns, columns
    )


@rule(
    "aclnnDynamicQuantV3",
    "aclnnDynamicQuantV4",
    chips=[Chip.ASCEND910B, Chip.ASCEND310P],
    source=_page("dynamic_quant", "aclnnDynamicQuantV4"),
)
def scales_are_per_token(granularity: str) -> Broken | None:
    return _among("quantMode", granularity, ["pertoken"])


@rule(
    "aclnnDynamicQuantV2",
    "aclnnDynamicQuantV3",
    "aclnnDynamicQuantV4",
    source="hicann/ops-nn: quant/dynamic_quant/op_host/dynamic_quant_tiling.cpp",
)
def experts_fit(group_ends: Tensor | None) -> Broken | None:
    if group_ends is not None and len(group_ends) > 1024:
        return Broken(f"there are {len(group_ends)} groups; the limit is 1024")
    return None


@rule(
    "aclnnAscendQuantV3",
    chips=[Chip.ASCEND910B],
    source=_page("ascend_quant_v2", "aclnnAscendQuantV3"),
)
def axis_is_one_of_the_last_two(x: Tensor, axis: int) -> Broken | None:
    if axis % x.dim() < x.dim() - 2:
        return Broken(f"axis is {axis}; it must be one of the last two", "Pass div_mode=True")
    return None


@rule("aclnnFlatQuant", "aclnnFlatQuantV2", source=_page("flat_quant", "aclnnFlatQuantV2"))
def factors_fit(x: Tensor) -> Broken | None:
    if not all(0 < size <= most for size, most in zip(x.shape, (262144, 256, 256), strict=True)):
        return Broken(
            f"x has shape {list(x.shape)}; it must be from [1, 1, 1] to [262144, 256, 256]"
        )
    return None


@rule("aclnnDequantBias", source=_page("dequant_bias", "aclnnDequantBias"))
def dequantised_rows_fit(x: Tensor, weight_scale: Tensor, out: Tensor) -> Broken | None:
    if len(x) > 25000:
        return Broken(f"x has {len(x)} rows; the limit is 25000", "Split it")
    if (weight_scale.dtype == torch.bfloat16) != (out.dtype == torch.bfloat16):
        return Broken(f"a {weight_scale.dtype} weightScale does not go with a {out.dtype} output")
    return None


@rule(
    *_DEQUANT_SWIGLU,
    chips=[Chip.ASCEND910B],
    source="hicann/ops-nn: quant/dequant_swiglu_quant/op_host/dequant_swiglu_quant_tiling.cpp",
)
def grouped_rows_are_aligned(x: Tensor, group_sizes: Tensor | None) -> Broken | None:
    if group_sizes is not None and x.shape[-1] % 64:
        return Broken(
            f"rows have {x.shape[-1]} elements; with groupIndex they need a multiple of 64",
            status=Status.TILING_ERROR,
        )
    return None


@rule("aclnnRotateQuant", source="hicann/ops-nn: matmul/rotate_quant/docs/aclnnRotateQuant.md")
def rotation_fits(
    x: Tensor, rotation: Tensor, clip_ratio: Tensor | None, chip: Chip
) -> Broken | None:
    size, width = rotation.shape[-1], x.shape[-1]
    if chip is Chip.ASCEND950:
        return _among("the rotation's size", size, [32, 64, 128])
    if not (16 <= size <= 1024 and 128 <= width <= 16000):
        return Broken(f"K is {size} and N is {width}; they must be 16 to 1024, and 128 to 16000")
    return None if clip_ratio is None else Broken("this chip takes no alpha")
