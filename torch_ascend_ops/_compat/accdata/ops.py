"""The operators, which add to the current pipeline. Types are checked here, and ranges in `run`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from . import backend
from .data_node import DataNode
from .pipeline import Pipeline
from .types import TensorLayout

_ROUND_MODES = ("round", "truncate")


class Operator:
    def __init__(self, name: str) -> None:
        self.spec = backend.new_op(name)
        self.output: Any = None

    def add_input(self, input_arg: DataNode) -> Operator:
        if not isinstance(input_arg, DataNode):
            kind = type(input_arg).__name__
            raise TypeError(f"the input must be a DataNode, such as op.output, not {kind}")
        self.spec.AddInput(input_arg.name, input_arg.device)
        return self

    def add_output(self, name: str, device: str = "cpu") -> Operator:
        pipeline = Pipeline.get_current()
        if pipeline is None:
            raise RuntimeError("an operator needs a pipeline: make it inside `with Pipeline():`")
        self.output = pipeline.create_datanode(name, device)
        self.spec.AddOutput(self.output.name, device)
        return self

    def add_arg(
        self,
        key: str,
        value: Any,
        types: type | tuple[type, ...],
        cast: Callable[[Any], Any] | None = None,
        count: int | None = None,
        choice: Collection[Any] | None = None,
    ) -> Operator:
        is_list = isinstance(value, list | tuple)
        elements = list(value) if is_list else [value]
        if value is None or not elements:
            return self
        if (count and not is_list) or not all(isinstance(element, types) for element in elements):
            raise TypeError(f"{key} must be {'a list ' * bool(count)}of {types}, not {value!r}")
        if count and len(elements) != count:
            raise ValueError(f"{key} needs {count} elements, not {len(elements)}")
        if choice and not all(element in choice for element in elements):
            raise ValueError(f"{key} must be one of {list(choice)}, not {value!r}")
        elements = list(map(cast, elements)) if cast else elements
        self.spec.AddArg(key, elements if is_list else elements[0])
        return self


def _add_sizes(operator: Operator, resize: Any, crop: Any) -> None:
    crop = crop or resize
    for key, size in (("resize", resize), ("crop", crop)):
        if not isinstance(size, list | tuple) or list(map(type, size)) != [int, int]:
            raise ValueError(f"{key} must be two ints, (height, width), not {size!r}")
        operator.add_arg(key, size, int)
    if crop[0] > resize[0] or crop[1] > resize[1]:
        raise ValueError(f"crop {crop} is larger than resize {resize}")


def external_source(name: str) -> Operator:
    if not isinstance(name, str):
        raise TypeError(f"name must be a str, not {type(name).__name__}")
    return Operator("ExternalSource").add_output(name)


def to_tensor(input_tensor: DataNode, layout: TensorLayout = TensorLayout.NCHW) -> Operator:
    """uint8 to float32 in [0, 1], in `layout`."""
    operator = Operator("ToTensor").add_input(input_tensor)
    return operator.add_arg("layout", layout, TensorLayout, cast=int).add_output("ToTensor")


def resize_crop(
    input_tensor: DataNode,
    resize: Sequence[int],
    crop: Sequence[int] | None = None,
    interpolation_mode: str = "bilinear",
    round_mode: str = "truncate",
) -> Operator:
    """Resize float32 NCHW without antialiasing, then take the centre."""
    operator = Operator("ResizeCrop").add_input(input_tensor)
    _add_sizes(operator, resize, crop)
    operator.add_arg("interpolation_mode", interpolation_mode, str, choice=("bilinear", "bicubic"))
    operator.add_arg("round_mode", round_mode, str, choice=_ROUND_MODES)
    return operator.add_output("ResizeCrop")


def normalize(
    input_tensor: DataNode, mean: Sequence[float], std: Sequence[float], scale: float | None = None
) -> Operator:
    """(x - mean) / std * scale."""
    operator = Operator("Normalize").add_input(input_tensor)
    operator.add_arg("mean", mean, float, count=3).add_arg("stddev", std, float, count=3)
    return operator.add_arg("scale", scale, float).add_output("Normalize")


def to_tensor_resize_crop_norm(
    input_tensor: DataNode,
    resize: Sequence[int] | None = None,
    interpolation_mode: str = "bilinear",
    crop_pos_w: float = 0.5,
    crop_pos_h: float = 0.5,
    crop: Sequence[int] | None = None,
    round_mode: str | None = None,
    mean: Sequence[float] | None = None,
    std: Sequence[float] | None = None,
    scale: float | None = None,
    layout: TensorLayout = TensorLayout.NCHW,
) -> Operator:
    """The three operators in one, from uint8 NHWC to float32 NCHW, with a crop that can move."""
    operator = Operator("ToTensorResizeCropNormalize").add_input(input_tensor)
    _add_sizes(operator, resize, crop)
    operator.add_arg("interpolation_mode", interpolation_mode, str, choice=("bilinear",))
    operator.add_arg("crop_pos_x", crop_pos_w, float).add_arg("crop_pos_y", crop_pos_h, float)
    operator.add_arg("round_mode", round_mode, str, choice=_ROUND_MODES)
    operator.add_arg("mean", mean, float).add_arg("stddev", std, float)
    operator.add_arg("scale", scale, float).add_arg("layout", layout, TensorLayout, cast=int)
    return operator.add_output("Normalize")


def qwen_fusion_op(
    input_tensor: DataNode,
    mean: Sequence[float],
    std: Sequence[float],
    min_pixels: int = 56 * 56,
    max_pixels: int = 28 * 28 * 1280,
    patch_size: int = 14,
    temporal_patch_size: int = 2,
    merge_size: int = 2,
) -> Operator:
    """Qwen2-VL's `pixel_values` for each uint8 NHWC tensor of one image."""
    operator = Operator("QwenFusionOp").add_input(input_tensor)
    operator.add_arg("mean", mean, float).add_arg("stddev", std, float)
    operator.add_arg("min_pixels", min_pixels, int).add_arg("max_pixels", max_pixels, int)
    operator.add_arg("patch_size", patch_size, int).add_arg("merge_size", merge_size, int)
    operator.add_arg("temporal_patch_size", temporal_patch_size, int)
    return operator.add_output("qwen_output")
