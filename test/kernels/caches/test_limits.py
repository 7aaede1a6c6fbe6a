"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch
import torch_npu

from support.limits import Cases, ints, zeros

CASES = Cases()
case = CASES.add


def kv_cache(block_size=16, heads=1):
    angles = [zeros(1, heads, 1, 64)] * 2
    caches = (zeros(1, block_size, heads, size) for size in (64, 512))
    inputs = zeros(1, heads, 1, 576), zeros(512), *angles, ints(1).long(), *caches
    torch_npu.npu_kv_rmsnorm_rope_cache(*inputs, cache_mode="PA")


def prologue(size):
    weights = (1, 16), (16, 16), (16, size + 64), (1, size, 512), (16, 576), (16,), (512,)
    shapes = *weights, (1, 64), (1, 64), (1, 1, 512), (1, 1, 64)
    torch_npu.npu_mla_prolog_v3(*(zeros(*each).bfloat16() for each in shapes), cache_mode="TND")


def atb_preprocess(tokens):
    def projection(rows, columns):
        return (
            zeros(columns),
            zeros(columns),
            zeros(rows, columns, dtype=torch.int8),
            zeros(rows).float(),
        )

    inputs = zeros(tokens, 32), *projection(608, 32), *projection(192, 32), zeros(512)
    rest = *zeros(2, tokens, 64), zeros(1, 128, 512), zeros(1, 16, 1, 512), zeros(1, 16, 1, 64)
    torch_npu.atb.npu_mla_preprocess(*inputs, *rest, ints(tokens))


case("blocks_are_aligned", kv_cache, 16, 8, "multiple of 16")
case("one_latent", lambda heads: kv_cache(heads=heads), 1, 2, "it has one")
case("latent_sizes", prologue, 128, 64, "128 or 192")
case("preprocessed_tokens", atb_preprocess, 1024, 1025, "limit is 1024")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
