"""The memory layouts in which the layers of vllm-ascend pass their tensors."""

import pytest
import torch
import torch_npu
from hypothesis import settings
from hypothesis import strategies as st

ND, NZ = torch_npu.Format.ND, torch_npu.Format.FRACTAL_NZ
few = settings(max_examples=20)
LAYOUTS = st.sampled_from(["contiguous", "transposed", "part of a row", "every other row"])
SHAPES = st.lists(st.integers(1, 5), min_size=1, max_size=3)


@pytest.fixture(autouse=True, scope="module")
def private_formats():
    torch.npu.config.allow_internal_format = True
    yield
    torch.npu.config.allow_internal_format = False


def placed(x, layout):
    """The same values on the device, with other strides."""
    if layout == "transposed":
        return x.mT.contiguous().npu().mT
    if layout == "part of a row":
        return torch.cat([x + 1, x], -1).npu()[..., x.shape[-1] :]
    if layout == "every other row":
        return torch.stack([x + 1, x], 1).npu()[:, 1]
    return x.npu()
