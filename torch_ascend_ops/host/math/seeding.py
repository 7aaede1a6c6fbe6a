"""Turns the state of torch_npu's generator into a stream of random numbers."""

import hashlib
import struct

import torch

_MASK = 2**64 - 1


def generator_at(seed: int, offset: int) -> torch.Generator:
    """A generator of its own for one call, so that the CPU's global one is never touched.

    The numbers depend only on the seed and the offset. They are not the ones that a card draws.
    """
    key = hashlib.blake2b(struct.pack("QQ", seed & _MASK, offset & _MASK), digest_size=8)
    return torch.Generator().manual_seed(int.from_bytes(key.digest(), "little"))
