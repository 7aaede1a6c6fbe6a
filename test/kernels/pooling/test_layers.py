"""Pooling layers give what they give on the CPU, forward and backward."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch import nn

from support.aclop import internal_formats  # noqa: F401
from support.layers import IMAGE, LINE, VOLUME, WAYS
from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="910b|float16|transposes|tiled")


LAYERS = {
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
}


# In 16 bits, a maximum may be tied and move.
@pytest.mark.parametrize(
    ("name", "way"),
    [(name, way) for name in LAYERS for way in WAYS if "max" not in name or "16" not in way],
)
def test_layer(name, way):
    make, shape = LAYERS[name]
    WAYS[way](make(), shape)


def test_unpooling():
    def unpool(x):
        return F.max_unpool2d(*F.adaptive_max_pool2d(x, 4, return_indices=True), 2)

    assert_like_cpu(unpool, leaf(2, 3, 8, 8))


def test_max_pool_refuses_dilation_as_the_910b_does():
    with pytest.raises(RuntimeError, match="CANN takes only 1"):
        F.max_pool2d(torch.ones(1, 4, 4).npu(), 2, dilation=2)


@pytest.mark.parametrize("rank", [2, 3])
@pytest.mark.parametrize("kind", ["avg", "max"])
def test_pooling_takes_short_lists(kind, rank):
    pool = getattr(F, f"{kind}_pool{rank}d")
    assert_like_cpu(lambda x: pool(x, [3], [], [1]), leaf(2, 2, *[6] * rank))
    assert_like_cpu(lambda x: pool(x, [3], [2], [1]), leaf(2, 2, *[6] * rank))


@pytest.mark.filterwarnings("ignore:.*(internal.format|base format)")
@pytest.mark.usefixtures("internal_formats")
def test_a_tiled_gradient_reaches_a_plain_max_pool():
    x = torch.randperm(2 * 18 * 36).view(2, 18, 6, 6).half().requires_grad_()
    ours, grad = x.detach().npu().requires_grad_(), torch.randn(2, 18, 3, 3).half()
    F.max_pool2d(x, 2).backward(grad)
    F.max_pool2d(ours, 2).backward(torch_npu.npu_format_cast(grad.npu(), 3))
    assert ours.grad.cpu().equal(x.grad)
