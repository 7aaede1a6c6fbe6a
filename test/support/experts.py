"""Inputs and comparisons for the tests of mixture-of-experts operators."""

import torch
from hypothesis import strategies as st

FLOATS = st.sampled_from([torch.float32, torch.float16, torch.bfloat16])
HALVES = st.sampled_from([torch.float16, torch.bfloat16])
SEEDS = st.integers(0, 1 << 16)


def assert_rounds_to(actual, exact, roundings=1):
    """Equal to a float64 result, but for that many roundings of its largest element."""
    steps = roundings if actual.itemsize == 2 else 32
    largest = exact.abs().max().item() if exact.numel() else 0
    tolerance = steps * torch.finfo(actual.dtype).eps * largest
    torch.testing.assert_close(actual.double(), exact.double(), rtol=0, atol=tolerance)


def assert_quantizes(codes, scales, exact, largest=127):
    """Each row has the scale that fills the range, and each code is the nearest."""
    wanted = exact.abs().amax(-1) / largest
    assert_rounds_to(scales, wanted)
    assert ((codes.double() - (exact / wanted[:, None]).nan_to_num()).abs() <= 0.501).all()


def whole(*shape, most=127, dtype=torch.int8):
    return torch.randint(-most, most + 1, shape).to(dtype)


def choices(tokens, experts, k):
    """k different experts for each token."""
    return torch.rand(tokens, experts).argsort(1)[:, :k].int()


def packed_int4(values):
    """Eight to an int32, the first in the lowest bits."""
    nibbles = (values.long() & 0xF).unflatten(-1, (-1, 8))
    return (nibbles << torch.arange(0, 32, 4)).sum(-1).int()


def packed_scale(scale):
    """CANN's 64-bit form, of a scale that float16 can hold."""
    return scale.float().view(torch.int32).long()
