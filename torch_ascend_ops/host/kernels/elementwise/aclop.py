"""aclop kernels for elementwise arithmetic and activations.

Below Ascend950 torch_npu selects them under `jit_compile=True`, and for tensors in a private format.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients
from .. import aclop, aclop_table
from ..activations.gated import aclnnFastGelu, aclnnFastGeluBackward

aten = torch.ops.aten

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805
_NAMED_AS_IN_TORCH = (
    *("Abs", "Acos", "Acosh", "Add", "Asin", "Asinh", "Atan", "Atan2", "Atanh", "Ceil", "Cos"),
    *("Cosh", "Erf", "Erfc", "Erfinv", "Exp", "Expm1", "Floor", "Greater", "IsFinite", "Lerp"),
    *("Less", "Log1p", "Maximum", "Minimum", "Mul", "Neg", "Pow", "Reciprocal", "Relu", "Rsqrt"),
    *("Selu", "Sigmoid", "Sign", "Sin", "Sinh", "Sqrt", "Square", "Sub", "Tan", "Tanh", "Trunc"),
    "Xlogy",
)

aclop_table({name: getattr(torch, name.lower()) for name in _NAMED_AS_IN_TORCH})
aclop_table(
    {
        "Addcdiv": lambda x, top, bottom, value: x + value * top / bottom,
        "Addcmul": lambda x, first, second, value: x + value * first * second,
        "AxpyV2": lambda x, y, alpha: x + alpha * y,
        "BitwiseAnd": torch.bitwise_and,
        "BitwiseOr": torch.bitwise_or,
        "BitwiseXor": torch.bitwise_xor,
        "ClipByValue": torch.clamp,
        "ClipByValueV2": torch.clamp,
        "Equal": torch.eq,
        "FloorDiv": torch.floor_divide,
        "FloorMod": torch.remainder,
        "GreaterEqual": torch.ge,
        "Invert": torch.bitwise_not,
        "IsClose": torch.isclose,
        "LeftShift": torch.bitwise_left_shift,
        "LessEqual": torch.le,
        "LogicalAnd": torch.logical_and,
        "LogicalNot": torch.logical_not,
        "LogicalOr": torch.logical_or,
        "Mod": torch.fmod,
        "NanToNum": torch.nan_to_num,
        "NotEqual": torch.ne,
        "RealDiv": torch.div,
        "RightShift": torch.bitwise_right_shift,
        "Round": lambda x, decimals=0: x.round(decimals=decimals) if decimals else x.round(),
        "Select": lambda condition, x, y: torch.where(condition.bool(), x, y),
        "SelectV2": torch.where,
        "TensorEqual": lambda x, y: torch.tensor(torch.equal(x, y)),
    }
)
aclop_table(
    {
        "CeluV2": torch.celu,
        "Elu": aten.elu,
        "FastGelu": aclnnFastGelu,
        "FastGeluGrad": aclnnFastGeluBackward,
        "GLU": F.glu,
        "GLUGrad": aten.glu_backward,
        # This operator has only the approximation.
        "Gelu": lambda x: F.gelu(x, approximate="tanh"),
        "GeluGrad": lambda grad, x, y: aten.gelu_backward(grad, x, approximate="tanh"),
        "HardShrink": F.hardshrink,
        "HardShrinkGrad": aten.hardshrink_backward,
        "HardSigmoid": F.hardsigmoid,
        "HardSigmoidGrad": aten.hardsigmoid_backward,
        "HardSwish": F.hardswish,
        "HardSwishGrad": aten.hardswish_backward,
        "HardtanhGrad": lambda x, grad, **limits: aten.hardtanh_backward(grad, x, **limits),
        "LeakyRelu": F.leaky_relu,
        "LeakyReluGrad": lambda grad, x, negative_slope: grad.where(x > 0, grad * negative_slope),
        "LogSigmoid": F.logsigmoid,
        "LogSigmoidGrad": lambda grad, x: grad * torch.sigmoid(-x),
        "Mish": F.mish,
        "MishGrad": aten.mish_backward,
        "ReluGrad": lambda grad, x: torch.where(x > 0, grad, 0),
        "SeluGrad": lambda grad, y: aten.elu_backward(grad, _SELU_ALPHA, _SELU_SCALE, 1, True, y),
        "SigmoidGrad": lambda y, grad: grad * y * (1 - y),
        "SiluGrad": aten.silu_backward,
        "SoftShrink": F.softshrink,
        "SoftShrinkGrad": aten.softshrink_backward,
        "SoftplusV2": F.softplus,
        "SoftplusV2Grad": aten.softplus_backward,
        "Swish": lambda x, scale: x * torch.sigmoid(scale * x),
        "SwishGrad": lambda grad, x, y: aten.silu_backward(grad, x),
        "TanhGrad": lambda y, grad: grad * (1 - y * y),
        "ThresholdGradV2D": aten.threshold_backward,
        "ThresholdV2D": torch.threshold,
    }
)


def _log_of(base: float) -> float:
    return 1 if base == -1 else math.log(base)


@aclop("Log")
def _log(x: Tensor, base: float, scale: float, shift: float) -> Tensor:
    return torch.log(scale * x + shift) / _log_of(base)


@aclop("LogAddExp", scale=1, shift=0)
def _log_add_exp(x: Tensor, y: Tensor, base: float = -1) -> Tensor:
    return torch.logaddexp(x * _log_of(base), y * _log_of(base)) / _log_of(base)


@aclop("EluGradV2")
def _elu_grad(grad: Tensor, x: Tensor, **options: float) -> Tensor:
    return aten.elu_backward(grad, self_or_result=x, **options)


@aclop("PRelu")
def _prelu(x: Tensor, weight: Tensor) -> Tensor:
    if weight.dim() == 1:
        weight = weight.view(-1, *[1] * (x.dim() - 2))
    return x.where(x > 0, x * weight)


@aclop("PReluGrad", outputs=2)
def _prelu_grad(grad: Tensor, x: Tensor, weight: Tensor) -> tuple[Tensor, ...]:
    return gradients(_prelu, grad, x, weight)


@aclop("RotaryMul")
def _rotary(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


@aclop("RotaryMulGrad", outputs=3)
def _rotary_grad(*tensors: Tensor, need_backward: bool) -> tuple[Tensor, ...]:
    dx, d_cos, d_sin = gradients(_rotary, tensors[3], *tensors[:3])
    return dx, d_cos * need_backward, d_sin * need_backward


@aclop("ImgToTensor")
def _image_to_tensor(x: Tensor) -> Tensor:
    return x / 255


@aclop("NormalizeV2")
def _normalise_image(x: Tensor, mean: Tensor, deviation: Tensor, dtype: int) -> Tensor:
    return (x - mean) / deviation
