"""aclop's normalisations. Unlike aclnn's, most save a variance where torch saves 1 / deviation."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import aclop
from .batch_norm import aclnnBatchNormElemt, other_dims, per_channel
from .fused import group_norm, layer_norm_gradients

Tensors = tuple[Tensor, ...]

# LayerNormGrad is not told the forward call's epsilon. This is torch's default.
_LAYER_NORM_EPSILON = 1e-5


def _channel_sums(x: Tensor) -> Tensor:
    return x.sum(other_dims(x), dtype=torch.float64).float()


@aclop("BNInfer")
def _batch_norm(x: Tensor, *parameters: Tensor, epsilon: float) -> Tensor:
    scale, offset, mean, variance = parameters
    return aclnnBatchNormElemt(x, scale, offset, mean, (variance + epsilon).rsqrt(), epsilon)


@aclop("BNInferGrad")
def _batch_norm_infer_grad(grad: Tensor, scale: Tensor, variance: Tensor, epsilon: float) -> Tensor:
    return grad * per_channel(scale * (variance + epsilon).rsqrt(), grad)


@aclop("BNTrainingReduce", "BN3DTrainingReduce", outputs=2)
def _moments(x: Tensor, epsilon: float = 0) -> Tensors:
    return _channel_sums(x), _channel_sums(x.square())


def _statistics(total: Tensor, squares: Tensor, count: float) -> Tensors:
    mean = total.double() / count
    return mean.float(), (squares / count - mean.square()).clamp(min=0).float()


def _updated(
    running: Sequence[Tensor], mean: Tensor, variance: Tensor, count: float, rate: float
) -> Tensors:
    unbiased = variance * count / max(count - 1, 1)
    return running[0].lerp(mean, rate), running[1].lerp(unbiased, rate)


@aclop("BNTrainingUpdate", "BN3DTrainingUpdate", outputs=5)
def _batch_norm_update(*tensors: Tensor, epsilon: float, factor: float) -> Tensors:
    x, total, squares, scale, offset, *running = tensors
    count = x.numel() / x.size(1)
    mean, variance = _statistics(total, squares, count)
    y = _batch_norm(x, scale, offset, mean, variance, epsilon=epsilon)
    return y, *_updated(running, mean, variance, count, factor), mean, variance


@aclop("BNTrainingUpdateGrad", "BN3DTrainingUpdateGrad", outputs=2)
def _batch_norm_parameter_grads(grad: Tensor, x: Tensor, *saved: Tensor, epsilon: float) -> Tensors:
    mean, variance = (per_channel(each, x) for each in saved)
    return _channel_sums(grad * (x - mean) * (variance + epsilon).rsqrt()), _channel_sums(grad)


@aclop("BNTrainingReduceGrad", "BN3DTrainingReduceGrad")
def _batch_norm_input_grad(grad: Tensor, x: Tensor, *rest: Tensor, epsilon: float) -> Tensor:
    d_scale, d_offset, scale, mean, variance = (per_channel(each, x) for each in rest)
    rstd = (variance + epsilon).rsqrt()
    return (grad - (d_offset + (x - mean) * rstd * d_scale) * x.size(1) / x.numel()) * scale * rstd


@aclop("ReduceMeanWithCount")
def _weighted_mean(
    x: Tensor, counts: Tensor, total: Tensor, axes: list[int], keep_dims: bool
) -> Tensor:
    return (x * counts / total).sum(axes, keep_dims)


@aclop("SyncBatchNormGatherStatsWithCounts", outputs=2)
def _gather_spreads(*tensors: Tensor, momentum: float, epsilon: float) -> Tensors:
    means, rstds, counts, mean, total, running = tensors
    squares = (counts * (rstds.pow(-2) - epsilon + (means - mean).square())).sum(0, keepdim=True)
    return (squares / total + epsilon).rsqrt(), running.lerp(squares / (total - 1), momentum)


@aclop("SyncBNTrainingUpdate")
def _update_mean(mean: Tensor, running: Tensor, momentum: float) -> Tensor:
    return running.lerp(mean, momentum)


@aclop("SyncBatchNormGatherStats", outputs=4)
def _gather_moments(
    totals: Tensor, squares: Tensor, counts: Tensor, *running: Tensor, momentum: float, eps: float
) -> Tensors:
    count = float(counts.sum())
    mean, variance = _statistics(totals.sum(0), squares.sum(0), count)
    return mean, (variance + eps).rsqrt(), *_updated(running, mean, variance, count, momentum)


@aclop("SyncBatchNormBackwardReduce", outputs=2)
def _centre_moment(total: Tensor, moment: Tensor, mean: Tensor, rstd: Tensor) -> Tensors:
    centred = moment - mean * total
    return centred, centred * rstd


@aclop("SyncBatchNormBackwardElemt")
def _sync_input_grad(grad: Tensor, x: Tensor, *statistics: Tensor) -> Tensor:
    mean, rstd, scale, mean_grad, mean_moment = statistics
    return (grad - mean_grad - (x - mean) * rstd.square() * mean_moment) * rstd * scale


@aclop("LayerNorm", outputs=3)
def _layer_norm(
    x: Tensor, *affine: Tensor, begin_norm_axis: int, begin_params_axis: int, epsilon: float
) -> Tensors:
    rows = x.reshape(x.shape[:begin_norm_axis].numel(), -1)
    variance, mean = torch.var_mean(rows, 1, correction=0, keepdim=True)
    scale, offset = (each.reshape(x.shape[begin_params_axis:]) for each in affine)
    y = ((rows - mean) * (variance + epsilon).rsqrt()).view(x.shape) * scale + offset
    return y, mean, variance


@aclop("LayerNormV3", outputs=3)
def _layer_norm_with_rstd(*tensors: Tensor, epsilon: float, **axes: Any) -> Tensors:
    y, mean, variance = _layer_norm(*tensors, epsilon=epsilon, **axes)
    return y, mean, (variance + epsilon).rsqrt()


@aclop("LayerNormGrad", outputs=3)
def _layer_norm_grad(
    grad: Tensor, x: Tensor, variance: Tensor, mean: Tensor, scale: Tensor
) -> Tensors:
    return layer_norm_gradients(grad, x, scale, mean, (variance + _LAYER_NORM_EPSILON).rsqrt())


@aclop("AddLayerNorm", outputs=4)
def _add_layer_norm(*tensors: Tensor, epsilon: float, additional_output: bool) -> Tensors:
    x, y, scale, offset = tensors
    return *torch.native_layer_norm(x + y, scale.shape, scale, offset, epsilon), x + y


@aclop("GroupNorm", outputs=3, is_training=True)
def _group_norm_with_variance(x: Tensor, *affine: Tensor, num_groups: int, eps: float) -> Tensors:
    y, mean, _ = group_norm(x, affine[0], affine[1], num_groups, eps)
    return y, mean, x.view(len(x), num_groups, -1).var(2, correction=0)


@aclop("NormalizeBatch")
def _normalise_sequences(x: Tensor, lengths: Tensor, normalize_type: str, epsilon: float) -> Tensor:
    """[batch, features, time], by the statistics of each sequence's first `lengths` steps."""
    dims = {"per_feature": [1], "all_features": [0, 1]}[normalize_type]

    def normalised(sequence: Tensor, length: int) -> Tensor:
        deviation, mean = torch.std_mean(sequence[:, :length], dims, keepdim=True)
        return (sequence - mean) / (deviation + epsilon)

    return torch.stack(list(map(normalised, x, lengths.tolist())))
