"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch
import torch_npu
from torch.nn import functional as F

from support.limits import Cases, backward, half, ones, refused_result
from support.npu import assert_near, on_npu

ALSO_950 = pytest.mark.matrix("ascend950")
ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


def group_norm_gradient(channels, groups):
    backward(lambda x: F.group_norm(x, groups, ones(channels), ones(channels)), 2, channels, 1)


def swish_gradient(channels):
    backward(lambda x: torch_npu.npu_group_norm_swish(x, 1, *ones(2, channels))[0], 1, channels, 2)


def add_and_cast(rows):
    torch_npu.npu_add_rms_norm_cast(half(2, 16), half(rows, 16), half(16))


case(
    "positive_eps",
    lambda eps: F.group_norm(ones(2, 2, 2), 1, eps=eps),
    1e-12,
    0.0,
    "above 0",
    ALSO_950,
)
case(
    "group_size",
    lambda c: group_norm_gradient(c, 1),
    8000,
    8001,
    "limit is 8000",
    ALSO_950,
)
case(
    "channel_count",
    lambda c: group_norm_gradient(c, 40),
    240_000,
    240_040,
    "limit is 240000",
)
case(
    "addends_match",
    lambda n: torch_npu.npu_add_rms_norm(ones(2, 16), ones(n, 16), ones(16)),
    2,
    1,
    "shape of x1",
    ALSO_950,
)
case(
    "row_fills_a_block",
    lambda n: torch_npu.npu_add_layer_norm(half(2, n), half(2, n), half(n), half(n)),
    16,
    15,
    "at least 16",
    ON_310P,
)
case(
    "row_fills_a_block",
    lambda n: torch_npu.npu_rms_norm(half(2, n), half(n)),
    16,
    15,
    "at least 16",
    ON_310P,
)
case("channels_in_a_group", swish_gradient, 4000, 4001, "to 4000")
case("addends_match", add_and_cast, 2, 1, "shape of x1")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()


def test_an_addend_of_one_row_is_added_to_every_row():
    x, row, gamma = torch.randn(2, 16), torch.randn(1, 16), torch.randn(16)
    y, *_ = refused_result(torch_npu.npu_add_layer_norm, *on_npu((x, row, gamma, gamma)))
    assert_near(y, F.layer_norm(x + row, [16], gamma, gamma))
