"""Casts to and from Ascend950's int4, float4 and hifloat8."""

import pytest
import torch
import torch_npu

pytestmark = pytest.mark.matrix("ascend950", only=True)

FLOAT4 = {
    "float4_e2m1fn_x2": [0, 0.5, 1, 1.5, 2, 3, 4, 6],
    "float4_e1m2fn_x2": [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75],
}


def cast(x, dtype, input_dtype=None):
    return torch_npu.npu_dtype_cast(x.npu(), dtype, input_dtype=input_dtype).cpu()


def test_int4_is_packed_with_the_first_element_low():
    packed = cast(torch.tensor([1, 2, -8, 7], dtype=torch.int32), torch_npu.int4)
    assert packed.tolist() == [0x21, 0x78]


@pytest.mark.parametrize("name", FLOAT4)
def test_every_float4_code_survives_a_round_trip(name):
    dtype, magnitudes = getattr(torch_npu, name), torch.tensor(FLOAT4[name])
    values = torch.stack([magnitudes, -magnitudes]).bfloat16()
    packed = cast(values, dtype)
    assert packed.flatten().tolist() == [0x10, 0x32, 0x54, 0x76, 0x98, 0xBA, 0xDC, 0xFE]
    assert torch.equal(cast(packed, torch.bfloat16, dtype), values)


def test_float4_rounds_ties_to_even_and_saturates():
    x = torch.tensor([[0.25, 0.75, 1.25, 1.75, -2.5, -3.5, 5, -100]]).bfloat16()
    dtype = torch_npu.float4_e2m1fn_x2
    assert cast(cast(x, dtype), torch.bfloat16, dtype).tolist() == [[0, 1, 1, 2, -2, -4, 4, -6]]


def test_hifloat8_has_its_tapered_precision():
    codes = torch.arange(256, dtype=torch.uint8)
    values = cast(codes, torch.float32, torch_npu.hifloat8)
    mantissa_bits = {e: 3 if abs(e) < 4 else 2 if abs(e) < 8 else 1 for e in range(-15, 16)}
    normal = [
        2.0**e * (1 + m / 2**bits) for e, bits in mantissa_bits.items() for m in range(2**bits)
    ]
    subnormal = [2.0**e for e in range(-22, -15)]
    assert sorted(values[:128].tolist()) == [0, *subnormal, *normal[:-1], torch.inf]
    assert values[[0x08, 0x10, 0x18, 0x6E]].tolist() == [1, 2, 0.5, 32768]
    assert values[128].isnan()
    finite = values.isfinite()
    assert torch.equal(cast(values[finite], torch_npu.hifloat8), codes[finite])


def test_hifloat8_rounds_ties_away_from_zero():
    codes = cast(torch.tensor([1.0625, -1.0625, 1.06, -1e-9]), torch_npu.hifloat8)
    assert cast(codes, torch.float32, torch_npu.hifloat8).tolist() == [1.125, -1.125, 1, 0]
