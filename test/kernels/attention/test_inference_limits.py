"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
import torch_npu

from support.limits import Cases, half, ints, mask, ones, zeros

ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


def triangle(mode, **options):
    return {"atten_mask": mask(2048, 2048), "sparse_mode": mode, **options}


def infer(operator, q=(2, 2, 16, 16), k=None, v=None, layout="BNSD", **options):
    k = k or (q[0], q[1], 16, q[3])
    tensors = half(*q), half(*k), half(*v or k)
    if layout == "BSH":
        tensors = [each.transpose(1, 2).flatten(2) for each in tensors]
    options = {"num_heads": q[1], "num_key_value_heads": k[1], **options}
    return getattr(torch_npu, operator)(*tensors, input_layout=layout, **options)


prompt = partial(infer, "npu_prompt_flash_attention")


decode = partial(infer, "npu_incre_flash_attention", q=(2, 2, 1, 16))


either = partial(infer, "npu_fused_infer_attention_score")


def paged(block_size=128, rows=1, **options):
    cache, table = half(1, block_size, 64), torch.zeros(1, 1, dtype=torch.int32).npu()
    options |= {"block_table": table, "block_size": block_size, "actual_seq_lengths_kv": [3]}
    torch_npu.npu_fused_infer_attention_score(half(1, rows, 64), cache, cache, **options)


def latent(size):
    either((1, 1, 16, size), query_rope=half(1, 1, 16, 64), key_rope=half(1, 1, 16, 64))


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


for run, length in [(prompt, 2), (decode, 1), (either, 2), (either, 1)]:
    case(
        "head_size",
        lambda d, run=run, s=length: run(q=(1, 1, s, d)),
        512,
        528,
        "limit is 512",
    )
    case(
        "head_count",
        lambda n, run=run, s=length: run(q=(1, n, s, 16)),
        256,
        257,
        "limit is 256",
    )
    case(
        "group_size",
        lambda n, run=run, s=length: run(q=(1, n, s, 16), k=(1, 1, 2, 16)),
        64,
        65,
        "limit is 64",
    )
case(
    "key_heads_are_stated",
    lambda n: either(k=(2, 1, 16, 16), num_key_value_heads=n),
    1,
    0,
    "Pass num_key_value_heads=1",
)
case("value_head_size", lambda d: either(v=(2, 2, 16, d)), 16, 32, "may not exceed")
case(
    "fused_prompt_is_aligned",
    lambda run: run(q=(1, 1, 2, 24)),
    prompt,
    either,
    "multiple of 16",
)
case(
    "fused_prompt_is_aligned",
    lambda s: either(q=(1, 1, s, 40)),
    1,
    2,
    "multiple of 16",
)
case("block_size", paged, 16, 24, "multiple of 16")
case("block_size", partial(paged, rows=2), 128, 64, "multiple of 128")
case(
    "left_padding",
    lambda is_padded: paged(rows=2, kv_padding_size=ones(1).long() if is_padded else None),
    False,
    True,
    "takes no padding size",
)
case("latent_sizes", latent, 128, 256, "heads of 128")
case("prompt_mode", lambda m: prompt(sparse_mode=m), 0, 3, "needs one")
case(
    "prompt_mode",
    lambda m: prompt(atten_mask=mask(16, 16), sparse_mode=m),
    1,
    5,
    "from 0 to 4",
)
case(
    "prompt_mask",
    lambda s: either(atten_mask=mask(*s)),
    (2, 1, 17, 16),
    (2, 1, 1, 16),
    "[16, 16]",
)
case(
    "prompt_mask",
    lambda b: prompt(atten_mask=mask(b, 16, 16)),
    2,
    3,
    "batch of 1 or 2",
)
case(
    "prompt_mask",
    lambda n: prompt(atten_mask=mask(n, 2048, 2048), sparse_mode=2),
    1,
    2,
    "mode 2",
)
case(
    "prompt_band",
    lambda n: prompt(**triangle(4, next_tokens=n)),
    -15,
    -16,
    "hide every key",
)
case("decode_length", lambda s: decode(q=(1, 1, s, 16)), 16, 17, "limit is 16")
case("decode_mask", lambda b: decode(atten_mask=mask(b, 1, 1, 16)), 2, 1, "batch, 2")
case(
    "decode_precision",
    lambda p: either(q=(1, 1, 1, 16), inner_precise=p),
    1,
    2,
    "0 or 1",
)
case(
    "sizes_on_310p",
    lambda b: prompt(q=(b, 1, 2, 16)),
    128,
    129,
    "limit is 128",
    ON_310P,
)
case(
    "sizes_on_310p",
    lambda s: decode(q=(1, 1, 1, 16), k=(1, 1, s, 16)),
    65536,
    65537,
    "limit is 65536",
    ON_310P,
)
case(
    "masked_prompt_on_310p",
    lambda s: prompt(q=(1, 1, s, 16), atten_mask=mask(s, 16)),
    16,
    15,
    "15 queries",
    ON_310P,
)
case(
    "no_window_on_310p",
    lambda p: prompt(pre_tokens=p),
    16,
    15,
    "whole sequence",
    ON_310P,
)
case(
    "decode_is_aligned_on_310p",
    lambda d: decode(q=(1, 1, 1, d)),
    16,
    24,
    "multiple of 16",
    ON_310P,
)
case(
    "shared_heads_on_310p",
    lambda layout: decode(k=(2, 1, 16, 16), layout=layout),
    "BNSD",
    "BSH",
    "needs layout BNSD",
    ON_310P,
)
case(
    "shared_heads_on_310p",
    lambda n: decode(q=(1, n, 1, 16), k=(1, 1, 16, 16)),
    32,
    33,
    "33 query heads",
    ON_310P,
)
case("parts_to_join", update, 16, 17, "limit is 16")
case(
    "lengths_are_on_the_host",
    lambda device: atb_paged(device=device),
    "cpu",
    "npu",
    "on the CPU",
)
case("paged_head_size", atb_paged, 576, 592, "limit is 576")
case("mask_with_slopes", atb_alibi, 256, 128, "with slopes")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
