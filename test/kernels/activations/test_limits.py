"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
import torch_npu

from support.limits import Cases, half, mask, refused_result
from support.npu import assert_near

ON_310P = pytest.mark.matrix("ascend310p", only=True)
ON_950 = pytest.mark.matrix("ascend950", only=True)
CASES = Cases()
case = CASES.add


def scaled_softmax(columns=32, rows=32, makes_mask=False):
    torch_npu.npu_scaled_masked_softmax(
        half(1, 1, 32, columns), mask(1, 1, rows, columns), 1, makes_mask
    )


def biased_softmax(columns):
    torch_npu.npu_masked_softmax_with_rel_pos_bias(
        half(1, 1, 2, columns), None, half(1, 2, columns)
    )


case("aligned_halves", lambda n: torch_npu.npu_swiglu(half(4, n)), 64, 80, "80 bytes", ON_310P)
case(
    "tanh_only",
    lambda tanh: torch_npu.npu_geglu(half(4, 64), -1, tanh),
    1,
    0,
    "tanh formula",
    ON_310P,
)
case("row_length_and_count", lambda n: torch_npu.npu_gelu_mul(half(2, n)), 1024, 1026, "to 1024")
case("row_length_and_count", lambda n: torch_npu.npu_gelu_mul(half(n, 2)), 200_000, 200_001, "rows")
case(
    "positive_bound", lambda x: torch_npu.npu_clipped_swiglu(half(2, 4), limit=x), 1, 0, "positive"
)
case("row_length", scaled_softmax, 8192, 8224, "to 8192", ON_950)
case("whole_mask", partial(scaled_softmax, 32), 32, 1, "mask has shape", ON_950)
case("whole_mask", partial(scaled_softmax, 32, 32), False, True, "fixed_triu_mask", ON_950)
case("aligned_rows", biased_softmax, 16, 8, "multiple of 32", ON_310P)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()


@ON_950
def test_the_fixed_triangle_is_applied():
    x = torch.randn(1, 1, 32, 32)
    y = refused_result(torch_npu.npu_scaled_masked_softmax, x.npu(), mask(1, 1, 32, 32), 1, True)
    assert_near(y, (x + torch.full_like(x, -torch.inf).triu(1)).softmax(-1))
