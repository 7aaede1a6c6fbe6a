"""Ascend950's float8, float4 and MX operators, against plain float64 formulas."""

import pytest
import torch
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st

from support.llm import rms_norm
from support.npu import assert_near, npu_call
from support.quantization import (
    E4M3,
    E5M2,
    FLOAT4,
    HALVES,
    LARGEST,
    assert_mx,
    assert_nearest,
    assert_rounded,
    mx_factors,
    mx_matrix,
    swiglu,
    values_of,
)

pytestmark = pytest.mark.matrix("ascend950", only=True)
few = settings(max_examples=20)
FLOAT8S, MX_DTYPES = st.sampled_from([E4M3, E5M2]), st.sampled_from(list(LARGEST))


@few
@given(
    st.sampled_from([(70,), (3, 32), (40, 2, 66)]),
    HALVES,
    MX_DTYPES,
    st.booleans(),
    st.booleans(),
    st.sampled_from([32, 64]),
)
def test_dynamic_mx_quant(shape, dtype, target, along_first, rounds_up, block):
    x, axis = (
        (torch.randn(shape) * 10 ** torch.randn(shape)).clamp(-6e4, 6e4).to(dtype),
        -1 + along_first,
    )
    algorithm = rounds_up * (2 if target == FLOAT4 else 1)
    block = 32 if algorithm == 2 else block
    result = npu_call(
        torch_npu.npu_dynamic_mx_quant,
        x,
        axis=axis,
        dst_type=target,
        block_size=block,
        scale_alg=algorithm,
    )
    assert_mx(*result, x, axis, rounds_up and LARGEST[target], block)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("rint", [0, 2, -2, 4, -0.0, 6]),
        ("round", [0.5, 3, -3, 6, -0.5, 6]),
        ("floor", [0, 2, -3, 4, -0.5, 6]),
    ],
)
def test_float4_round_modes(mode, expected):
    x = torch.tensor([[0.25, 2.5, -2.5, 5, -0.25, 7.5]]).half()
    codes, scales = npu_call(torch_npu.npu_dynamic_mx_quant, x, dst_type=FLOAT4, round_mode=mode)
    assert (values_of(codes).tolist(), scales.tolist()) == ([expected], [[[127, 0]]])


def test_blocks_of_zeros_and_of_infinities():
    x = torch.zeros(1, 64).half()
    x[0, 40] = torch.inf
    codes, scales = npu_call(torch_npu.npu_dynamic_mx_quant, x, dst_type=E4M3)
    assert scales.tolist() == [[[0, 255]]]
    assert not codes.float()[0, :32].any()


@pytest.mark.parametrize("dtype", [E4M3, FLOAT4])
def test_anti_mx_quant(dtype):
    codes, scales, exact = mx_matrix(3, 96, dtype)
    y = npu_call(torch_npu.npu_anti_mx_quant, codes, scales, dst_type=torch.float32, src_type=dtype)
    assert torch.equal(y.double(), exact)


def test_both_axes_and_square_blocks():
    x = torch.randn(40, 70).bfloat16()
    *by_row, codes, scales = npu_call(
        torch_npu.npu_dynamic_mx_quant_with_dual_axis, x, dst_type=E4M3
    )
    assert_mx(*by_row, x)
    assert_mx(codes, scales, x, -2)
    codes, row_scales, column_scales = npu_call(
        torch_npu.npu_dynamic_block_mx_quant, x, dst_type=E4M3
    )
    factors = mx_factors(row_scales, -1, 70)
    assert torch.equal(factors, mx_factors(column_scales, -2, 40))
    assert factors[35, 40] == 2 ** (x[32:, 32:64].double().abs().max().log2().floor() - 8)
    assert_nearest(codes, x / factors)


def test_each_group_starts_its_own_blocks():
    x, ends = torch.randn(150, 6).half(), torch.tensor([70, 70, 150]).int()
    codes, scales = npu_call(torch_npu.npu_grouped_dynamic_mx_quant, x, ends, dst_type=E4M3)
    assert_mx(codes[:70], scales[:2], x[:70], 0)
    assert_mx(codes[70:], scales[3:], x[70:], 0)
    codes, scales = npu_call(
        torch_npu.npu_grouped_dynamic_block_quant, x, ends, dst_type=E4M3, row_block_size=128
    )
    for rows, place in (slice(70), 0), (slice(70, None), 2):
        step = x[rows].double().abs().max() / 448
        assert_near(scales[place, 0], step)
        assert_nearest(codes[rows], x[rows].double() / step)


@few
@given(
    FLOAT8S,
    HALVES,
    st.sampled_from([("pertoken", -1), ("perchannel", -2), ("pertensor", (0, 1, 2))]),
)
def test_dynamic_quant_to_float8(target, dtype, granularity):
    x, (mode, dim) = torch.randn(2, 3, 8).to(dtype), granularity
    codes, scale = npu_call(torch_npu.npu_dynamic_quant, x, dst_type=target, quant_mode=mode)
    step = x.double().abs().amax(dim, True) / LARGEST[target]
    assert_near(scale.flatten(), step.flatten())
    assert_nearest(codes, x / step)


@few
@given(FLOAT8S, st.sampled_from([1, 128]), st.sampled_from([(130, 140), (2, 3, 64)]))
def test_block_quant_to_float8(target, rows, shape):
    x = torch.randn(shape).half()
    codes, scale = npu_call(
        torch_npu.npu_dynamic_block_quant, x, dst_type=target, row_block_size=rows
    )
    last = (..., slice((shape[-2] - 1) // rows * rows, None), slice(shape[-1] // 128 * 128, None))
    step = x[last].double().abs().amax((-1, -2), True) / LARGEST[target]
    assert_near(scale[..., -1:, -1:], step)
    assert_nearest(codes[last], x[last] / step)


def test_quant_max_saturates():
    x, scale = torch.randn(4, 8) * 300, torch.tensor([2.0, 0.5])
    codes, maxima = npu_call(
        torch_npu.npu_quant_max, x, scale, dst_dtype=E4M3, group_list=torch.tensor([1, 4])
    )
    assert_nearest(codes, x.double() * scale[[0, 1, 1, 1], None])
    assert maxima.tolist() == [x[0].abs().max(), x[1:].abs().max()]


def test_hybrid_rounding_is_nearest_near_one_and_unbiased_far_from_it():
    def rounded(x, mode):
        codes, _ = torch_npu.npu_quant_max(
            x.npu(), torch.ones(1).npu(), round_mode=mode, dst_dtype=torch_npu.hifloat8
        )
        return torch_npu.npu_dtype_cast(codes, torch.float32, input_dtype=torch_npu.hifloat8).cpu()

    near, far = 1 + torch.rand(999), 1024 + 256 * torch.rand(4000)
    assert torch.equal(rounded(near, "hybrid"), rounded(near, "round"))
    assert set(rounded(far, "hybrid").tolist()) == {1024, 1536}
    assert abs(rounded(far, "hybrid").mean() - far.mean()) < 15


def test_fused_mx_forms():
    (x, x2), gamma = torch.randn(2, 5, 128).bfloat16(), torch.randn(128).bfloat16()
    codes, scales, _ = npu_call(torch_npu.npu_rms_norm_dynamic_mx_quant, x, gamma, dst_type=E4M3)
    assert_mx(codes, scales, rms_norm(x, gamma).bfloat16())
    codes, total, scales, _ = npu_call(
        torch_npu.npu_add_rms_norm_dynamic_mx_quant, x, x2, gamma, dst_type=FLOAT4
    )
    assert_mx(codes, scales, rms_norm(x.double() + x2, gamma).bfloat16())
    assert torch.equal(total, x + x2)
    result = npu_call(torch_npu.npu_swiglu_mx_quant, x, activate_left=True, dst_type=E5M2)
    assert_mx(*result, swiglu(x).bfloat16())
    result = npu_call(torch_npu.npu_swiglu_mx_quant_with_dual_axis, x, scale_alg=1, dst_type=E4M3)
    assert_mx(*result[2:], swiglu(x).bfloat16(), -2, 448)


def test_rotations_to_mx():
    x, rotation = torch.randint(-3, 4, (3, 2, 32)).half(), torch.randint(-1, 2, (32, 32)).half()
    exact = x.double() @ rotation.double()
    assert_mx(*npu_call(torch_npu.npu_rotate_quant, x, rotation, dst_dtype=E4M3), exact)
    result = npu_call(
        torch_npu.npu_kronecker_quant, x, torch.eye(2).flip(0).half(), rotation, dst_dtype=FLOAT4
    )
    assert_mx(*(each.view(torch.uint8) for each in result), exact.flip(1).flatten(1))


def test_quantised_gradients():
    x, grad = torch.randn(4, 64).bfloat16(), torch.randn(4, 32).bfloat16()
    leaf, weight = x.double().requires_grad_(), torch.rand(4, 1)
    (dx,) = torch.autograd.grad(swiglu(leaf), leaf, grad.double())
    result = npu_call(
        torch_npu._npu_swiglu_backward_mx_quant_with_dual_axis, x, grad, scale_alg=1, dst_type=E4M3
    )
    assert_mx(*result[:2], dx.bfloat16(), -1, 448)
    y = swiglu(x).bfloat16()
    ours, d_weight = npu_call(
        torch_npu.npu_swiglu_group_quant_backward, grad, x, weight=weight, y_origin=y
    )
    assert_near(ours, dx * weight)
    assert_near(d_weight, (grad.double() * y).sum(-1, True))
    gamma, rstd = torch.randn(64), (x.float().square().mean(-1) + 1e-6).rsqrt()
    (dx,) = torch.autograd.grad(rms_norm(leaf, gamma), leaf, x.double().flip(0))
    codes, _ = npu_call(
        torch_npu._npu_rms_norm_backward_quant,
        x.flip(0),
        x,
        rstd,
        gamma,
        torch.tensor([0.05]),
        div_mode=True,
        quant_mode="static",
    )
    assert_rounded(codes, dx / 0.05)


def test_swiglu_group_quant_scales_each_group():
    x, sizes = torch.randn(4, 1024), torch.tensor([1, 3])
    codes, scale, _ = npu_call(
        torch_npu.npu_swiglu_group_quant, x, group_index=sizes, quant_mode=3, dst_type_max=15.0
    )
    exact = swiglu(x)
    assert_near(scale, torch.stack([part.abs().max() / 15 for part in exact.split([1, 3])]))
    values = npu_call(
        torch_npu.npu_dtype_cast, codes, torch.float32, input_dtype=torch_npu.hifloat8
    )
    torch.testing.assert_close(
        values.double(), exact / scale[[0, 1, 1, 1], None], rtol=1 / 16, atol=1 / 128
    )


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"dst_type": E4M3, "round_mode": "floor"}, "it must be 'rint'"),
        ({"dst_type": FLOAT4, "scale_alg": 1}, "scaleAlg is 1"),
        ({"dst_type": FLOAT4, "scale_alg": 2, "block_size": 64}, "blocksize is 64"),
        ({"dst_type": torch.int8}, "cannot be torch.int8"),
    ],
)
def test_what_cann_refuses(options, fault):
    with pytest.raises(RuntimeError, match=fault):
        npu_call(torch_npu.npu_dynamic_mx_quant, torch.ones(2, 64).half(), **options)
