"""The operators, by their native names, with accdata's limits and error codes."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
import torch

from torch_ascend_ops._vision.patches import PatchOptions, patchify
from torch_ascend_ops._vision.sizes import fit_area, horizontal_first

from ._errors import ErrorCode, PipelineFault, require
from ._tensor import Tensor, TensorList
from .types import TensorDataType, TensorLayout

Arguments = Mapping[str, Any]
Kernel = Callable[[TensorList, Arguments], TensorList]

_NCHW, _NHWC = TensorLayout.NCHW, TensorLayout.NHWC
_FP32, _UINT8 = TensorDataType.FP32, TensorDataType.UINT8
_PARAMETER, _OPERATOR = ErrorCode.H_COMMON_INVALID_PARAM, ErrorCode.H_COMMON_OPERATOR_ERROR
_SINGLE, _FUSED = ErrorCode.H_SINGLEOP_ERROR, ErrorCode.H_FUSIONOP_ERROR
_MIN_SIDE, _MAX_SIDE = 10, 8192


def _check_sides(what: str, sides: Collection[int], code: ErrorCode) -> None:
    fits = len(sides) == 2 and all(_MIN_SIDE <= side <= _MAX_SIDE for side in sides)
    require(fits, code, f"{what} is {list(sides)}; a side must be {_MIN_SIDE} to {_MAX_SIDE}")


def _nchw_views(
    tensors: TensorList,
    dtype: TensorDataType,
    code: ErrorCode,
    layouts: Collection[TensorLayout] = (_NCHW, _NHWC),
) -> list[torch.Tensor]:
    kinds = {(tuple(t.Shape()), t.DataType(), t.Layout()) for t in tensors}
    require(len(kinds) == 1, _PARAMETER, "a list needs tensors of one shape, dtype and layout")
    shape, given, layout = kinds.pop()
    require(len(shape) == 4, _PARAMETER, f"the shape {list(shape)} is not 4-D")
    require(layout in layouts, code, f"this operator does not take {layout.name}")
    views = [t._data.movedim(3, 1) if layout is _NHWC else t._data for t in tensors]
    channels = views[0].shape[1]
    require(channels == 3, ErrorCode.H_TENSOR_ERROR, f"the image has {channels} channels, not 3")
    _check_sides("the image", views[0].shape[2:], ErrorCode.H_TENSOR_ERROR)
    require(given is dtype, code, f"this operator takes {dtype.name}, not {given.name}")
    return views


def _empty_like(nchw: torch.Tensor, layout: TensorLayout) -> tuple[Tensor, torch.Tensor]:
    """A float32 tensor in `layout`, and an NCHW view of it."""
    if layout is _NCHW:
        data = nchw.new_empty(nchw.shape, dtype=torch.float32)
        return Tensor(data, layout), data
    data = nchw.new_empty(nchw.movedim(1, 3).shape, dtype=torch.float32)
    return Tensor(data, layout), data.movedim(3, 1)


def _statistics(arguments: Arguments) -> tuple[list[float], list[float]]:
    mean, std = arguments.get("mean"), arguments.get("stddev")
    if not (isinstance(mean, list) and isinstance(std, list) and len(mean) == len(std) == 3):
        raise PipelineFault(_PARAMETER, f"mean and std need 3 elements each, not {mean} and {std}")
    require(all(0 <= value <= 1 for value in mean), _PARAMETER, f"mean {mean} is not in [0, 1]")
    require(all(0 < value < math.inf for value in std), _PARAMETER, f"std {std} is not positive")
    return mean, std


def _mean_and_gain(arguments: Arguments) -> tuple[torch.Tensor, torch.Tensor]:
    mean, std = torch.tensor(_statistics(arguments), dtype=torch.float32, device="cpu").view(
        2, 3, 1, 1
    )
    return mean, std.reciprocal() * arguments.get("scale", 1.0)


def _resizer(arguments: Arguments, rounds: bool) -> Callable[[torch.Tensor], torch.Tensor]:
    resize = arguments.get("resize", ())
    crop = arguments.get("crop", resize)
    _check_sides("resize", resize, _OPERATOR)
    _check_sides("crop", crop, _OPERATOR)
    window = []
    for whole, part, key in zip(resize, crop, ("crop_pos_y", "crop_pos_x"), strict=True):
        position = arguments.get(key, 0.5)
        require(part <= whole, _OPERATOR, f"crop {crop} is larger than resize {resize}")
        require(0 <= position <= 1, _OPERATOR, f"the crop position {position} is not in [0, 1]")
        # accdata's arguments are float32, which decides on which side of 7 the product 0.7 * 10 falls.
        start = int(float(np.float32(position) * np.float32(whole - part)) + 0.5 * rounds)
        window.append(slice(start, start + part))
    mode = arguments.get("interpolation_mode", "bilinear")
    require(mode in ("bilinear", "bicubic"), _OPERATOR, f"unknown interpolation mode {mode!r}")
    rows, columns = window
    return lambda x: torch.nn.functional.interpolate(x, resize, mode=mode)[..., rows, columns]


def _to_tensor(tensors: TensorList, arguments: Arguments) -> TensorList:
    layout = arguments.get("layout", _NCHW)
    require(layout in (_NCHW, _NHWC), _SINGLE, "to_tensor gives NCHW or NHWC")
    results = []
    for image in _nchw_views(tensors, _UINT8, _SINGLE):
        result, view = _empty_like(image, TensorLayout(layout))
        # For all 256 levels this equals the product with the double 1 / 255.
        view.copy_(image).div_(255)
        results.append(result)
    return TensorList(results)


def _resize_crop(tensors: TensorList, arguments: Arguments) -> TensorList:
    images = _nchw_views(tensors, _FP32, _SINGLE, [_NCHW])
    resize = _resizer(arguments, rounds=False)
    return TensorList(Tensor(resize(image).contiguous(), _NCHW) for image in images)


def _normalize(tensors: TensorList, arguments: Arguments) -> TensorList:
    images = _nchw_views(tensors, _FP32, _SINGLE)
    mean, gain = _mean_and_gain(arguments)
    results = []
    for image in images:
        result, view = _empty_like(image, tensors[0].Layout())
        torch.sub(image, mean, out=view).mul_(gain)
        results.append(result)
    return TensorList(results)


def _chain(images: list[torch.Tensor], arguments: Arguments, rounds: bool) -> TensorList:
    """All the arithmetic comes after the crop, in one pass over the fewest pixels."""
    resize = _resizer(arguments, rounds)
    mean, gain = _mean_and_gain(arguments)
    results = []
    for image in images:
        resized = resize(image.float())
        result, view = _empty_like(resized, _NCHW)
        torch.addcmul(-mean * gain, resized, gain / 255, out=view)
        results.append(result)
    return TensorList(results)


def _fused_chain(tensors: TensorList, arguments: Arguments) -> TensorList:
    """What fusion makes of three operators. It takes all that they take."""
    return _chain(_nchw_views(tensors, _UINT8, _SINGLE), arguments, rounds=False)


def _to_tensor_resize_crop_normalize(tensors: TensorList, arguments: Arguments) -> TensorList:
    images = _nchw_views(tensors, _UINT8, _FUSED, [_NHWC])
    require(arguments.get("layout", _NCHW) == _NCHW, _FUSED, "this operator gives only NCHW")
    return _chain(images, arguments, rounds=arguments.get("round_mode", "round") == "round")


def _qwen(tensors: TensorList, arguments: Arguments) -> TensorList:
    nchw = _nchw_views(tensors, tensors[0].DataType() if tensors else _UINT8, _FUSED, [_NHWC])
    mean, std = _statistics(arguments)
    least, most = arguments.get("min_pixels", 3136), arguments.get("max_pixels", 1003520)
    patch, merge = arguments.get("patch_size", 14), arguments.get("merge_size", 2)
    count, _, height, width = nchw[0].shape
    for holds, rule in (
        (tensors[0].DataType() is _UINT8, "uint8 input"),
        (count == 1, "one image in a tensor"),
        (100 <= least <= most <= _MAX_SIDE**2, "100 <= min_pixels <= max_pixels <= 8192 * 8192"),
        (arguments.get("temporal_patch_size", 2) == 2, "temporal_patch_size = 2"),
        (patch > 0 and merge > 0, "a positive patch_size and merge_size"),
        (patch * merge <= min(height, width), "sides of at least patch_size * merge_size"),
    ):
        require(holds, _OPERATOR, f"qwen_fusion_op needs {rule}")
    size = fit_area((height, width), patch * merge, least, most)
    require(all(size), _OPERATOR, f"max_pixels would shrink the image to {list(size)}")
    images = [image[0].movedim(0, -1) for image in nchw]
    options = PatchOptions(patch, 2, merge, mean, std)
    try:
        pixel_values, _ = patchify(images, [size] * len(images), options, horizontal_first)
    except ValueError as error:
        raise PipelineFault(_OPERATOR, str(error)) from None
    return TensorList(map(Tensor, pixel_values.chunk(len(images))))


FUSED_CHAIN = "ToTensor+ResizeCrop+Normalize"
KERNELS: dict[str, Kernel] = {
    "ToTensor": _to_tensor,
    "ResizeCrop": _resize_crop,
    "Normalize": _normalize,
    "ToTensorResizeCropNormalize": _to_tensor_resize_crop_normalize,
    "QwenFusionOp": _qwen,
    FUSED_CHAIN: _fused_chain,
}
