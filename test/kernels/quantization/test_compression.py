"""HANS compression."""

import pytest
import torch
import torch_npu

from support.exact import random


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("fixed_bytes", [512, 2**16])
def test_hans_gives_back_the_same_bits(dtype, fixed_bytes):
    x, size = random(2**15, dtype=dtype), dtype.itemsize
    buffers = [
        torch.zeros(n // size, dtype=dtype).npu() for n in (2**15 * (size - 1), fixed_bytes, 2**16)
    ]
    counts, all_fixed = torch.zeros(256, dtype=torch.int32).npu(), fixed_bytes > 512
    torch_npu.npu_hans_encode(x.npu(), True, all_fixed, out=(counts, *buffers))
    assert counts.tolist() == x.view(torch.uint8)[size - 1 :: size].bincount(minlength=256).tolist()
    out = torch_npu.npu_hans_decode(*buffers, counts, all_fixed, out=torch.empty_like(x).npu())
    assert torch.equal(out.cpu(), x)
