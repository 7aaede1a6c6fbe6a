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


case(
    "output_has_elements",
    lambda n: F.adaptive_avg_pool2d(ones(1, 1, 4, 4), (2, n)),
    1,
    0,
    "at least 1",
)
case(
    "output_has_elements",
    lambda n: F.adaptive_max_pool2d(ones(1, 1, 4, 4), (2, n)),
    1,
    0,
    "at least 1",
    ALSO_950,
)
case(
    "input_has_elements",
    lambda b: F.adaptive_avg_pool3d(ones(b, 1, 4, 4, 4), 2),
    1,
    0,
    "may not be empty",
)
case(
    "small_divisor",
    lambda d: backward(
        partial(F.avg_pool2d, kernel_size=2, divisor_override=d), 1, 1, 4, 4, dtype=torch.float16
    ),
    255,
    256,
    "is 256",
    ON_310P,
)
case(
    "unpooling_enlarges",
    lambda n: torch.ops.aten.max_unpool2d(ones(1, 2, 2), ones(1, 2, 2, dtype=torch.long), [1, n]),
    4,
    3,
    "at least the area",
)


def dilated(step):
    x = torch.randn(1, 1, 4, 4, 4)
    assert F.max_pool3d(x.npu(), 2, dilation=step).cpu().equal(F.max_pool3d(x, 2, dilation=step))


case("no_dilation", dilated, 1, 2, "CANN takes only 1")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
