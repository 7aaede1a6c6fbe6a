"""Fused optimiser steps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .. import Float32, Out, OutList, _value_checks, aclop, kernel


def _check_like(weights: Tensor, *others: Tensor | None) -> None:
    for other in others:
        if other is not None and other.shape != weights.shape:
            raise ValueError(f"shape {list(other.shape)} is not the weights' {list(weights.shape)}")


def _or_nones(optional: list[Tensor] | None, weights: list[Tensor]) -> Sequence[Tensor | None]:
    return optional if optional else [None for _ in weights]


def _unscale(grad: Tensor, scale: Tensor | None) -> None:
    if scale is not None:
        grad.div_(scale.reshape(()))


@dataclass(frozen=True)
class _AdamStep:
    lr: float
    betas: tuple[float, float]
    # Each beta to the power of this step's number.
    powers: tuple[float, float]
    eps: float
    amsgrad: bool
    maximize: bool
    # Adam adds the decay to the gradient; AdamW takes it from the weights.
    gradient_decay: float = 0
    weight_decay: float = 0

    def apply(
        self, weights: Tensor, m: Tensor, v: Tensor, max_v: Tensor | None, grad: Tensor
    ) -> None:
        _check_like(weights, m, v, grad, max_v if self.amsgrad else None)
        # CANN computes in float32 whatever the dtype. For float32 these are the tensors themselves.
        wide_weights, wide_m, wide_v = weights.float(), m.float(), v.float()
        grad = -grad.float() if self.maximize else grad.float()
        if self.gradient_decay:
            grad = grad.add(wide_weights, alpha=self.gradient_decay)
        if self.weight_decay:
            wide_weights.mul_(1 - self.lr * self.weight_decay)
        wide_m.lerp_(grad, 1 - self.betas[0])
        variance = wide_v.mul_(self.betas[1]).addcmul_(grad, grad, value=1 - self.betas[1])
        if self.amsgrad:
            if max_v is None:
                raise ValueError("amsgrad needs the tensor of maxima")
            variance = torch.maximum(max_v, variance)
            max_v.copy_(variance)
        denominator = variance.sqrt().div_(math.sqrt(1 - self.powers[1])).add_(self.eps)
        wide_weights.addcdiv_(wide_m, denominator, value=-self.lr / (1 - self.powers[0]))
        torch._foreach_copy_([weights, m, v], [wide_weights, wide_m, wide_v])


@kernel(broadcasts=True)
def aclnnApplyAdamWV2(
    weights: Out,
    m: Out,
    v: Out,
    max_v: Out | None,
    grad: Tensor,
    step: Tensor,
    lr: Float32,
    beta1: Float32,
    beta2: Float32,
    weight_decay: Float32,
    eps: Float32,
    amsgrad: bool,
    maximize: bool,
) -> None:
    """`step` counts the steps before this one."""
    count = float(step) + 1
    powers = beta1**count, beta2**count
    adam = _AdamStep(lr, (beta1, beta2), powers, eps, amsgrad, maximize, weight_decay=weight_decay)
    adam.apply(weights, m, v, max_v, grad)


@kernel(check=_value_checks.adamw)
def aclnnApplyAdamW(
    weights: Out,
    m: Out,
    v: Out,
    beta1_power: Tensor,
    beta2_power: Tensor,
    lr: Tensor,
    weight_decay: Tensor,
    beta1: Tensor,
    beta2: Tensor,
    eps: Tensor,
    grad: Tensor,
    max_v: Out | None,
    amsgrad: bool,
    maximize: bool,
) -> None:
    """The powers are those of the step before this one."""
    betas = float(beta1), float(beta2)
    powers = float(beta1_power) * betas[0], float(beta2_power) * betas[1]
    adam = _AdamStep(
        float(lr), betas, powers, float(eps), amsgrad, maximize, weight_decay=float(weight_decay)
    )
    adam.apply(weights, m, v, max_v, grad)


@kernel(check=_value_checks.adam)
def aclnnApplyAdam(
    weights: Out,
    m: Out,
    v: Out,
    beta1_power: Tensor,
    beta2_power: Tensor,
    lr: Tensor,
    beta1: Tensor,
    beta2: Tensor,
    eps: Tensor,
    grad: Tensor,
    use_locking: bool,
    nesterov: bool,
) -> None:
    """TensorFlow's Adam, which adds `eps` before the bias correction."""
    m.lerp_(grad, 1 - float(beta1))
    v.lerp_(grad.square(), 1 - float(beta2))
    direction = m.lerp(grad, 1 - float(beta1)) if nesterov else m
    rate = float(lr) * math.sqrt(1 - float(beta2_power)) / (1 - float(beta1_power))
    weights.addcdiv_(direction, v.sqrt().add_(float(eps)), value=-rate)


# Below Ascend950 torch_npu launches these two by name. Their outputs are their first three inputs.
@aclop("ApplyAdamW", writes=True)
def apply_adam_w(*tensors: Any, amsgrad: bool = False, maximize: bool = False) -> None:
    aclnnApplyAdamW(*tensors[:-3], amsgrad=amsgrad, maximize=maximize)  # type: ignore[misc]


@aclop("ApplyAdamD", writes=True)
def apply_adam(*tensors: Any, use_locking: bool = False, use_nesterov: bool = False) -> None:
    aclnnApplyAdam(*tensors[:-3], use_locking=use_locking, nesterov=use_nesterov)  # type: ignore[misc]


@kernel(broadcasts=True)
def aclnnFusedAdam(
    weights: OutList,
    grads: OutList,
    ms: OutList,
    vs: OutList,
    max_vs: OutList | None,
    steps: list[Tensor],
    grad_scale: Tensor | None,
    found_inf: Tensor | None,
    lr: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    eps: float,
    amsgrad: bool,
    maximize: bool,
) -> None:
    if found_inf is not None and found_inf.item():
        return
    states = zip(weights, ms, vs, _or_nones(max_vs, weights), strict=True)
    for state, grad, step in zip(states, grads, steps, strict=True):
        _unscale(grad, grad_scale)
        powers = beta1 ** float(step), beta2 ** float(step)
        adam = _AdamStep(
            lr, (beta1, beta2), powers, eps, amsgrad, maximize, gradient_decay=weight_decay
        )
        adam.apply(*state, grad)


@kernel(broadcasts=True)
def aclnnFusedSgd(
    weights: OutList,
    grads: OutList,
    velocities: OutList | None,
    grad_scale: Tensor | None,
    weight_decay: Float32,
    momentum: Float32,
    lr: Float32,
    dampening: Float32,
    nesterov: bool,
    maximize: bool,
    is_first_step: bool,
) -> None:
    for weight, grad, velocity in zip(weights, grads, _or_nones(velocities, weights), strict=True):
        _check_like(weight, grad, velocity)
        _unscale(grad, grad_scale)
        direction = -grad if maximize else grad
        if weight_decay:
            direction = direction.add(weight, alpha=weight_decay)
        if velocity is not None:
            if is_first_step:
                velocity.copy_(direction)
            else:
                velocity.mul_(momentum).add_(direction, alpha=1 - dampening)
            direction = direction.add(velocity, alpha=momentum) if nesterov else velocity
        weight.add_(direction, alpha=-lr)


@aclop("ApplyAdamV2", outputs=3)
def _bert_adam(
    weights: Tensor, m: Tensor, v: Tensor, *rest: Tensor, adam_mode: str
) -> tuple[Tensor, ...]:
    """Adam without bias correction. mBART's form has a step size of its own, and does not clip."""
    lr, beta1, beta2, eps, grad, max_norm, norm, decay, *step_size = rest
    is_bert = adam_mode == "adam"
    if not is_bert and not step_size:
        raise ValueError("mbart_adam needs a step size")
    if is_bert and 0 < max_norm < norm:
        grad = grad * max_norm / norm
    m, v = beta1 * m + (1 - beta1) * grad, beta2 * v + (1 - beta2) * grad.square()
    step = (lr if is_bert else step_size[0]) * m / (v.sqrt() + eps)
    return weights - step - lr * decay * weights, m, v
