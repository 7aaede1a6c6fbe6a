"""Normalisation layers give what they give on the CPU, forward and backward."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from support.layers import IMAGE, LINE, VOLUME, WAYS
from support.parity import leaf

pytestmark = pytest.mark.matrix("ascend950", without="910b|float16|transposes")


def randomised(module):
    for parameter in module.parameters():
        nn.init.uniform_(parameter, 0.5, 1.5)
    return module


LAYERS = {
    "batch_norm": (lambda: randomised(nn.BatchNorm2d(4)), IMAGE),
    "batch_norm, evaluating": (lambda: randomised(nn.BatchNorm1d(4)).eval(), LINE),
    "batch_norm, bare": (
        lambda: nn.BatchNorm3d(4, affine=False, track_running_stats=False),
        VOLUME,
    ),
    "instance_norm": (lambda: nn.InstanceNorm2d(4, affine=True, track_running_stats=True), IMAGE),
    "layer_norm": (lambda: randomised(nn.LayerNorm((9, 8))), IMAGE),
    "group_norm": (lambda: randomised(nn.GroupNorm(2, 4)), IMAGE),
    "rms_norm": (lambda: randomised(nn.RMSNorm(8, eps=1e-6)), IMAGE),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, way):
    make, shape = LAYERS[name]
    WAYS[way](make(), shape)


def test_the_steps_of_sync_batch_norm_make_batch_norm():
    x, weight, bias, grad = leaf(5, 3, 4), leaf(3), leaf(3), torch.randn(5, 3, 4)
    running = [torch.zeros(3), torch.ones(3)]
    our_running = [tensor.npu() for tensor in running]
    expected = F.batch_norm(x, *running, weight, bias, training=True)
    gradients = torch.autograd.grad(expected, (x, weight, bias), grad)

    x, weight, bias, grad = (tensor.detach().npu() for tensor in (x, weight, bias, grad))
    shards = [torch.batch_norm_stats(shard, 1e-5) for shard in x.split([2, 3])]
    means, invstds = map(torch.stack, zip(*shards, strict=True))
    counts = torch.tensor([8.0, 12.0]).npu()
    stats = torch.batch_norm_gather_stats_with_counts(
        x, means, invstds, *our_running, 0.1, 1e-5, counts
    )
    result = torch.batch_norm_elemt(x, weight, bias, *stats, 1e-5)
    *sums, d_weight, d_bias = torch.batch_norm_backward_reduce(grad, x, *stats, weight, *[True] * 3)
    dx = torch.batch_norm_backward_elemt(grad, x, *stats, weight, *sums, counts.int())
    torch.testing.assert_close(
        [result, dx, d_weight, d_bias, *our_running],
        [expected, *gradients, *running],
        check_device=False,
    )


def test_torch_npus_own_steps_of_sync_batch_norm():
    x, running = torch.randn(5, 3, 1, 4), [torch.zeros(3), torch.ones(3)]
    our_running = [tensor.npu() for tensor in running]
    expected = torch.native_batch_norm(x, None, None, *running, True, 0.1, 1e-5)[1:]

    shards = [torch.ops.npu.batch_norm_reduce(shard, 1e-5) for shard in x.npu().split([2, 3])]
    sums, counts = map(torch.stack, zip(*shards, strict=True)), torch.tensor([8, 12]).npu()
    stats = torch.ops.npu.batch_norm_gather_stats_update(
        x.npu(), *sums, *our_running, 0.1, 1e-5, counts
    )
    torch.testing.assert_close([*stats, *our_running], [*expected, *running], check_device=False)


def test_batch_norm_saves_the_variance_as_the_910b_does():
    x = torch.randn(6, 3)
    saved = torch.native_batch_norm(x.npu(), None, None, None, None, True, 0.1, 1e-5)[2]
    torch.testing.assert_close(saved.cpu(), x.var(0, correction=0))
