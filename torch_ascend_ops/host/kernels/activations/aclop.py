"""aclop kernels for activations and softmax."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients, softmax_gradient
from .. import aclop, aclop_table
from .gated import aclnnFastGelu, aclnnFastGeluBackward

aten = torch.ops.aten

_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805

aclop_table(
    {
        "CeluV2": torch.celu,
        "Elu": aten.elu,
        "EluGradV2": lambda grad, x, **how: aten.elu_backward(grad, self_or_result=x, **how),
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
        "LogSoftmaxGrad": lambda grad, y, axis: grad - y.exp() * grad.sum(axis, keepdim=True),
        "LogSoftmaxV2": lambda x, axes: x.log_softmax(*axes),
        "Mish": F.mish,
        "MishGrad": aten.mish_backward,
        "Relu": torch.relu,
        "ReluGrad": lambda grad, x: torch.where(x > 0, grad, 0),
        "Selu": torch.selu,
        "SeluGrad": lambda grad, y: aten.elu_backward(grad, _SELU_ALPHA, _SELU_SCALE, 1, True, y),
        "SigmoidGrad": lambda y, grad: grad * y * (1 - y),
        "SiluGrad": aten.silu_backward,
        "SoftShrink": F.softshrink,
        "SoftShrinkGrad": aten.softshrink_backward,
        "SoftmaxGrad": lambda y, grad, axes: softmax_gradient(y, grad, axes),
        "SoftmaxV2": lambda x, axes: x.softmax(*axes),
        "SoftplusV2": F.softplus,
        "SoftplusV2Grad": aten.softplus_backward,
        "Swish": lambda x, scale: x * torch.sigmoid(scale * x),
        "SwishGrad": lambda grad, x, y: aten.silu_backward(grad, x),
        "TanhGrad": lambda y, grad: grad * (1 - y * y),
        "ThresholdGradV2D": aten.threshold_backward,
        "ThresholdV2D": torch.threshold,
    }
)


@aclop("PRelu")
def _prelu(x: Tensor, weight: Tensor) -> Tensor:
    if weight.dim() == 1:
        weight = weight.view(-1, *[1] * (x.dim() - 2))
    return x.where(x > 0, x * weight)


@aclop("PReluGrad", outputs=2)
def _prelu_grad(grad: Tensor, x: Tensor, weight: Tensor) -> tuple[Tensor, ...]:
    return gradients(_prelu, grad, x, weight)
