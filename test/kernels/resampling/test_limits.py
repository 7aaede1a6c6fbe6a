"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
from torch.nn import functional as F

from support.limits import Cases, backward, ones

ALSO_950 = pytest.mark.matrix("ascend950")
ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


def resize_gradient(mode, rank, size, **options):
    after = [2] * (rank - 1) + [size]
    backward(partial(F.interpolate, size=after, mode=mode, **options), 1, 1, *[2] * rank)


def sample(mode, dtype=torch.float32):
    tensors = ones(1, 1, 2, 2, dtype=dtype), ones(1, 2, 2, 2, dtype=dtype)
    return F.grid_sample(*tensors, mode, align_corners=False)


for rank in (1, 2, 3):
    case(
        "enlarging_gradient",
        partial(resize_gradient, "nearest-exact", rank),
        100,
        101,
        "50 times",
        ALSO_950,
    )
case("linear_gradient", partial(resize_gradient, "linear", 1), 1000, 1001, "500 times")
case(
    "scale_gives_the_size",
    lambda s: torch.ops.aten.upsample_linear1d(ones(1, 1, 4), [8], False, s),
    2.2,
    2.3,
    "give 9",
)
case(
    "batch_has_elements",
    lambda b: F.interpolate(ones(b, 1, 2), 4, mode="nearest-exact"),
    1,
    0,
    "batch is empty",
    ALSO_950,
)
case(
    "bicubic_sampling",
    lambda mode: sample(mode, torch.float64),
    "bilinear",
    "bicubic",
    "torch.float64",
    ALSO_950,
)
case("bicubic_sampling", sample, "nearest", "bicubic", "bilinear or nearest", ON_310P)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
