"""The attention of decoding, which the host runtime computes in C++, against a plain formula."""

import pytest
import torch
from torch.nn import functional as F

from support.npu import assert_rounds_to

pytestmark = [
    pytest.mark.matrix("address"),
    pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str),
]


@pytest.mark.parametrize("mask_shape", [None, (3, 9), (2, 1, 3, 9), (2, 4, 3, 9)], ids=str)
def test_attention_over_part_of_a_cache(dtype, mask_shape):
    query, cache = torch.randn(2, 4, 3, 16).to(dtype), torch.randn(2, 2, 12, 2, 16).to(dtype)
    seen = mask_shape and (torch.rand(mask_shape) > 0.5) | (torch.arange(9) == 4)

    def attend(query, cache, seen):
        key, value = cache[:, :, :9].transpose(2, 3)
        return F.scaled_dot_product_attention(query, key, value, seen, enable_gqa=True)

    actual = attend(query.npu(), cache.npu(), mask_shape and seen.npu())
    assert_rounds_to(actual, attend(query.double(), cache.double(), seen))


def test_the_gradient_of_one_query_reads_the_statistics(dtype):
    inputs = [torch.randn(2, 2, length, 16).to(dtype) for length in (1, 5, 5)]

    def gradients(*tensors):
        out = F.scaled_dot_product_attention(*(each.requires_grad_() for each in tensors))
        return torch.autograd.grad(out.sum(), tensors)

    actual, exact = gradients(*(x.npu() for x in inputs)), gradients(*(x.double() for x in inputs))
    for pair in zip(actual, exact, strict=True):
        assert_rounds_to(*pair)
