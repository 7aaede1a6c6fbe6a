"""Joining tensors, where OpInfo's samples do not reach."""

import torch

from support.parity import assert_like_cpu


def test_chunk_cat():
    assert_like_cpu(lambda *parts: torch._chunk_cat(parts, 0, 2), torch.randn(5, 2), torch.randn(3))
