"""Ascend950's products of float8, float4 and MX matrices, against their formulas in float64."""

import pytest
import torch
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st

from support.npu import assert_near, npu_call
from support.quantization import (
    E2M1,
    E4M3,
    E5M2,
    FLOAT4,
    HALVES,
    LARGEST,
    assert_mx,
    mx_factors,
    mx_matrix,
    values_of,
)

pytestmark = pytest.mark.matrix("ascend950", only=True)
few = settings(max_examples=20)
E8M0 = torch_npu.float8_e8m0fnu
FLOAT8S, MX_DTYPES = st.sampled_from([E4M3, E5M2]), st.sampled_from(list(LARGEST))
MX_OPTIONS = {"scale_dtype": E8M0, "pertoken_scale_dtype": E8M0, "group_sizes": [1, 1, 32]}


@few
@given(
    st.sampled_from([(E4M3, E4M3), (E5M2, E4M3), (FLOAT4, FLOAT4)]),
    st.sampled_from([64, 96, 256]),
    st.sampled_from([1, 5]),
    st.booleans(),
)
def test_mx_product(dtypes, depth, rows, has_bias):
    (x, x_scales, left), (weight, scales, right) = (
        mx_matrix(rows, depth, dtypes[0]),
        mx_matrix(6, depth, dtypes[1]),
    )
    bias = torch.randn(6)
    options = {"x1_dtype": FLOAT4, "x2_dtype": FLOAT4} if FLOAT4 in dtypes else {}
    y = npu_call(
        torch_npu.npu_quant_matmul,
        x,
        weight.mT,
        scales.npu().transpose(0, 1),
        pertoken_scale=x_scales,
        bias=bias if has_bias else None,
        output_dtype=torch.float32,
        **MX_OPTIONS,
        **options,
    )
    assert_near(y, left @ right.T + bias * has_bias)


def test_float8_times_preprocessed_float4():
    (x, x_scales, left), (weight, scales, right) = (
        mx_matrix(3, 128, E4M3),
        mx_matrix(32, 128, FLOAT4),
    )
    weight, scales, _, _ = torch_npu.npu_weight_quant_preprocess(
        weight.npu().mT,
        scales.npu().transpose(0, 1),
        x_dtype=E4M3,
        weight_dtype=FLOAT4,
        weight_scale_dtype=E8M0,
        x_scale_dtype=E8M0,
        k_group_size=32,
    )
    y = npu_call(
        torch_npu.npu_quant_matmul,
        x,
        weight,
        scales,
        pertoken_scale=x_scales,
        x2_dtype=FLOAT4,
        output_dtype=torch.bfloat16,
        **MX_OPTIONS,
    )
    assert_near(y, left @ right.T)


@pytest.mark.parametrize("rows", [1, 128])
def test_product_with_block_scales(rows):
    x, weight = torch.randn(130, 200).to(E4M3), torch.randn(200, 140).to(E4M3)
    x_scale, scale = torch.rand(-(-130 // rows), 2), torch.rand(2, 2)
    y = npu_call(
        torch_npu.npu_quant_matmul,
        x,
        weight,
        scale,
        pertoken_scale=x_scale,
        group_sizes=[rows, 128, 128],
        output_dtype=torch.float32,
    )
    left = x.double() * torch.kron(x_scale, torch.ones(rows, 128))[:130, :200]
    assert_near(y, left @ (weight.double() * torch.kron(scale, torch.ones(128, 128))[:200, :140]))


@few
@given(FLOAT8S, FLOAT8S, st.sampled_from(["static", "tensor", "token"]))
def test_float8_product_adds_its_bias_before_a_static_scale(left, right, form):
    x, weight, bias = torch.randn(3, 40).to(left), torch.randn(40, 5).to(right), torch.randn(5)
    scale = torch.randint(1, 9, (5,)) / 8
    token = {"static": None, "tensor": torch.rand(1), "token": torch.rand(3)}[form]
    y = npu_call(
        torch_npu.npu_quant_matmul,
        x,
        weight,
        scale,
        pertoken_scale=token,
        bias=bias,
        output_dtype=torch.float32,
    )
    sums = x.double() @ weight.double()
    assert_near(y, (sums + bias) * scale if token is None else sums * scale * token[:, None] + bias)


def test_float4_weights_with_half_activations():
    weight, scales = E2M1[torch.randint(16, (64, 16))], torch.randint(124, 130, (2, 16)).byte()
    x, packed = (
        torch.randn(3, 64).half(),
        torch_npu.npu_convert_weight_to_int4pack(weight.float().npu()),
    )
    y = npu_call(torch_npu.npu_weight_quant_batchmatmul, x, packed, scales, antiquant_group_size=32)
    assert_near(y, x.double() @ (weight * 2 ** (scales.double() - 127).repeat_interleave(32, 0)))


def test_product_added_in_place():
    (x, x_scales, left), (weight, scales, right) = mx_matrix(4, 128, E4M3), mx_matrix(6, 128, E4M3)
    total = torch.randn(4, 6)
    x, x_scales = (
        each.transpose(0, 1).contiguous().npu().transpose(0, 1) for each in (x, x_scales)
    )
    y = npu_call(
        torch_npu.npu_add_quant_matmul,
        total,
        x,
        weight.T.contiguous(),
        scales.transpose(0, 1).contiguous(),
        x1_scale=x_scales,
        x1_scale_dtype=E8M0,
        x2_scale_dtype=E8M0,
        group_sizes=[1, 1, 32],
    )
    assert_near(y, total + left @ right.T)


@few
@given(
    st.integers(1, 3),
    st.integers(1, 3),
    HALVES,
    st.sampled_from(["channels", "mx", "mx transposed"]),
)
def test_transposed_batch_product(rows, batch, dtype, form):
    (x, x_scale, left), (weight, scale, right) = (
        mx_matrix(rows * batch, 512, E4M3),
        mx_matrix(batch * 128, 512, E4M3),
    )
    x, weight, perm = x.view(rows, batch, 512), weight.view(batch, 128, 512), [0, 2, 1]
    x_scale, scale = (
        x_scale.view(rows, batch, 8, 2).view(torch.float8_e8m0fnu),
        scale.view(batch, 128, 8, 2),
    )
    if form != "mx transposed":
        weight, scale, perm = weight.mT.contiguous(), scale.transpose(1, 2).contiguous(), [0, 1, 2]
    scale = scale.view(torch.float8_e8m0fnu)
    if form == "channels":
        x_scale, scale = torch.rand(rows), torch.rand(128)
        left, right = x.double() * x_scale[:, None, None], weight.mT.double() * scale[:, None]
    y = npu_call(
        torch_npu.npu_transpose_quant_batchmatmul,
        x,
        weight,
        dtype,
        x1_scale=x_scale,
        x2_scale=scale,
        perm_x2=perm,
    )
    assert_near(
        y, torch.einsum("mbk,bnk->mbn", left.view(rows, batch, 512), right.reshape(batch, 128, 512))
    )


def test_two_levels_of_scales():
    x, weight = torch.randn(3, 1024).bfloat16(), torch.randn(16, 1024).bfloat16()
    parts, restored = [], []
    for each in x, weight:
        codes, outer, inner = npu_call(torch_npu.npu_dynamic_dual_level_mx_quant, each)
        assert_near(outer, each.double().view(-1, 2, 512).abs().amax(-1) / 6)
        spread = outer.repeat_interleave(512, -1)
        assert_mx(codes, inner, (each / spread).bfloat16())
        parts.append((codes, outer, inner))
        restored.append(values_of(codes) * mx_factors(inner, -1, 1024) * spread)
    (x, x_outer, x_inner), (weight, outer, inner) = parts
    torch_npu.npu.config.allow_internal_format = True
    weight = torch_npu.npu_format_cast(
        weight.view(torch.int8).npu(), 29, customize_dtype=torch.int8
    )
    y = npu_call(
        torch_npu.npu_dual_level_quant_matmul,
        x,
        weight,
        x_outer,
        outer.T.contiguous(),
        x_inner,
        inner,
        output_dtype=torch.bfloat16,
    )
    assert_near(y, restored[0] @ restored[1].T)
