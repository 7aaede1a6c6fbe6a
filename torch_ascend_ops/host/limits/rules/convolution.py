"""Convolutions. In 1-D and 2-D, CANN has a slower path for large kernels, strides and paddings."""

from __future__ import annotations

from torch import Tensor

from .. import Broken, rule
from ._common import ABOVE_310P, BELOW_950, ON_310P, untileable

_FORWARD, _BACKWARD = "aclnnConvolution", "aclnnConvolutionBackward"
_ROOT = "hicann/ops-nn: conv"
_BACKWARD_CHECKS = f"{_ROOT}/convolution_backward/op_api/convolution_backward_checker.cpp"
_TILING_3D = (
    f"{_ROOT}/conv3d_v2/op_host/op_tiling/conv3d_tiling_engine.cpp "
    "and arch35/conv3d_v2_base_tiling_check_limits.cpp"
)

_RANK_3D = 5
_MAX_PADDING = 255
_BLOCK_BYTES = 32


@rule(
    _FORWARD,
    chips=BELOW_950,
    source=f"{_ROOT}/convolution_forward/op_host/op_api/aclnn_convolution.cpp",
)
def transposed_reach(
    input: Tensor,
    weight: Tensor,
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    out: Tensor,
) -> Broken | None:
    """CANN computes it as a plain convolution, whose padding is this reach."""
    if not (transposed and input.numel() and out.numel()):
        return None
    is_3d = input.dim() == _RANK_3D
    axes = list(zip(weight.shape[2:], dilation, padding, strict=False))
    for size, step, margin in axes[-2:]:
        reach = (size - 1) * step - margin
        subject = f"(kernel size - 1) x dilation - padding is {reach}"
        if reach > _MAX_PADDING:
            return Broken(
                f"{subject}; in a transposed convolution the limit is {_MAX_PADDING}",
                "Use a smaller kernel or dilation, or a matmul and F.fold",
            )
        if is_3d and reach < 0:
            return Broken(
                f"{subject}; in a transposed 3-D convolution it may not be negative",
                "Pad less, and crop the result",
            )
    return None


@rule(_FORWARD, chips=ABOVE_310P, source=_TILING_3D)
def window_3d(
    input: Tensor,
    weight: Tensor,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    groups: int,
    out: Tensor,
) -> Broken | None:
    if transposed or input.dim() != _RANK_3D or not (input.numel() and out.numel()):
        return None
    is_plain = groups == 1 and not any(padding) and max(dilation) == 1
    if is_plain and input.shape[2:] == weight.shape[2:]:
        # CANN computes this one as a matmul.
        return None
    height, width = weight.shape[3:]
    for subject, sizes, limit in (
        ("stride", stride[-2:], 63),
        ("padding", padding[-2:], _MAX_PADDING),
        ("dilation", dilation[-2:], 255),
        ("kernel size", [height, width], 511),
        ("kernel's area", [height * width], 65535 // (_BLOCK_BYTES // input.element_size())),
    ):
        if max(sizes) > limit:
            return untileable(
                f"the {subject} is {max(sizes)}; for the height and width of a 3-D convolution, "
                f"the limit is {limit}"
            )
    return None


@rule(_BACKWARD, source=_BACKWARD_CHECKS)
def output_padding_3d(
    input: Tensor, stride: list[int], transposed: bool, output_padding: list[int]
) -> Broken | None:
    pairs = zip(output_padding, stride, strict=False)
    if transposed and input.dim() == _RANK_3D and any(extra >= step for extra, step in pairs):
        return Broken(
            f"output_padding is {output_padding}; for the gradient of a transposed 3-D "
            f"convolution, it must be less than the stride, {stride}"
        )
    return None


@rule(
    _BACKWARD,
    chips=ON_310P,
    source=f"{_ROOT}/convolution_backward/op_api/aclnn_convolution_backward.cpp",
)
def no_gradient_in_3d(input: Tensor) -> Broken | None:
    if input.dim() == _RANK_3D:
        return Broken("the convolution is 3-D; only 1-D and 2-D ones have a gradient")
    return None


@rule(_BACKWARD, chips=ON_310P, source=_BACKWARD_CHECKS)
def no_empty_gradient(grad: Tensor) -> Broken | None:
    if not grad.numel():
        return Broken(f"the gradient has shape {list(grad.shape)}; it may not be empty")
    return None
