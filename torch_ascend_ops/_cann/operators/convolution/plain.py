"""Convolutions. In 1-D and 2-D, CANN has a slower path for large kernels, strides and paddings."""

from torch import Tensor

from ...chips import ABOVE_310P, BELOW_950, BLOCK_BYTES, ON_310P
from .. import Broken, Call, Faults, Int8, Int32, Ints, Maybe, Out, at_most, limit, require

_ROOT = "hicann/ops-nn: conv"
_BACKWARD_CHECKS = f"{_ROOT}/convolution_backward/op_api/convolution_backward_checker.cpp"
_TILING_3D = (
    f"{_ROOT}/conv3d_v2/op_host/op_tiling/conv3d_tiling_engine.cpp "
    "and arch35/conv3d_v2_base_tiling_check_limits.cpp"
)
_GEOMETRY = "stride padding dilation transposed output_padding groups"
_MAX_PADDING = 255


class Geometry(Call):
    x: Tensor
    weight: Tensor
    stride: list[int]
    padding: list[int]
    dilation: list[int]
    transposed: bool
    output_padding: list[int]
    groups: int
    cube_math: Int8

    @property
    def is_3d(self) -> bool:
        return self.x.dim() == 5

    def check(self) -> None:
        padding = self.padding
        require(min(padding, default=0) >= 0, f"padding is {padding}; none may be negative")


class Convolution(Geometry):
    prototypes = {"aclnnConvolution": f"x weight bias {_GEOMETRY} out cube_math"}

    bias: Maybe
    out: Out

    @limit(BELOW_950, source=f"{_ROOT}/convolution_forward/op_host/op_api/aclnn_convolution.cpp")
    def transposed_reach(self) -> Faults:
        """CANN computes it as a plain convolution, whose padding is this reach."""
        if not (self.transposed and self.x.numel() and self.out.numel()):
            return
        axes = list(zip(self.weight.shape[2:], self.dilation, self.padding, strict=False))
        for size, step, margin in axes[-2:]:
            reach = (size - 1) * step - margin
            subject = f"(kernel size - 1) x dilation - padding is {reach}"
            if reach > _MAX_PADDING:
                yield Broken(
                    f"{subject}; in a transposed convolution the limit is {_MAX_PADDING}",
                    "Use a smaller kernel or dilation, or a matmul and F.fold",
                )
            if self.is_3d and reach < 0:
                yield Broken(
                    f"{subject}; in a transposed 3-D convolution it may not be negative",
                    "Pad less, and crop the result",
                )

    @limit(ABOVE_310P, source=_TILING_3D)
    def window_3d(self) -> Faults:
        if self.transposed or not (self.is_3d and self.x.numel() and self.out.numel()):
            return
        is_plain = self.groups == 1 and not any(self.padding) and max(self.dilation) == 1
        if is_plain and self.x.shape[2:] == self.weight.shape[2:]:
            # CANN computes this one as a matmul.
            return
        height, width = self.weight.shape[3:]
        for subject, sizes, most in (
            ("stride", self.stride[-2:], 63),
            ("padding", self.padding[-2:], _MAX_PADDING),
            ("dilation", self.dilation[-2:], 255),
            ("kernel size", [height, width], 511),
            ("kernel's area", [height * width], 65535 // (BLOCK_BYTES // self.x.element_size())),
        ):
            yield from at_most(f"along a 3-D height or width, the {subject}", max(sizes), most)


class ConvolutionGradient(Geometry):
    prototypes = {
        "aclnnConvolutionBackward": f"grad x weight bias_sizes {_GEOMETRY} mask cube_math"
    }

    grad: Tensor
    bias_sizes: Ints
    groups: Int32
    mask: list[bool]

    @limit(source=_BACKWARD_CHECKS)
    def output_padding_3d(self) -> Faults:
        pairs = zip(self.output_padding, self.stride, strict=False)
        if self.transposed and self.is_3d and any(extra >= step for extra, step in pairs):
            yield Broken(
                f"output_padding is {self.output_padding}; for the gradient of a transposed 3-D "
                f"convolution, it must be less than the stride, {self.stride}"
            )

    @limit(ON_310P, source=f"{_ROOT}/convolution_backward/op_api/aclnn_convolution_backward.cpp")
    def no_gradient_in_3d(self) -> Faults:
        if self.is_3d:
            yield Broken("the convolution is 3-D; only 1-D and 2-D ones have a gradient")

    @limit(ON_310P, source=_BACKWARD_CHECKS)
    def no_empty_gradient(self) -> Faults:
        if not self.grad.numel():
            yield Broken(f"the gradient has shape {list(self.grad.shape)}; it may not be empty")
