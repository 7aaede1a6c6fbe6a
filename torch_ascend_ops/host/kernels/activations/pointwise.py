"""Activation functions, each beside its gradient."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...math.outputs import Operation, write
from ...math.seeding import generator_at
from .. import Out, Scalar, kernel, store, wide

aten = torch.ops.aten
# These bindings take out=, and cost a fraction of torch.ops.
_nn: Any = torch._C._nn


def _write_gradient(out: Tensor, operator: Any, *arguments: object, **options: object) -> None:
    """ATen's gradients name their output `grad_input`, where `write` passes `out`."""

    def operation(*given: object, out: Tensor | None = None) -> Tensor:
        if out is None:
            return operator.default(*given, **options)
        return operator.grad_input(*given, **options, grad_input=out)

    write(out, operation, *arguments)


def _declare(name: str, operation: Operation, *, in_place: bool) -> None:
    @kernel(f"aclnn{name}", broadcasts=True, in_place=in_place)
    def activation(self: Tensor, out: Out) -> None:
        write(out, operation, self)


def _hardsigmoid(self: Tensor, **out: Tensor) -> Tensor:
    """CANN computes integers in float32 and truncates, which leaves 1 only from 3 on."""
    if self.is_floating_point():
        return _nn.hardsigmoid(self, **out)
    return torch.sub(self.clamp(2, 3), 2, alpha=1, **out)


_declare("Hardsigmoid", _hardsigmoid, in_place=True)
_declare("Hardswish", _nn.hardswish, in_place=True)
_declare("Mish", _nn.mish, in_place=True)
_declare("Silu", _nn.silu, in_place=False)


def _declare_gradient(name: str, operator: Any) -> None:
    @kernel(f"aclnn{name}", broadcasts=True)
    def gradient(grad: Tensor, saved: Tensor, out: Out) -> None:
        _write_gradient(out, operator, grad, saved)


_declare_gradient("HardsigmoidBackward", aten.hardsigmoid_backward)
_declare_gradient("SigmoidBackward", aten.sigmoid_backward)
_declare_gradient("SiluBackward", aten.silu_backward)
_declare_gradient("TanhBackward", aten.tanh_backward)


@kernel(broadcasts=True)
def aclnnHardswishBackwardV2(grad: Tensor, self: Tensor, out: Out) -> None:
    store(out, aten.hardswish_backward(grad, self))


@kernel(broadcasts=True)
def aclnnMishBackward(grad: Tensor, self: Tensor, out: Out) -> None:
    store(out, aten.mish_backward(grad, self))


@kernel(broadcasts=True, in_place=True)
def aclnnRelu(self: Tensor, out: Out) -> None:
    write(out, torch.clamp_min, self, 0)


@kernel(broadcasts=True, in_place=True)
def aclnnThreshold(self: Tensor, threshold: Scalar, value: Scalar, out: Out) -> None:
    write(out, torch.threshold, self, threshold, value)


@kernel(broadcasts=True)
def aclnnThresholdBackward(grad: Tensor, self: Tensor, threshold: Scalar, out: Out) -> None:
    _write_gradient(out, aten.threshold_backward, grad, self, threshold)


# CANN defines the first version as the tanh approximation. Below Ascend950 torch_npu calls it
# whatever `approximate` is, unless TORCH_NPU_USE_COMPATIBLE_IMPL=1.
@kernel(broadcasts=True)
def aclnnGelu(self: Tensor, out: Out) -> None:
    write(out, functional.gelu, self, approximate="tanh")


@kernel(broadcasts=True)
def aclnnGeluBackward(grad: Tensor, self: Tensor, out: Out) -> None:
    _write_gradient(out, aten.gelu_backward, grad, self, approximate="tanh")


@kernel(broadcasts=True)
def aclnnGeluV2(self: Tensor, approximate: int, out: Out) -> None:
    write(out, functional.gelu, self, approximate="tanh" if approximate else "none")


@kernel(broadcasts=True)
def aclnnGeluBackwardV2(grad: Tensor, self: Tensor, approximate: str, out: Out) -> None:
    _write_gradient(out, aten.gelu_backward, grad, self, approximate=approximate)


@kernel(broadcasts=True, in_place=True)
def aclnnElu(self: Tensor, alpha: Scalar, scale: Scalar, input_scale: Scalar, out: Out) -> None:
    write(out, _nn.elu, self, alpha, scale, input_scale)


@kernel(broadcasts=True)
def aclnnEluBackward(
    grad: Tensor,
    alpha: Scalar,
    scale: Scalar,
    input_scale: Scalar,
    is_result: bool,
    saved: Tensor,
    out: Out,
) -> None:
    _write_gradient(out, aten.elu_backward, grad, alpha, scale, input_scale, is_result, saved)


@kernel(broadcasts=True, in_place=True)
def aclnnCelu(self: Tensor, alpha: Scalar, out: Out) -> None:
    store(out, torch.celu(self, alpha))


@kernel(broadcasts=True, in_place=True)
def aclnnLeakyRelu(self: Tensor, slope: Scalar, out: Out) -> None:
    write(out, _nn.leaky_relu, self, slope)


@kernel(broadcasts=True)
def aclnnLeakyReluBackward(
    grad: Tensor, self: Tensor, slope: Scalar, is_result: bool, out: Out
) -> None:
    _write_gradient(out, aten.leaky_relu_backward, grad, self, slope, is_result)


@kernel(broadcasts=True, in_place=True)
def aclnnHardtanh(self: Tensor, low: Scalar, high: Scalar, out: Out) -> None:
    write(out, _nn.hardtanh, self, low, high)


@kernel(broadcasts=True)
def aclnnHardtanhBackward(grad: Tensor, self: Tensor, low: Scalar, high: Scalar, out: Out) -> None:
    _write_gradient(out, aten.hardtanh_backward, grad, self, low, high)


@kernel(broadcasts=True)
def aclnnHardshrink(self: Tensor, threshold: Scalar, out: Out) -> None:
    write(out, torch.hardshrink, self, threshold)


@kernel(broadcasts=True)
def aclnnHardshrinkBackward(grad: Tensor, self: Tensor, threshold: Scalar, out: Out) -> None:
    _write_gradient(out, aten.hardshrink_backward, grad, self, threshold)


@kernel(broadcasts=True)
def aclnnSoftshrink(self: Tensor, threshold: Scalar, out: Out) -> None:
    write(out, functional.softshrink, self, threshold)


@kernel(broadcasts=True)
def aclnnSoftshrinkBackward(grad: Tensor, self: Tensor, threshold: Scalar, out: Out) -> None:
    _write_gradient(out, aten.softshrink_backward, grad, self, threshold)


@kernel(broadcasts=True)
def aclnnSoftplus(self: Tensor, beta: Scalar, threshold: Scalar, out: Out) -> None:
    write(out, functional.softplus, self, beta, threshold)


@kernel(broadcasts=True)
def aclnnSoftplusBackward(
    grad: Tensor, self: Tensor, beta: Scalar, threshold: Scalar, out: Out
) -> None:
    _write_gradient(out, aten.softplus_backward, grad, self, beta, threshold)


# The gradient does without `buffer`, so nothing is kept in it.
@kernel(broadcasts=True)
def aclnnLogSigmoidForward(self: Tensor, out: Out, buffer: Out) -> None:
    store(out, functional.logsigmoid(self))
    buffer.zero_()


@kernel(broadcasts=True)
def aclnnLogSigmoidBackward(grad: Tensor, self: Tensor, buffer: Tensor | None, out: Out) -> None:
    store(out, wide(self).neg().sigmoid_() * grad)


@kernel(broadcasts=True)
def aclnnLogitGrad(self: Tensor, grad: Tensor, eps: float, out: Out) -> None:
    store(out, aten.logit_backward(grad, self, eps if eps >= 0 else None))


@kernel()
def aclnnGlu(self: Tensor, dim: int) -> Tensor:
    return functional.glu(self, dim)


@kernel()
def aclnnGluBackward(grad: Tensor, self: Tensor, dim: int) -> Tensor:
    return aten.glu_backward(grad, self, dim)


def _per_channel(weight: Tensor, self: Tensor) -> Tensor:
    return weight.reshape([-1 if dim == 1 else 1 for dim in range(self.dim())])


@kernel(broadcasts=True)
def aclnnPrelu(self: Tensor, weight: Tensor, out: Out) -> None:
    dtype = torch.promote_types(self.dtype, weight.dtype)
    store(out, aten._prelu_kernel(self.to(dtype), _per_channel(weight, self).to(dtype)))


@kernel(broadcasts=True)
def aclnnPreluBackward(grad: Tensor, self: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    slopes = _per_channel(weight, self)
    grad_input, grad_slopes = aten._prelu_kernel_backward(grad, self, slopes)
    return grad_input, grad_slopes.sum_to_size(slopes.shape).reshape(weight.shape)


@kernel(broadcasts=True, in_place=True)
def aclnnRReluWithNoise(
    self: Tensor,
    noise: Out,
    lower: Scalar,
    upper: Scalar,
    training: bool,
    seed: int,
    offset: int,
    out: Out,
) -> None:
    if not training:
        write(out, _nn.leaky_relu, self, (lower + upper) / 2)
        return
    slopes = self.new_empty(self.shape).uniform_(lower, upper, generator=generator_at(seed, offset))
    store(noise, slopes.masked_fill_(self > 0, 1))
    write(out, torch.mul, self, noise)
