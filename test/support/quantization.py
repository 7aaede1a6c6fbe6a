"""Plain float64 formulas for quantised numbers, which share no code with the kernels."""

import torch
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
