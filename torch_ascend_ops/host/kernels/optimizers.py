"""Fused optimiser steps, and the loss scaling of mixed-precision training."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from .._dtype_sets import FLOATS
from .._kernel import kernel, store
from .._types import Float32, Out, OutList


def _check_like(weights: Tensor, *others: Tensor | None) -> None:
    for other in others:
        if other is not None and other.shape != weights.shape:
            raise ValueError(f"shape {list(other.shape)} is not the weights' {list(weights.shape)}")


@kernel(dtypes={"weights": FLOATS, "step": {torch.float32, torch.int64}}, broadcasts=True)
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
    _check_like(weights, m, v, max_v, grad)
    if amsgrad and max_v is None:
        raise ValueError("amsgrad needs the tensor of maxima")
    count = step.item() + 1
    # CANN computes in float32 whatever the dtype. For float32 these are the tensors themselves.
    wide_weights, wide_m, wide_v, grad = weights.float(), m.float(), v.float(), grad.float()
    wide_m.lerp_(-grad if maximize else grad, 1 - beta1)
    wide_v.mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
    variance = wide_v
    if amsgrad and max_v is not None:
        variance = torch.maximum(max_v, wide_v)
        max_v.copy_(variance)
    denominator = variance.sqrt().div_(math.sqrt(1 - beta2**count)).add_(eps)
    wide_weights.mul_(1 - lr * weight_decay)
    wide_weights.addcdiv_(wide_m, denominator, value=-lr / (1 - beta1**count))
    torch._foreach_copy_([weights, m, v], [wide_weights, wide_m, wide_v])


@kernel(dtypes=FLOATS, broadcasts=True)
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
    optional_velocities: Sequence[Tensor | None] = velocities or [None] * len(weights)
    for weight, grad, velocity in zip(weights, grads, optional_velocities, strict=True):
        _check_like(weight, grad, velocity)
        if grad_scale is not None:
            grad.div_(grad_scale.reshape(()))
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


@kernel(broadcasts=True)
def aclnnForeachNonFiniteCheckAndUnscale(
    grads: OutList, found_inf: Out, inverse_scale: Tensor
) -> None:
    torch._amp_foreach_non_finite_check_and_unscale_(grads, found_inf, inverse_scale)


@kernel()
def aclnnAmpUpdateScale(
    scale: Tensor,
    growth_tracker: Tensor,
    found_inf: Tensor,
    growth_factor: float,
    backoff_factor: float,
    growth_interval: int,
    new_scale: Out,
    new_growth_tracker: Out,
) -> None:
    store(new_scale, scale)
    store(new_growth_tracker, growth_tracker)
    torch._amp_update_scale_(
        new_scale, new_growth_tracker, found_inf, growth_factor, backoff_factor, growth_interval
    )
