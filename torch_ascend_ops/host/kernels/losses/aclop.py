"""aclop kernels for losses."""

import math
from typing import Any

import torch.nn.functional as F
from torch import Tensor

from ...math.autograd import gradients
from .. import Operation, aclop, aten
from .plain import aclnnBinaryCrossEntropyWithLogitsBackward, aclnnMultilabelMarginLoss

_REDUCTIONS = {"none": 0, "mean": 1, "sum": 2}
# CTC's table of forward probabilities has rows of a multiple of this length.
_ALPHA_ALIGNMENT = 8


def _declare_loss(name: str, grad_name: str, grad_at: int, loss: Operation, **fixed: Any) -> None:
    """The gradient's operator takes the loss's inputs, with the gradient put in at `grad_at`."""
    aclop(name, **fixed)(loss)

    @aclop(grad_name)
    def backward(*tensors: Tensor, **options: Any) -> Tensor:
        x, *others = tensors[:grad_at] + tensors[grad_at + 1 :]
        return gradients(lambda x: loss(x, *others, **options), tensors[grad_at], x)[0]


def _smooth_l1(x: Tensor, target: Tensor, reduction: str, sigma: float) -> Tensor:
    return aten.smooth_l1_loss(x, target, _REDUCTIONS[reduction], sigma)


def _reduced(loss: Operation) -> Operation:
    return lambda *tensors, reduction: loss(*tensors, _REDUCTIONS[reduction])


_declare_loss(
    "BinaryCrossEntropy", "BinaryCrossEntropyGrad", 2, _reduced(aten.binary_cross_entropy)
)
_declare_loss("KLDiv", "KlDivLossGrad", 0, F.kl_div)
_declare_loss("LpLoss", "L1LossGrad", 0, F.l1_loss, p=1)
_declare_loss("MseLoss", "MseLossGrad", 2, _reduced(aten.mse_loss))
_declare_loss("SmoothL1LossV2", "SmoothL1LossGradV2", 2, _smooth_l1)
_declare_loss("SoftMarginLoss", "SoftMarginLossGrad", 2, _reduced(aten.soft_margin_loss))


aclop("MultilabelMarginLoss", outputs=2)(_reduced(aclnnMultilabelMarginLoss))
aclop("SigmoidCrossEntropyWithLogitsV2")(_reduced(aten.binary_cross_entropy_with_logits))


@aclop("SigmoidCrossEntropyWithLogitsGradV2")
def _with_logits_grad(
    x: Tensor, target: Tensor, grad: Tensor, weight: Tensor, positive: Tensor, reduction: str
) -> Tensor:
    tensors = grad, x, target, weight, positive
    return aclnnBinaryCrossEntropyWithLogitsBackward(*tensors, _REDUCTIONS[reduction])


def _labels(x: Tensor, target: Tensor) -> Tensor:
    return target.long().reshape(x.shape[:-1])


@aclop("NLLLoss", outputs=2)
def _nll(
    x: Tensor, target: Tensor, weight: Tensor, reduction: str, ignore_index: int = -100
) -> tuple[Tensor, Tensor]:
    return aten.nll_loss_forward(
        x, _labels(x, target), weight, _REDUCTIONS[reduction], ignore_index
    )


@aclop("NLLLossGrad")
def _nll_grad(
    x: Tensor,
    grad: Tensor,
    target: Tensor,
    weight: Tensor,
    total: Tensor,
    reduction: str,
    ignore_index: int = -100,
) -> Tensor:
    options = _REDUCTIONS[reduction], ignore_index
    return aten.nll_loss_backward(grad.view(-1), x, _labels(x, target), weight, *options, total)


@aclop("SoftmaxCrossEntropyWithLogits", outputs=2)
def _softmax_cross_entropy(x: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    return -(labels * x.log_softmax(-1)).sum(-1), x.softmax(-1) - labels


@aclop("CTCLossV2", outputs=2)
def _ctc(*tensors: Tensor, blank: int, zero_infinity: bool) -> tuple[Tensor, Tensor]:
    log_probs, targets, input_lengths, target_lengths = tensors
    # torch_npu adds the longest target's length, times the number of classes, to `blank`.
    lengths = input_lengths.tolist(), target_lengths.tolist()
    loss, alpha = aten._ctc_loss(
        log_probs, targets, *lengths, blank % log_probs.size(2), zero_infinity
    )
    return loss, F.pad(alpha, [0, -alpha.size(2) % _ALPHA_ALIGNMENT], value=-math.inf)


@aclop("CTCLossV2Grad")
def _ctc_grad(*tensors: Tensor, blank: int, zero_infinity: bool) -> Tensor:
    grad, log_probs, targets, input_lengths, target_lengths, loss, alpha = tensors
    lengths = input_lengths.tolist(), target_lengths.tolist()
    log_probs = log_probs.view(len(log_probs), len(input_lengths), -1)
    saved = loss.view(-1), alpha[..., : 2 * max(lengths[1]) + 1].contiguous()
    return aten._ctc_loss_backward(
        grad.view(-1), log_probs, targets, *lengths, *saved, blank, zero_infinity
    )
