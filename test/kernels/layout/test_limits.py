"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
from torch.nn import functional as F

from support.limits import Cases, backward, ones

ALSO_950 = pytest.mark.matrix("ascend950")
CASES = Cases()
case = CASES.add


for pad_mode in ("reflect", "replicate"):
    for inside, outside in [((7, 7, 7, 7), (8, 0, 1, 0)), ((8, 8, 0, 0), (-1, 0, 0, 0))]:
        case(
            "bfloat16_gradient",
            lambda p, mode=pad_mode: backward(
                partial(F.pad, pad=p, mode=mode), 1, 1, 9, 9, dtype=torch.bfloat16
            ),
            inside,
            outside,
            "torch.bfloat16",
            ALSO_950,
        )
case(
    "empty_result",
    lambda n: F.pad(ones(2, 2), (1, 0, -n, 0)),
    1,
    2,
    "end up empty",
    ALSO_950,
)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
