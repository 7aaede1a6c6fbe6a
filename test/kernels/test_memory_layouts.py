"""The norms, casts, products and cache writes of vllm-ascend's layers, on each memory layout."""

import pytest
import torch
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st

from support.experts import FLOATS
from support.llm import HALVES, SEEDS, rms_norm
from support.npu import assert_near
from support.quantization import int4_values, swiglu

pytestmark = pytest.mark.matrix("ascend950")
few = settings(max_examples=20)

ND, NZ = torch_npu.Format.ND, torch_npu.Format.FRACTAL_NZ
LAYOUTS = st.sampled_from(["contiguous", "transposed", "part of a row", "every other row"])
SHAPES = st.lists(st.integers(1, 5), min_size=1, max_size=3)


@pytest.fixture(autouse=True, scope="module")
def _private_formats():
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


@few
@given(SEEDS, SHAPES, FLOATS, LAYOUTS, st.integers(-2, 1))
def test_swiglu(seed, shape, dtype, layout, dim):
    torch.manual_seed(seed)
    x = torch.randn(*(2 * size for size in shape), 6).to(dtype)
    expected = swiglu(x.movedim(dim, -1)).movedim(-1, dim)
    assert_near(torch_npu.npu_swiglu(placed(x, layout), dim), expected)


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
@given(SEEDS, HALVES, LAYOUTS | st.just("nz"), st.booleans(), st.booleans(), st.integers(1, 2))
def test_transpose_batchmatmul(seed, dtype, layout, is_by_token, is_by_output, parts):
    torch.manual_seed(seed)
    x, weight = torch.randn(4, 3, 128).to(dtype) / 8, torch.randn(4, 128, 256).to(dtype)
    stored = weight.mT.contiguous() if is_by_output else weight
    y = torch_npu.npu_transpose_batchmatmul(
        x.transpose(0, 1).contiguous().npu() if is_by_token else x.npu(),
        torch_npu.npu_format_cast(stored.npu(), NZ) if layout == "nz" else placed(stored, layout),
        perm_x1=[1, 0, 2] if is_by_token else [0, 1, 2],
        perm_x2=[0, 2, 1] if is_by_output else [0, 1, 2],
        batch_split_factor=parts,
    )
    exact = torch.einsum("bmk,bkn->mbn", x.double(), weight.double())
    halves = torch.stack([half.flatten(1) for half in exact.chunk(2, 1)])
    assert_near(y, exact if parts == 1 else halves)


@few
@given(SEEDS, st.integers(1, 40), st.integers(1, 9))
def test_int4pack(seed, rows, words):
    torch.manual_seed(seed)
    weight = torch.randint(-8, 8, (rows, 8 * words), dtype=torch.int32)
    packed = torch_npu.npu_convert_weight_to_int4pack(weight.npu())
    assert int4_values(packed.cpu()).equal(weight.long())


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
