"""Plain float64 formulas for quantised numbers, which share no code with the kernels."""

import math

import torch
import torch_npu
from hypothesis import strategies as st

HALVES = st.sampled_from([torch.float16, torch.bfloat16])
E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6]).double()


def nibbles(packed):
    """The 4-bit codes in a tensor's rows, lowest first."""
    raw = packed.contiguous().view(torch.uint8).long()
    return torch.stack([raw % 16, raw // 16], -1).flatten(-2)


def int4_values(packed):
    return (nibbles(packed) + 8) % 16 - 8


def int8s(*shape):
    return torch.randint(-128, 128, shape, dtype=torch.int8)


def assert_rounded(codes, exact, low=-128, high=127):
    """Each code is the nearest one. float32's own error may tip a near tie either way."""
    assert codes.shape == exact.shape
    assert (codes.double() - exact.clamp(low, high)).abs().max() <= 0.501


def mx_factors(scales, dim, size, block=32):
    """For each element along `dim`, from E8M0 bytes in pairs."""
    each = torch.arange(size) // block
    powers = 2.0 ** (scales.view(torch.uint8).double() - 127)
    return powers.movedim(dim % (scales.dim() - 1), -2)[..., each // 2, each % 2].movedim(-1, dim)


def swiglu(x, gate_first=True):
    first, second = x.double().chunk(2, -1)
    gate, value = (first, second) if gate_first else (second, first)
    return gate * gate.sigmoid() * value


E4M3, E5M2, FLOAT4 = torch.float8_e4m3fn, torch.float8_e5m2, torch_npu.float4_e2m1fn_x2


LARGEST = {E4M3: 448, E5M2: 57344, FLOAT4: 6}


def values_of(codes):
    return E2M1[nibbles(codes)] if codes.dtype == torch.uint8 else codes.double()


def assert_nearest(codes, exact):
    """No other code is nearer, but for float32's error."""
    every = (
        E2M1 if codes.dtype == torch.uint8 else torch.arange(256).byte().view(codes.dtype).double()
    )
    least = (exact[..., None] - every[every.isfinite()]).abs().amin(-1)
    assert ((values_of(codes) - exact).abs() <= least + 1e-5 * exact.abs()).all()


def assert_mx(codes, scales, exact, dim=-1, ceiling=None, block=32):
    """`ceiling` is what a block's largest may reach, if its scale is rounded up."""
    exact, largest = exact.double(), LARGEST.get(codes.dtype, 6)
    maxima = [part.abs().amax(dim, True).expand_as(part) for part in exact.split(block, dim)]
    exponents = torch.cat(maxima, dim).log2()
    exponents = (
        (exponents - math.log2(ceiling) - 1e-9).ceil()
        if ceiling
        else exponents.floor() - int(math.log2(largest))
    )
    factors = mx_factors(scales, dim, exact.shape[dim], block)
    assert torch.equal(factors, 2 ** exponents.clamp(min=-127))
    assert_nearest(codes, exact / factors)


def mx_matrix(rows, depth, dtype):
    """Codes `[rows, depth]`, their scales, and what they stand for."""
    scales = torch.randint(124, 130, (rows, -(-depth // 64), 2), dtype=torch.uint8)
    codes = (
        int8s(rows, depth // 2).view(torch.uint8)
        if dtype == FLOAT4
        else torch.randn(rows, depth).to(dtype)
    )
    return codes, scales, values_of(codes) * mx_factors(scales, -1, depth)
