"""SwiGLU, on each memory layout."""

import pytest
import torch
import torch_npu
from hypothesis import given
from hypothesis import strategies as st

from support.experts import FLOATS
from support.layouts import LAYOUTS, SHAPES, few, placed, private_formats  # noqa: F401
from support.llm import SEEDS
from support.npu import assert_near
from support.quantization import swiglu

pytestmark = pytest.mark.matrix("ascend950")


@few
@given(SEEDS, SHAPES, FLOATS, LAYOUTS, st.integers(-2, 1))
def test_swiglu(seed, shape, dtype, layout, dim):
    torch.manual_seed(seed)
    x = torch.randn(*(2 * size for size in shape), 6).to(dtype)
    expected = swiglu(x.movedim(dim, -1)).movedim(-1, dim)
    assert_near(torch_npu.npu_swiglu(placed(x, layout), dim), expected)
