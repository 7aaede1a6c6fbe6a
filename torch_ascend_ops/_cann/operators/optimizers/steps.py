"""Fused optimiser steps."""

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor

from .. import Call, Float32, Maybe, Out, OutList, require, require_shape

_ADAM = "weights m v beta1_power beta2_power lr beta1 beta2 eps grad"
_ADAMW = "weights m v beta1_power beta2_power lr weight_decay beta1 beta2 eps grad max_v"


def _check_state(weights: Tensor, *others: Tensor | None) -> None:
    for other in others:
        require_shape("a gradient or a state", other, *weights.shape)


def _check_adam(amsgrad: bool, *state: Tensor, max_v: Tensor | None) -> None:
    require(max_v is not None or not amsgrad, "amsgrad needs the tensor of maxima")
    _check_state(*state, max_v if amsgrad else None)


class OneAdam(Call):
    weights: Out
    m: Out
    v: Out
    max_v: Out | None = None
    grad: Tensor
    amsgrad: bool = False
    maximize: bool = False

    def check(self) -> None:
        _check_adam(self.amsgrad, self.weights, self.m, self.v, self.grad, max_v=self.max_v)


class AdamWV2(OneAdam):
    prototypes = {
        "aclnnApplyAdamWV2": "weights m v max_v grad step lr beta1 beta2 weight_decay eps "
        "amsgrad maximize"
    }

    # The number of steps before this one.
    step: Tensor
    lr: Float32
    beta1: Float32
    beta2: Float32
    weight_decay: Float32
    eps: Float32


class Adam(OneAdam):
    """The settings come as tensors."""

    prototypes = {
        "aclnnApplyAdam": f"{_ADAM} use_locking use_nesterov",
        "aclnnApplyAdamW": f"{_ADAMW} amsgrad maximize",
        "ApplyAdamD": _ADAM,
        "ApplyAdamW": _ADAMW,
    }

    beta1_power: Tensor
    beta2_power: Tensor
    lr: Tensor
    weight_decay: Tensor = None  # type: ignore[assignment]
    beta1: Tensor
    beta2: Tensor
    eps: Tensor
    use_locking: bool = False
    use_nesterov: bool = False

    def check(self) -> None:
        super().check()
        powers = self.beta1_power, self.beta2_power
        for each in (*powers, self.lr, self.weight_decay, self.beta1, self.beta2, self.eps):
            require(each is None or each.numel() == 1, "each setting must have one element")


class Fused(Call):
    """A step for each tensor of a list."""

    weights: OutList
    grads: OutList

    def each(self, *lists: list[Tensor], optional: list[Tensor] | None) -> Iterator[Any]:
        """A tensor's weights and gradient, with its item of each further list."""
        last: Sequence[Maybe] = optional or [None for _ in self.weights]
        return zip(self.weights, self.grads, *lists, last, strict=True)


class FusedAdam(Fused, of="aclnnFusedAdam"):
    ms: OutList
    vs: OutList
    max_vs: OutList | None
    steps: list[Tensor]
    grad_scale: Maybe
    found_inf: Maybe
    lr: float
    beta1: float
    beta2: float
    weight_decay: float
    eps: float
    amsgrad: bool
    maximize: bool

    def check(self) -> None:
        for *state, max_v in self.each(self.ms, self.vs, optional=self.max_vs):
            _check_adam(self.amsgrad, *state, max_v=max_v)


class FusedSgd(Fused, of="aclnnFusedSgd"):
    velocities: OutList | None
    grad_scale: Maybe
    weight_decay: Float32
    momentum: Float32
    lr: Float32
    dampening: Float32
    nesterov: bool
    maximize: bool
    is_first_step: bool

    def check(self) -> None:
        for state in self.each(optional=self.velocities):
            _check_state(*state)
