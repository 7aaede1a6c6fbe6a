"""Limits of the products of quantised matrices."""

import torch
from torch import Tensor

from .. import Broken, Chip, rule

_PRODUCTS = ("aclnnQuantMatmulV5", "aclnnQuantMatmulWeightNz")
_WEIGHT_ONLY = (
    "aclnnWeightQuantBatchMatmulV2",
    "aclnnWeightQuantBatchMatmulV3",
    "aclnnWeightQuantBatchMatmulNz",
)
_CODE = "hicann/ops-nn: matmul/quant_batch_matmul_v3/op_api/aclnn_quant_matmul_v4.cpp"
_PAGE = "hicann/ops-nn: matmul/quant_batch_matmul_v4/docs/aclnnQuantMatmulV5.md"
_WEIGHT_ONLY_PAGE = (
    "hicann/ops-nn: matmul/weight_quant_batch_matmul_v2/docs/aclnnWeightQuantBatchMatmulV2.md"
)
_PACKED_SCALES = (torch.int64, torch.uint64)
_LONGEST_AXIS = 65535
_A8W4_DEEPEST, _A8W4_GROUP = 29576, 256


def _is_given(tensor: Tensor | None) -> bool:
    return tensor is not None and 0 not in tensor.shape


@rule(*_PRODUCTS, source=_CODE)
def int8_scale_suits_the_output(
    x2: Tensor, x1_scale: Tensor | None, x2_scale: Tensor, out: Tensor, chip: Chip
) -> Broken | None:
    if x2.dtype != torch.int8:
        return None
    floating = (torch.float32, torch.bfloat16)
    if not _is_given(x1_scale):
        for_bfloat16 = floating + _PACKED_SCALES if chip is Chip.ASCEND950 else floating
        taken = {torch.bfloat16: for_bfloat16, torch.int32: floating}.get(out.dtype, _PACKED_SCALES)
    elif out.dtype in (torch.float16, torch.bfloat16):
        taken = floating if out.dtype == torch.bfloat16 else (torch.float32, torch.uint64)
    else:
        return Broken(
            f"with per-token scales the output cannot be {out.dtype}",
            "Pass output_dtype=torch.float16 or torch.bfloat16",
        )
    if x2_scale.dtype not in taken:
        return Broken(
            f"the scale cannot be {x2_scale.dtype} when the output is {out.dtype}",
            "Pass a float32 scale",
        )
    return None


@rule(*_PRODUCTS, source=_CODE)
def int8_bias_suits_the_output(
    x2: Tensor, x1_scale: Tensor | None, bias: Tensor | None, out: Tensor
) -> Broken | None:
    if (
        x2.dtype != torch.int8
        or bias is None
        or not bias.is_floating_point()
        or not _is_given(bias)
    ):
        return None
    is_scaled_in_float = _is_given(x1_scale) or out.dtype == torch.bfloat16
    if not is_scaled_in_float or bias.dtype not in (torch.float32, out.dtype):
        return Broken(
            f"the bias cannot be {bias.dtype} with these scales and a {out.dtype} output",
            "Quantise the bias to int32",
        )
    return None


@rule(*_PRODUCTS, source=_CODE)
def offset_needs_an_int8_output(x2: Tensor, x2_offset: Tensor | None, out: Tensor) -> Broken | None:
    if x2.dtype == torch.int8 and _is_given(x2_offset) and out.dtype != torch.int8:
        return Broken(f"an offset needs an int8 output, not {out.dtype}", "Add it to the result")
    return None


@rule(*_PRODUCTS, source=_PAGE)
def bias_is_one_row(bias: Tensor | None, out: Tensor, chip: Chip) -> Broken | None:
    if bias is None or not _is_given(bias):
        return None
    width = out.shape[-1]
    shapes: list[tuple[int, ...]] = [(width,)]
    if out.dim() == 3:
        shapes.append((len(out), 1, width))
    if out.dim() == 2 and chip is Chip.ASCEND950:
        shapes.append((1, width))
    if bias.shape not in shapes:
        taken = " or ".join(str(list(each)) for each in shapes)
        return Broken(f"the bias has shape {list(bias.shape)}; it must be {taken}")
    return None


@rule(*_PRODUCTS, chips=[Chip.ASCEND910B], source=_CODE)
def one_scale_for_each_row(
    x1: Tensor, x1_scale: Tensor | None, transposes_x1: bool
) -> Broken | None:
    rows = x1.shape[-1 if transposes_x1 else -2]
    if x1_scale is not None and x1_scale.dim() == 1 and len(x1_scale) not in (0, 1, rows):
        return Broken(
            f"there are {len(x1_scale)} per-token scales for matrices of {rows} rows",
            "Flatten x1 to [tokens, k]",
        )
    return None


@rule(*_PRODUCTS, chips=[Chip.ASCEND910B], source=_PAGE)
def int8_times_int4_fits(x1: Tensor, x2: Tensor, x2_scale: Tensor) -> Broken | None:
    if x1.dtype != torch.int8 or x2.dtype == torch.int8:
        return None
    depth = x1.shape[-1]
    if depth > _A8W4_DEEPEST:
        return Broken(f"k is {depth}; the limit for int8 times int4 is {_A8W4_DEEPEST}")
    if x2_scale.dim() == 2 and len(x2_scale) != -(-depth // _A8W4_GROUP):
        return Broken(f"{len(x2_scale)} groups of k = {depth} are not groups of {_A8W4_GROUP}")
    return None


@rule(*_WEIGHT_ONLY, source=_WEIGHT_ONLY_PAGE)
def parameters_suit_the_activations(
    x: Tensor, scale: Tensor, offset: Tensor | None, bias: Tensor | None, chip: Chip
) -> Broken | None:
    for name, each in (("antiquantScale", scale), ("antiquantOffset", offset)):
        if (
            each is not None
            and each.dtype in (torch.float16, torch.bfloat16)
            and each.dtype != x.dtype
        ):
            return Broken(
                f"{name} is {each.dtype}, but x is {x.dtype}", "Convert them to one dtype"
            )
    if offset is not None and offset.shape != scale.shape:
        return Broken(f"antiquantOffset has shape {list(offset.shape)}, not {list(scale.shape)}")
    taken = [torch.float32 if x.dtype == torch.bfloat16 else x.dtype]
    if bias is not None and bias.dtype not in (*taken, *[x.dtype] * (chip is Chip.ASCEND950)):
        return Broken(
            f"the bias cannot be {bias.dtype} when x is {x.dtype}",
            f"Convert it with .to({taken[0]})",
        )
    return None


@rule(*_WEIGHT_ONLY, chips=[Chip.ASCEND910B], source=_WEIGHT_ONLY_PAGE)
def weight_fits(x: Tensor, out: Tensor) -> Broken | None:
    depth, width = x.shape[-1], out.shape[-1]
    if not 0 < min(depth, width) <= max(depth, width) <= _LONGEST_AXIS:
        return Broken(
            f"k is {depth} and n is {width}; each must be from 1 to {_LONGEST_AXIS}",
            "Split the weight",
        )
    return None


@rule(
    "aclnnQuantMatmulDequant",
    source="hicann/ops-nn: matmul/quant_matmul_dequant/docs/aclnnQuantMatmulDequant.md",
)
def weight_is_aligned(weight: Tensor) -> Broken | None:
    if any(size % 16 for size in weight.shape):
        return Broken(
            f"the weight has shape {list(weight.shape)}; each size must be a multiple of 16"
        )
    return None


@rule(
    "aclnnTransposeQuantBatchMatMul",
    "aclnnTransposeQuantBatchMatMulWeightNz",
    source="hicann/ops-nn: matmul/transpose_quant_batch_mat_mul/docs/aclnnTransposeQuantBatchMatMul.md",
)
def transposed_sizes_fit(x1: Tensor, x2_scale: Tensor, out: Tensor) -> Broken | None:
    depth, width = x1.shape[-1], out.shape[-1]
    if x2_scale.dtype == torch.float8_e8m0fnu and depth % 64:
        return Broken(f"K is {depth}; with MX scales it must be a multiple of 64")
    if x2_scale.dtype == torch.float32 and (depth, width) != (512, 128):
        return Broken(
            f"K is {depth} and N is {width}; with float32 scales they must be 512 and 128"
        )
    return None
