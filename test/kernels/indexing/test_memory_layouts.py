"""Writes to a cache, on each memory layout."""

import pytest
import torch
import torch_npu
from hypothesis import given
from hypothesis import strategies as st

from support.layouts import LAYOUTS, few, placed, private_formats  # noqa: F401
from support.llm import SEEDS

pytestmark = pytest.mark.matrix("ascend950")


@few
@given(
    SEEDS,
    st.sampled_from([torch.float16, torch.bfloat16, torch.int8]),
    st.sampled_from([torch.int32, torch.int64]),
    LAYOUTS,
    st.lists(st.integers(-1, 11), min_size=1, max_size=5, unique=True),
    st.booleans(),
)
def test_scatter_nd_update_skips_padding(seed, dtype, index_dtype, layout, slots, is_by_block):
    torch.manual_seed(seed)
    cache, new = (torch.randint(99, (count, 8)).to(dtype) for count in (12, len(slots)))
    indices = [divmod(slot, 4) if is_by_block else (slot,) for slot in slots]
    on_device = placed(cache.view(3, 4, 8) if is_by_block else cache, layout)
    torch_npu.npu_scatter_nd_update_(
        on_device, torch.tensor(indices, dtype=index_dtype).npu(), placed(new, layout)
    )
    for slot, row in zip(slots, new, strict=True):
        if slot >= 0:
            cache[slot] = row
    assert on_device.cpu().reshape(12, 8).equal(cache)
