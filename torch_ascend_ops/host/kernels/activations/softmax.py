"""Softmax and log-softmax, plain or fused with a scale, a mask or a bias."""

import torch
from torch import Tensor

from ...math.precision import dense
from .. import Maybe, Out, aclop, kernel, wide

# What CANN gives a masked score. So a row that is wholly masked comes out uniform, and not NaN.
_MASKED = -10000.0


def _declare(name: str, operator: str) -> None:
    """Written straight to the output: over a vocabulary it is large."""
    softmax = getattr(torch, operator)
    softmax_backward = getattr(torch.ops.aten, f"{operator}_backward_data")
    out_name = "grad_input" if operator == "_softmax" else "out"

    @kernel(name)
    def forward(self: Tensor, dim: int, out: Out) -> None:
        with dense(out, out.dtype) as result:
            softmax(self.to(out.dtype), dim, False, out=result)

    @kernel(f"{name}Backward")
    def backward(grad: Tensor, output: Tensor, dim: int, out: Out) -> None:
        with dense(out, grad.dtype) as result:
            softmax_backward(grad, output.to(grad.dtype), dim, grad.dtype, **{out_name: result})


_declare("aclnnSoftmax", "_softmax")
_declare("aclnnLogSoftmax", "_log_softmax")


def _mask(scores: Tensor, mask: Tensor, is_causal: bool) -> Tensor:
    return scores.new_ones(scores.shape[-2:]).triu(1).bool() if is_causal else mask.bool()


@aclop("ScaledMaskedSoftmax")
@kernel()
def aclnnScaledMaskedSoftmax(
    x: Tensor, mask: Tensor, scale: float, fixed_triu_mask: bool
) -> Tensor:
    return (wide(x) * scale).masked_fill_(_mask(x, mask, fixed_triu_mask), _MASKED).softmax(-1)


@aclop("ScaledMaskedSoftmaxGrad")
@kernel()
def aclnnScaledMaskedSoftmaxBackward(
    grad: Tensor, y: Tensor, mask: Tensor, scale: float, fixed_triu_mask: bool
) -> Tensor:
    dx = torch._softmax_backward_data(wide(grad), wide(y), -1, torch.float32)
    return dx.mul_(scale).masked_fill_(_mask(y, mask, fixed_triu_mask), 0)


@kernel()
def aclnnMaskedSoftmaxWithRelPosBias(
    x: Tensor, mask: Maybe, bias: Tensor, scale: float, precision: int
) -> Tensor:
    """x is [batch, window, head, row, column], or has its first two merged. All is in float32."""
    heads, *square = x.shape[-3:]
    scores = (wide(x) * scale).add_(bias.reshape(heads, *square))
    if mask is not None:
        windows = mask.reshape(-1, 1, *square)
        scores = scores.reshape(-1, len(windows), heads, *square).add_(windows)
    return scores.softmax(-1).view(x.shape)
