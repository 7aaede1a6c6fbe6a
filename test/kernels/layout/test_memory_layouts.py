"""Casts of formats and packing, on each memory layout."""

import pytest
import torch
import torch_npu
from hypothesis import given
from hypothesis import strategies as st

from support.layouts import LAYOUTS, ND, NZ, few, placed, private_formats  # noqa: F401
from support.llm import SEEDS
from support.quantization import int4_values

pytestmark = pytest.mark.matrix("ascend950")


@few
@given(
    SEEDS,
    st.lists(st.integers(1, 3), max_size=1),
    st.integers(2, 40),
    st.integers(2, 70),
    st.sampled_from([torch.float16, torch.bfloat16, torch.int8]),
    LAYOUTS,
)
def test_format_cast_keeps_the_values(seed, batch, rows, columns, dtype, layout):
    torch.manual_seed(seed)
    x = torch.randint(-99, 99, (*batch, rows, columns)).to(dtype)
    tiled = torch_npu.npu_format_cast(placed(x, layout), NZ)
    assert torch_npu.get_npu_format(tiled) == NZ
    assert torch_npu.npu_format_cast(tiled, ND).cpu().equal(x)


@few
@given(SEEDS, st.integers(1, 40), st.integers(1, 9))
def test_int4pack(seed, rows, words):
    torch.manual_seed(seed)
    weight = torch.randint(-8, 8, (rows, 8 * words), dtype=torch.int32)
    packed = torch_npu.npu_convert_weight_to_int4pack(weight.npu())
    assert int4_values(packed.cpu()).equal(weight.long())
