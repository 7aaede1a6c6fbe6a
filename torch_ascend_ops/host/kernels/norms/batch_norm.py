"""Batch normalisation, which serves instance normalisation too, and SyncBatchNorm's steps."""

import torch
from torch import Tensor

from ..._chip import is_950
from ...math.precision import Gradients, dense
from .. import Float32, Out, kernel, store, wide


def _other_dims(input: Tensor) -> list[int]:
    return [0, *range(2, input.dim())]


def _per_channel(values: Tensor, input: Tensor) -> Tensor:
    return wide(values).reshape(input.shape[1], *[1] * (input.dim() - 2))


def _update_running(
    running: tuple[Tensor | None, Tensor | None],
    mean: Tensor,
    variance: Tensor,
    count: Tensor,
    momentum: float,
) -> None:
    for target, value in zip(running, (mean, variance * count / (count - 1)), strict=True):
        if target is not None:
            store(target, wide(target).lerp(value, momentum))


@kernel()
def aclnnBatchNorm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Out | None,
    running_var: Out | None,
    training: bool,
    momentum: float,
    eps: float,
    out: Out,
    saved_mean: Out | None,
    saved_spread: Out | None,
) -> None:
    """The saved spread is the variance below Ascend950, and 1 / deviation from there on."""
    channels = input.shape[1]
    # ATen leaves this check to its callers, and would read past the end.
    for values in (weight, bias, running_mean, running_var):
        if values is not None and values.numel() != channels:
            raise ValueError(f"a parameter has {values.numel()} elements for {channels} channels")
    if not training and (running_mean is None or running_var is None):
        raise ValueError("evaluation needs running statistics")
    if input.numel() == 0:
        return
    running = wide(running_mean), wide(running_var)
    parameters = wide(weight), wide(bias), *running, training, momentum, eps
    x = wide(input).contiguous()
    mean, invstd = x.new_empty(0), x.new_empty(0)
    with dense(out, x.dtype) as result:
        torch.native_batch_norm(x, *parameters, out=(result, mean, invstd))
    if not training:
        return
    spread = invstd if is_950() else invstd.pow(-2).sub_(eps).clamp_(min=0)
    targets = running_mean, running_var, saved_mean, saved_spread
    for target, value in zip(targets, (*running, mean, spread), strict=True):
        if target is not None and value is not None:
            store(target, value)


@kernel()
def aclnnBatchNormBackward(
    grad: Tensor,
    input: Tensor,
    weight: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    saved_mean: Tensor | None,
    saved_spread: Tensor | None,
    training: bool,
    eps: float,
    mask: list[bool],
) -> Gradients:
    if input.numel() == 0:
        return None, input.new_zeros(input.shape[1]), input.new_zeros(input.shape[1])
    invstd = wide(saved_spread)
    if training and invstd is not None and not is_950():
        invstd = (invstd + eps).rsqrt_()
    # ATen's quick path needs both in one layout.
    tensors = grad.contiguous(), input.contiguous(), weight, running_mean, running_var, saved_mean
    return torch.ops.aten.native_batch_norm_backward(
        *map(wide, tensors), invstd, training, eps, mask
    )


@kernel()
def aclnnBatchNormStats(input: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    variance, mean = torch.var_mean(wide(input), _other_dims(input), correction=0)
    return mean, (variance + eps).rsqrt()


@kernel()
def aclnnBatchNormElemt(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mean: Tensor,
    invstd: Tensor,
    eps: float,
) -> Tensor:
    result = (input - _per_channel(mean, input)) * _per_channel(invstd, input)
    if weight is not None:
        result *= _per_channel(weight, input)
    return result if bias is None else result + _per_channel(bias, input)


@kernel()
def aclnnBatchNormGatherStatsWithCounts(
    input: Tensor,
    means: Tensor,
    invstds: Tensor,
    running_mean: Out | None,
    running_var: Out | None,
    momentum: float,
    eps: float,
    counts: Tensor,
) -> tuple[Tensor, Tensor]:
    total = counts.float().sum()
    shares = counts.float() / total
    mean = shares @ wide(means)
    variance = shares @ (wide(invstds).pow(-2) - eps + (means - mean).square())
    _update_running((running_mean, running_var), mean, variance, total, momentum)
    return mean, (variance + eps).rsqrt()


@kernel()
def aclnnBatchNormReduce(x: Tensor) -> tuple[Tensor, Tensor]:
    return wide(x).sum(_other_dims(x)), wide(x).square().sum(_other_dims(x))


@kernel()
def aclnnSyncBatchNormGatherStats(
    sums: Tensor,
    square_sums: Tensor,
    counts: Tensor,
    running_mean: Out,
    running_var: Out,
    momentum: Float32,
    eps: Float32,
) -> tuple[Tensor, Tensor]:
    ranks, channels = sums.shape
    shapes = square_sums.shape, counts.shape, running_mean.shape, running_var.shape
    if shapes != ((ranks, channels), (ranks,), (channels,), (channels,)):
        raise ValueError(
            f"the other shapes do not fit sums of {ranks} ranks and {channels} channels"
        )
    total = counts.float().sum()
    mean = wide(sums).sum(0) / total
    variance = wide(square_sums).sum(0) / total - mean.square()
    _update_running((running_mean, running_var), mean, variance, total, momentum)
    return mean, (variance + eps).rsqrt()


@kernel()
def aclnnBatchNormReduceBackward(
    grad: Tensor,
    input: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor | None,
    for_input: bool,
    for_weight: bool,
    for_bias: bool,
) -> tuple[Tensor | None, Tensor | None, Tensor | None, Tensor | None]:
    total = wide(grad).sum(_other_dims(input))
    moment = (grad * (input - _per_channel(mean, input))).sum(_other_dims(input))
    return total, moment, moment * invstd, total


@kernel()
def aclnnBatchNormElemtBackward(
    grad: Tensor,
    input: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor | None,
    total: Tensor,
    moment: Tensor,
    counts: Tensor,
) -> Tensor:
    mean, invstd, total, moment = (_per_channel(t, input) for t in (mean, invstd, total, moment))
    correction = (total + (input - mean) * invstd.square() * moment) / counts.float().sum()
    result = (grad - correction) * invstd
    return result if weight is None else result * _per_channel(weight, input)
