"""Layers and losses give what they give on the CPU, forward and backward."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="910b|16_bits|transposes")


def randomised(module):
    for parameter in module.parameters():
        nn.init.uniform_(parameter, 0.5, 1.5)
    return module


def resize(mode, **options):
    return lambda: lambda x: F.interpolate(x, scale_factor=1.7, mode=mode, **options)


LINE, IMAGE, VOLUME = (2, 4, 9), (2, 4, 9, 8), (2, 4, 5, 6, 7)
LAYERS = {
    "conv1d": (lambda: nn.Conv1d(4, 6, 3, stride=2), LINE),
    "conv2d, grouped": (lambda: nn.Conv2d(4, 6, 3, dilation=2, groups=2, bias=False), IMAGE),
    "conv2d, circular": (lambda: nn.Conv2d(4, 2, 3, padding=1, padding_mode="circular"), IMAGE),
    "conv3d": (lambda: nn.Conv3d(4, 2, 2, padding=1), VOLUME),
    "conv2d, transposed": (lambda: nn.ConvTranspose2d(4, 6, 3, 2, 1, 1, groups=2), IMAGE),
    "max_pool1d": (lambda: nn.MaxPool1d(2), LINE),
    "max_pool2d": (lambda: nn.MaxPool2d(3, 2, 1, ceil_mode=True), IMAGE),
    "max_pool2d, unbatched": (lambda: nn.MaxPool2d((1, 2), 1), LINE),
    "max_pool2d, window of 1": (lambda: nn.MaxPool2d(1, 2), IMAGE),
    "max_pool3d": (lambda: nn.MaxPool3d(2), VOLUME),
    "avg_pool2d": (lambda: nn.AvgPool2d(3, 2, 1, count_include_pad=False), IMAGE),
    "avg_pool3d": (lambda: nn.AvgPool3d(2, divisor_override=3), VOLUME),
    "adaptive_avg_pool2d": (lambda: nn.AdaptiveAvgPool2d((4, 3)), IMAGE),
    "adaptive_max_pool2d": (lambda: nn.AdaptiveMaxPool2d((4, 3)), IMAGE),
    "adaptive_max_pool3d": (lambda: nn.AdaptiveMaxPool3d(2), VOLUME),
    "reflection_pad2d": (lambda: nn.ReflectionPad2d((1, 2, 0, 3)), IMAGE),
    "replication_pad3d": (lambda: nn.ReplicationPad3d(2), VOLUME),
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
    "softmax": (lambda: nn.Softmax(1), IMAGE),
    "log_softmax": (lambda: nn.LogSoftmax(-1), IMAGE),
    "nearest": (resize("nearest"), IMAGE),
    "nearest-exact": (resize("nearest-exact"), VOLUME),
    "linear": (resize("linear"), LINE),
    "bilinear": (resize("bilinear", align_corners=True), IMAGE),
    "bicubic, antialiased": (resize("bicubic", antialias=True), IMAGE),
    "trilinear": (resize("trilinear"), VOLUME),
}


@pytest.mark.parametrize("name", LAYERS)
def test_layer(name):
    make, shape = LAYERS[name]
    assert_like_cpu(make(), leaf(*shape), tolerance=1e-5)


@pytest.mark.parametrize("name", LAYERS)
def test_layer_between_transposes(name):
    """Both its input and its output's gradient are then strided."""
    make, shape = LAYERS[name]
    layer = make()

    class Transposed(nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = layer

        def forward(self, x):
            return self.layer(x.movedim(-1, 1)).movedim(1, -1)

    assert_like_cpu(Transposed(), leaf(shape[0], *shape[2:], shape[1]), tolerance=1e-5)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float16, 4e-3), (torch.bfloat16, 3e-2)])
@pytest.mark.parametrize("name", [name for name in LAYERS if "max_pool" not in name])
def test_layer_in_16_bits(name, dtype, tolerance):
    make, shape = LAYERS[name]
    assert_like_cpu(make(), leaf(*shape), dtype=dtype, tolerance=tolerance)


def test_spatial_transformer():
    def warp(image, theta):
        grid = F.affine_grid(theta, IMAGE, align_corners=False)
        return F.grid_sample(image, grid, padding_mode="border", align_corners=False)

    assert_like_cpu(warp, leaf(*IMAGE), leaf(2, 2, 3))


def test_unpooling():
    def unpool(x):
        return F.max_unpool2d(*F.adaptive_max_pool2d(x, 4, return_indices=True), 2)

    assert_like_cpu(unpool, leaf(2, 3, 8, 8))


def probabilities(*shape):
    return (torch.rand(shape) * 0.9 + 0.05).requires_grad_()


LOSSES = {
    "cross_entropy": lambda: (leaf(5, 4), torch.tensor([0, 3, -100, 1, 1]), torch.rand(4)),
    "nll_loss": lambda: (leaf(2, 4, 3, 3), torch.randint(4, (2, 3, 3))),
    "mse_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "l1_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "smooth_l1_loss": lambda: (leaf(5, 4), leaf(5, 4)),
    "soft_margin_loss": lambda: (leaf(5, 4), torch.randn(5, 4).sign()),
    "binary_cross_entropy": lambda: (probabilities(5, 4), torch.rand(5, 4), torch.rand(4)),
    "binary_cross_entropy_with_logits": lambda: (leaf(5, 4), torch.rand(5, 4), torch.rand(4)),
    "kl_div": lambda: (leaf(5, 4), probabilities(5, 4)),
    "ctc_loss": lambda: (leaf(9, 2, 5), torch.randint(1, 5, (2, 3)), (9, 7), (3, 2)),
}


@pytest.mark.filterwarnings("ignore:reduction. 'mean' divides")
@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
@pytest.mark.parametrize("name", LOSSES)
def test_loss(name, reduction):
    loss = getattr(F, name)
    assert_like_cpu(lambda *xs: loss(*xs, reduction=reduction), *LOSSES[name](), tolerance=1e-5)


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


def test_max_pool_refuses_dilation_as_the_910b_does():
    with pytest.raises(RuntimeError, match="CANN takes only 1"):
        F.max_pool2d(torch.ones(1, 4, 4).npu(), 2, dilation=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: F.conv2d(x.int(), x.int()), "cannot be torch.int32"),
        (lambda x: F.pad(x, (5, 5, 5, 5), "reflect"), "Padding size should be less"),
        (lambda x: F.nll_loss(x[0, 0], torch.full((4,), 7).npu()), "Target 7 is out of bounds"),
    ],
)
def test_refusals_name_their_cause(call, message):
    with pytest.raises(RuntimeError, match=message):
        call(torch.ones(1, 1, 4, 4).npu())
