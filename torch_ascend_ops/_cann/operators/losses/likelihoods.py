"""Negative log likelihood and CTC, whose gradients in torch trust the shapes that they are given."""

from torch import Tensor

from .. import Call, Out, require, require_shape

_NLL = "x target weight reduction ignore_index"
_CTC = "log_probs targets input_lengths target_lengths"


class Nll(Call):
    prototypes = {"aclnnNLLLoss": _NLL, "aclnnNLLLoss2d": _NLL}

    x: Tensor
    target: Tensor
    weight: Tensor
    reduction: int
    ignore_index: int


class NllGradient(Nll):
    prototypes = {f"{name}Backward": f"grad {_NLL} total_weight out" for name in Nll.prototypes}

    grad: Tensor
    total_weight: Tensor
    out: Out

    def check(self) -> None:
        require_shape("out", self.out, *self.x.shape)
        if self.x.dim() == 1:
            require(self.target.numel() == 1, "one row of scores needs one target")
            return
        require_shape("target", self.target, len(self.x), *self.x.shape[2:])
        if self.reduction == 0:
            require_shape("the gradient", self.grad, *self.target.shape)


class Alignment(Call):
    log_probs: Tensor
    targets: Tensor
    input_lengths: list[int]
    target_lengths: list[int]
    blank: int
    zero_infinity: bool


class Ctc(Alignment, of="aclnnCtcLoss"):
    losses: Out
    log_alpha: Out


class CtcGradient(Alignment):
    prototypes = {"aclnnCtcLossBackward": f"grad {_CTC} losses log_alpha blank zero_infinity"}

    grad: Tensor
    losses: Tensor
    log_alpha: Tensor

    def check(self) -> None:
        steps, batch, classes = self.log_probs.shape
        inputs, lengths = self.input_lengths, self.target_lengths
        require(len(inputs) == len(lengths) == batch, f"there are {batch} sequences")
        require(0 <= self.blank < classes, f"blank is {self.blank}, which is not a class")
        require(min(*inputs, *lengths) >= 0 and max(inputs) <= steps, "a length is out of range")
        require_shape("the gradient", self.grad, batch)
        require_shape("the loss", self.losses, batch)
        width = max(self.log_alpha.shape[-1], 2 * max(lengths) + 1)
        require_shape("logAlpha", self.log_alpha, batch, steps, width)
        *rows, count = self.targets.shape
        needed = max(lengths) if rows else sum(lengths)
        require(rows in ([], [batch]) and count >= needed, "targets does not fit its lengths")
