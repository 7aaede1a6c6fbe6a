"""The rules of the operators for serving, each with a call just inside it and one just outside."""

import pytest
import torch
import torch_npu

from torch_ascend_ops.host.limits import _rule


def zeros(*shape, dtype=torch.float16):
    return torch.zeros(shape, dtype=dtype).npu()


def ints(*shape):
    return zeros(*shape, dtype=torch.int32)


def apply_rotary(size=64, rows=2, **options):
    tensors = (zeros(count, 3, 1, size) for count in (2, 2, rows, rows))
    torch_npu.npu_apply_rotary_pos_emb(*tensors, **options)


def mrope(size):
    torch_npu.npu_mrope(ints(1), zeros(1, size), zeros(1, size), zeros(1, size), size)


def kv_cache(block_size=16, heads=1):
    angles = [zeros(1, heads, 1, 64)] * 2
    caches = (zeros(1, block_size, heads, size) for size in (64, 512))
    inputs = zeros(1, heads, 1, 576), zeros(512), *angles, ints(1).long(), *caches
    torch_npu.npu_kv_rmsnorm_rope_cache(*inputs, cache_mode="PA")


def prologue(size):
    weights = (1, 16), (16, 16), (16, size + 64), (1, size, 512), (16, 576), (16,), (512,)
    shapes = *weights, (1, 64), (1, 64), (1, 1, 512), (1, 1, 64)
    torch_npu.npu_mla_prolog_v3(*(zeros(*each).bfloat16() for each in shapes), cache_mode="TND")


def update(parts):
    torch_npu.npu_attention_update([zeros(1).float()] * parts, [zeros(1, 8)] * parts, 0)


def atb_paged(size=64, device="cpu"):
    cache, lengths = zeros(1, 16, 1, size), torch.ones(1, dtype=torch.int32).to(device)
    query, out = zeros(2, 1, 1, size)
    torch_npu._npu_paged_attention(query, cache, cache, 1, 1, 1.0, ints(1, 1), lengths, out)


def atb_alibi(side):
    options = {
        "mask": zeros(side, side),
        "slopes": zeros(1).float(),
        "mask_type": 4,
        "num_heads": 1,
    }
    *inputs, out = zeros(4, 2, 1, 16)
    torch_npu.atb._npu_flash_attention_v2(*inputs, [2], out=out, **options)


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


def atb_experts(count):
    torch_npu.atb.npu_fused_add_topk_div(zeros(1, count), zeros(count), group_num=8)


def interleave(rows):
    torch_npu.npu_interleave_rope(zeros(2, 1, 1, 64), *zeros(2, rows, 1, 1, 64))


# The rule, a call, its argument inside and outside, and words of the message.
CASES = [
    ("serving.interleave_shapes", interleave, 2, 1, "over the batch"),
    (
        "serving.applied_in_one_way",
        lambda m: apply_rotary(rotary_mode=m),
        "half",
        "quarter",
        "mode half",
    ),
    ("serving.applied_shapes", apply_rotary, 64, 96, "64 or 128"),
    ("serving.applied_shapes", lambda rows: apply_rotary(rows=rows), 2, 1, "a row for each token"),
    ("serving.mrope_is_aligned", mrope, 32, 48, "multiples of 32"),
    ("serving.blocks_are_aligned", kv_cache, 16, 8, "multiple of 16"),
    ("serving.one_latent", lambda heads: kv_cache(heads=heads), 1, 2, "it has one"),
    ("serving.latent_sizes", prologue, 128, 64, "128 or 192"),
    ("serving.parts_to_join", update, 16, 17, "limit is 16"),
    (
        "atb.lengths_are_on_the_host",
        lambda device: atb_paged(device=device),
        "cpu",
        "npu",
        "on the CPU",
    ),
    ("atb.paged_head_size", atb_paged, 576, 592, "limit is 576"),
    ("atb.mask_with_slopes", atb_alibi, 256, 128, "with slopes"),
    ("atb.preprocessed_tokens", atb_preprocess, 1024, 1025, "limit is 1024"),
    ("atb.experts_in_a_group", atb_experts, 256, 264, "limit is 32"),
]


@pytest.mark.parametrize(("rule", "call", "inside", "outside", "words"), CASES)
def test_rule(rule, call, inside, outside, words):
    call(inside)
    with pytest.raises(RuntimeError, match=words):
        call(outside)


def test_every_rule_has_a_case():
    _rule.load_rules()
    functions = [rule.function for rules in _rule.RULES.values() for rule in rules]
    names = {f"{each.__module__.rpartition('.')[2]}.{each.__name__}" for each in functions}
    covered = {rule for rule, *_ in CASES}
    assert {name for name in names if name.startswith(("atb.", "serving."))} == covered
