"""RMSNorm, on each memory layout."""

import pytest
import torch
import torch_npu
from hypothesis import given
from hypothesis import strategies as st

from support.experts import FLOATS
from support.layouts import LAYOUTS, SHAPES, few, placed, private_formats  # noqa: F401
from support.llm import SEEDS, rms_norm
from support.npu import assert_near

pytestmark = pytest.mark.matrix("ascend950")


@few
@given(SEEDS, SHAPES, FLOATS, LAYOUTS, st.integers(1, 2))
def test_rms_norm(seed, shape, dtype, layout, normed_dims):
    torch.manual_seed(seed)
    x = torch.randn(*shape, 3, 16).to(dtype)
    gamma = torch.randn(x.shape[-normed_dims:]).to(dtype)
    y, rstd = torch_npu.npu_rms_norm(placed(x, layout), gamma.npu(), 0.01)
    rows = x.double().flatten(-normed_dims)
    assert_near(y, rms_norm(rows, gamma.flatten(), 0.01).view(x.shape))
    assert_near(rstd.flatten(), (rows.square().mean(-1) + 0.01).rsqrt().flatten())


@few
@given(SEEDS, SHAPES, FLOATS, LAYOUTS, LAYOUTS)
def test_add_rms_norm(seed, shape, dtype, layout, residual_layout):
    torch.manual_seed(seed)
    (x, residual), gamma = torch.randn(2, *shape, 24).to(dtype), torch.randn(24).to(dtype)
    y, rstd, total = torch_npu.npu_add_rms_norm(
        placed(x, layout), placed(residual, residual_layout), gamma.npu(), 0.01
    )
    exact = x.double() + residual
    assert_near(total, exact)
    assert_near(y, rms_norm(exact, gamma, 0.01))
    assert_near(
        rstd, (exact.square().mean(-1, keepdim=True) + 0.01).rsqrt(), torch.finfo(dtype).eps
    )
