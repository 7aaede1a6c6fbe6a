"""Softmax and log-softmax, written straight to the output: over a vocabulary it is large."""

import torch
from torch import Tensor

from ...math.precision import dense
from .. import Out, kernel


def _declare(name: str, operator: str) -> None:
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
