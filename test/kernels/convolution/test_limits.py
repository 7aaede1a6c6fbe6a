"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch
from torch.nn import functional as F

from support.calls import ASCEND310P, ASCEND950, halves, on_chip
from support.limits import Cases, backward, half, ones

ALSO_950 = pytest.mark.matrix("ascend950")
ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


def conv3d(size=(1, 2, 2), kernel=(1, 1, 1), **options):
    return F.conv3d(half(1, 1, *size), half(1, 1, *kernel), **options)


case(
    "transposed_reach",
    lambda k: F.conv_transpose1d(ones(1, 1, 2), ones(1, 1, k)),
    256,
    257,
    "limit is 255",
)
case(
    "transposed_reach",
    lambda p: F.conv_transpose2d(ones(1, 1, 2, 2), ones(1, 1, 3, 1), None, 1, (p, 0), dilation=128),
    1,
    0,
    "is 256",
)
case(
    "transposed_reach",
    lambda p: F.conv_transpose3d(ones(1, 1, 6, 6, 6), ones(1, 1, 2, 2, 2), padding=(2, 1, p)),
    1,
    2,
    "negative",
)
case("window_3d", lambda s: conv3d(stride=(64, 1, s)), 63, 64, "stride is 64", ALSO_950)
case(
    "window_3d",
    lambda p: conv3d(padding=(0, p, 0)),
    255,
    256,
    "padding is 256",
    ALSO_950,
)
case("window_3d", lambda d: conv3d(dilation=d), 255, 256, "dilation is 256")
case(
    "window_3d",
    lambda k: conv3d((1, 513, 1), (1, k, 1)),
    511,
    512,
    "kernel size is 512",
)
case("window_3d", lambda h: conv3d((1, h, 64), (1, 64, 64)), 64, 65, "area is 4096")
case(
    "output_padding_3d",
    lambda s: backward(
        lambda x: F.conv_transpose3d(x, ones(1, 1, 2, 2, 2), None, s, 0, 1, 1, 2), 1, 1, 2, 2, 2
    ),
    2,
    1,
    "less than the stride",
    ALSO_950,
)
case(
    "no_gradient_in_3d",
    lambda r: backward(
        lambda x: getattr(F, f"conv{r}d")(x, half(*[1] * (r + 2))),
        1,
        1,
        *[2] * r,
        dtype=torch.float16,
    ),
    2,
    3,
    "is 3-D",
    ON_310P,
)


def gradient_on_310p(batch):
    """torch answers for an empty batch itself, so only a direct call reaches CANN."""
    x, window = halves(batch, 1, 2), {"stride": [1], "padding": [0], "dilation": [1], "groups": 1}
    tensors = {"grad": x, "x": x, "weight": halves(1, 1, 1), "out0": x.clone()}
    options = {"output_padding": [0], "mask": [True, False, False]}
    on_chip(ASCEND310P, "aclnnConvolutionBackward", **tensors, **window, **options)


case("no_empty_gradient", gradient_on_310p, 1, 0, "empty")


def masked(taps):
    tensors = {"x": halves(4, 1, 8), "weight": halves(taps, 8), "out": halves(4, 1, 8)}
    on_chip(ASCEND950, "aclnnMaskedCausalConv1d", **tensors)


def cached(width):
    tensors = {"x": halves(1, 1, width), "weight": halves(3, width), "states": halves(1, 2, width)}
    on_chip(ASCEND950, "aclnnFusedCausalConv1d", **tensors, pad_line=-1, out=halves(1, 1, width))


case("fused_sizes", masked, 3, 4, "number of taps is 4")
case("fused_sizes", cached, 64, 48, "number of features is 48")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
