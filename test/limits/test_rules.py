"""Each size or attribute rule, with a call just inside it and one just outside."""

from functools import partial
from typing import NamedTuple

import pytest
import torch
import torch_npu
from torch.nn import functional as F

from torch_ascend_ops._cann.call import limits_of
from torch_ascend_ops._cann.judge import by_limits
from torch_ascend_ops.host import _findings
from torch_ascend_ops.host.limits import _rule

ON_950 = pytest.mark.matrix("ascend950", only=True)
ALSO_950 = pytest.mark.matrix("ascend950")
ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = []


class Case(NamedTuple):
    rule: str
    call: object
    inside: object
    outside: object
    words: str


def case(rule, call, inside, outside, words, marks=()):
    """`call(inside)` breaks nothing, and `call(outside)` breaks `rule`, whose message has `words`."""
    each = Case(rule, call, inside, outside, words)
    CASES.append(pytest.param(each, marks=marks, id=f"{rule}-{len(CASES)}"))


def ones(*shape, dtype=torch.float32):
    return torch.ones(shape, dtype=dtype).npu()


half = partial(ones, dtype=torch.float16)


def mask(*shape):
    return torch.zeros(shape, dtype=torch.bool).npu()


def backward(function, *shape, dtype=torch.float32):
    result = function(ones(*shape, dtype=dtype).requires_grad_())
    result.backward(torch.ones_like(result))


def fused(q=(2, 4, 5, 16), k=(2, 4, 7, 16), v=None, layout="BNSD", **options):
    return torch_npu.npu_fusion_attention(half(*q), half(*k), half(*v or k), 4, layout, **options)


def packed(queries=(2, 5), keys=(3, 7), **options):
    ends = {"actual_seq_qlen": queries, "actual_seq_kvlen": keys}
    return fused((queries[-1], 4, 16), (keys[-1], 4, 16), layout="TND", **ends, **options)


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


def rotary(x, cos, sin=None, mode="half", make=ones):
    return torch_npu.npu_rotary_mul(make(*x), make(*cos), make(*sin or cos), mode)


def fused_rotary(size, mode):
    """On Ascend310P, torch_npu does not call this kernel."""
    table = ones(1, 2, 1, size)
    return torch.ops.torch_ascend_ops._rotary(ones(1, 2, 2, size), table, table, mode)


def rotary_gradient(x, cos):
    backward(lambda leaf: torch_npu.npu_rotary_mul(leaf, ones(*cos), ones(*cos)), *x)


def conv3d(size=(1, 2, 2), kernel=(1, 1, 1), **options):
    return F.conv3d(half(1, 1, *size), half(1, 1, *kernel), **options)


def resize(mode, before, after, **options):
    return F.interpolate(ones(1, 1, *before), after, mode=mode, **options)


def resize_gradient(mode, rank, size, **options):
    after = [2] * (rank - 1) + [size]
    backward(partial(F.interpolate, size=after, mode=mode, **options), 1, 1, *[2] * rank)


def group_norm_gradient(channels, groups):
    backward(lambda x: F.group_norm(x, groups, ones(channels), ones(channels)), 2, channels, 1)


def sample(mode, dtype=torch.float32):
    tensors = ones(1, 1, 2, 2, dtype=dtype), ones(1, 2, 2, 2, dtype=dtype)
    return F.grid_sample(*tensors, mode, align_corners=False)


case(
    "attention.head_size",
    lambda d: fused((1, 4, 2, d), (1, 4, 2, d)),
    768,
    769,
    "limit is 768",
    ALSO_950,
)
case(
    "attention.head_size",
    lambda d: fused((1, 2, 4 * d), (1, 2, d), layout="BSH"),
    768,
    1024,
    "is 1024",
)
case(
    "attention.counts",
    lambda n: torch_npu.npu_fusion_attention(*[half(1, n, 2, 16)] * 3, n, "BNSD"),
    256,
    257,
    "heads is 257",
    ALSO_950,
)
case(
    "attention.gradient_bias_shape",
    lambda b: backward(
        lambda x: torch_npu.npu_fusion_attention(x, x, x, 4, "BNSD", pse=ones(b, 4, 1, 5))[0],
        *(2, 4, 5, 16),
    ),
    2,
    1,
    "over the batch",
    ALSO_950,
)
case("attention.value_head_size", lambda d: fused(v=(2, 4, 7, d)), 16, 17, "is 17", ALSO_950)
for inside, outside in [
    ((2, 1, 5, 7), (2, 1, 1, 7)),
    ((2, 4, 5, 7), (1, 4, 5, 7)),
    ((1, 1, 5, 7), (1, 5, 7)),
    ((5, 7), (1, 7)),
]:
    case(
        "attention.mask_shape",
        lambda s: fused(atten_mask=mask(*s)),
        inside,
        outside,
        "[2, 4, 5, 7]",
        ALSO_950,
    )
case(
    "attention.mask_shape",
    lambda s: fused(atten_mask=mask(*s), sparse_mode=2),
    (2048, 2048),
    (1, 1, 2048, 2048),
    "mode 2",
)
case("attention.mask_shape", lambda s: packed(atten_mask=mask(*s)), (3, 4), (4, 4), "[2, 4, 3, 4]")
case(
    "attention.bias_shape",
    lambda s: fused(pse=half(*s)),
    (1, 4, 1, 7),
    (2, 1, 5, 7),
    "pse has shape",
)
case(
    "attention.band",
    lambda n: fused(**triangle(4, pre_tockens=1, next_tockens=n)),
    -1,
    -2,
    "hide every key",
)
case(
    "attention.band",
    lambda n: fused(**triangle(4, pre_tockens=99, next_tockens=n)),
    -6,
    -7,
    "hide every key",
)
case(
    "attention.band",
    lambda p: fused(atten_mask=mask(5, 7), pre_tockens=p),
    -6,
    -7,
    "hide every key",
)
case(
    "attention.prefix_mask_has_a_batch",
    lambda b: fused(atten_mask=mask(b, 1, 5, 7), prefix=[3, 4], sparse_mode=5),
    2,
    1,
    "batch of 2",
)
case(
    "attention.packed_band",
    lambda p: packed(**triangle(4, pre_tockens=p, next_tockens=2)),
    0,
    -1,
    "neither pre_tockens",
)
case(
    "attention.packed_band",
    lambda n: packed(atten_mask=mask(3, 4), next_tockens=n),
    0,
    -1,
    "neither next_tockens",
)
case(
    "attention.packed_queries_see_a_key",
    lambda n: packed((n, 5), **triangle(3)),
    3,
    4,
    "4 queries and 3 keys",
)
case(
    "attention.packed_queries_see_a_key",
    lambda n: packed(**triangle(4, next_tockens=n)),
    -1,
    -2,
    "must see a key",
)

for run, length in [(prompt, 2), (decode, 1), (either, 2), (either, 1)]:
    case(
        "infer_attention.head_size",
        lambda d, run=run, s=length: run(q=(1, 1, s, d)),
        512,
        528,
        "limit is 512",
    )
    case(
        "infer_attention.head_count",
        lambda n, run=run, s=length: run(q=(1, n, s, 16)),
        256,
        257,
        "limit is 256",
    )
    case(
        "infer_attention.group_size",
        lambda n, run=run, s=length: run(q=(1, n, s, 16), k=(1, 1, 2, 16)),
        64,
        65,
        "limit is 64",
    )
case(
    "infer_attention.key_heads_are_stated",
    lambda n: either(k=(2, 1, 16, 16), num_key_value_heads=n),
    1,
    0,
    "Pass num_key_value_heads=1",
)
case("infer_attention.value_head_size", lambda d: either(v=(2, 2, 16, d)), 16, 32, "may not exceed")
case(
    "infer_attention.fused_prompt_is_aligned",
    lambda run: run(q=(1, 1, 2, 24)),
    prompt,
    either,
    "multiple of 16",
)
case(
    "infer_attention.fused_prompt_is_aligned",
    lambda s: either(q=(1, 1, s, 40)),
    1,
    2,
    "multiple of 16",
)


def paged(block_size=128, rows=1, **options):
    cache, table = half(1, block_size, 64), torch.zeros(1, 1, dtype=torch.int32).npu()
    options |= {"block_table": table, "block_size": block_size, "actual_seq_lengths_kv": [3]}
    torch_npu.npu_fused_infer_attention_score(half(1, rows, 64), cache, cache, **options)


def latent(size):
    either((1, 1, 16, size), query_rope=half(1, 1, 16, 64), key_rope=half(1, 1, 16, 64))


case("infer_attention.block_size", paged, 16, 24, "multiple of 16")
case("infer_attention.block_size", partial(paged, rows=2), 128, 64, "multiple of 128")
case(
    "infer_attention.left_padding",
    lambda is_padded: paged(rows=2, kv_padding_size=ones(1).long() if is_padded else None),
    False,
    True,
    "takes no padding size",
)
case("infer_attention.latent_sizes", latent, 128, 256, "heads of 128")
case("infer_attention.prompt_mode", lambda m: prompt(sparse_mode=m), 0, 3, "needs one")
case(
    "infer_attention.prompt_mode",
    lambda m: prompt(atten_mask=mask(16, 16), sparse_mode=m),
    1,
    5,
    "from 0 to 4",
)
case(
    "infer_attention.prompt_mask",
    lambda s: either(atten_mask=mask(*s)),
    (2, 1, 17, 16),
    (2, 1, 1, 16),
    "[16, 16]",
)
case(
    "infer_attention.prompt_mask",
    lambda b: prompt(atten_mask=mask(b, 16, 16)),
    2,
    3,
    "batch of 1 or 2",
)
case(
    "infer_attention.prompt_mask",
    lambda n: prompt(atten_mask=mask(n, 2048, 2048), sparse_mode=2),
    1,
    2,
    "mode 2",
)
case(
    "infer_attention.prompt_band",
    lambda n: prompt(**triangle(4, next_tokens=n)),
    -15,
    -16,
    "hide every key",
)
case("infer_attention.decode_length", lambda s: decode(q=(1, 1, s, 16)), 16, 17, "limit is 16")
case(
    "infer_attention.decode_mask", lambda b: decode(atten_mask=mask(b, 1, 1, 16)), 2, 1, "batch, 2"
)
case(
    "infer_attention.decode_precision",
    lambda p: either(q=(1, 1, 1, 16), inner_precise=p),
    1,
    2,
    "0 or 1",
)
case(
    "infer_attention.sizes_on_310p",
    lambda b: prompt(q=(b, 1, 2, 16)),
    128,
    129,
    "limit is 128",
    ON_310P,
)
case(
    "infer_attention.sizes_on_310p",
    lambda s: decode(q=(1, 1, 1, 16), k=(1, 1, s, 16)),
    65536,
    65537,
    "limit is 65536",
    ON_310P,
)
case(
    "infer_attention.masked_prompt_on_310p",
    lambda s: prompt(q=(1, 1, s, 16), atten_mask=mask(s, 16)),
    16,
    15,
    "15 queries",
    ON_310P,
)
case(
    "infer_attention.no_window_on_310p",
    lambda p: prompt(pre_tokens=p),
    16,
    15,
    "whole sequence",
    ON_310P,
)
case(
    "infer_attention.decode_is_aligned_on_310p",
    lambda d: decode(q=(1, 1, 1, d)),
    16,
    24,
    "multiple of 16",
    ON_310P,
)
case(
    "infer_attention.shared_heads_on_310p",
    lambda layout: decode(k=(2, 1, 16, 16), layout=layout),
    "BNSD",
    "BSH",
    "needs layout BNSD",
    ON_310P,
)
case(
    "infer_attention.shared_heads_on_310p",
    lambda n: decode(q=(1, n, 1, 16), k=(1, 1, 16, 16)),
    32,
    33,
    "33 query heads",
    ON_310P,
)

case(
    "rotary.tables_match",
    lambda s: rotary((1, 2, 4, 16), s),
    (1, 1, 4, 16),
    (4, 16),
    "4 dimensions",
    ALSO_950,
)
case(
    "rotary.tables_match",
    lambda s: rotary((1, 2, 4, 16), (1, 1, 4, 16), s),
    (1, 1, 4, 16),
    (1, 2, 4, 16),
    "one shape",
)
case("rotary.head_size", lambda d: rotary((1, 1, 1, d), (1, 1, 1, d)), 896, 898, "limit is 896")
case(
    "rotary.head_size",
    lambda d: rotary((1, 1, 1, d), (1, 1, 1, d)),
    1024,
    1026,
    "limit is 1024",
    ON_950,
)
case(
    "rotary.not_only_the_batch_repeats",
    lambda n: rotary((2, 3, 4, 16), (1, 3, n, 16)),
    1,
    4,
    "over the heads too",
    ALSO_950,
)
case(
    "rotary.heads_before_sequence",
    lambda b: rotary((b, 32, 8, 128), (1, 1, 8, 128)),
    2,
    4,
    "at most 8 x S",
)
case(
    "rotary.heads_before_sequence",
    lambda d: rotary((2, 2, 8, d), (1, 1, 8, d), make=half),
    80,
    48,
    "multiple of 32",
)
case(
    "rotary.interleaved_layout",
    lambda b: rotary((2, 3, 4, 16), (b, 3, 1, 16), mode="interleave"),
    1,
    2,
    "mode interleave",
)
case(
    "rotary.repeats",
    lambda n: rotary((10, 2, n, 16), (1, 2, 1, 16), mode="interleave"),
    99,
    100,
    "B x N",
)
case("rotary.repeats", lambda b: rotary((b, 2, 2, 32), (1, 2, 1, 32)), 999, 1000, "B and N")
case(
    "rotary.halves_of_four_sizes",
    lambda d: fused_rotary(d, 0),
    96,
    80,
    "is 80",
    ON_310P,
)
case(
    "rotary.halves_of_four_sizes",
    partial(fused_rotary, 64),
    0,
    1,
    "only mode half",
    ON_310P,
)
case(
    "gates.aligned_halves", lambda n: torch_npu.npu_swiglu(half(4, n)), 64, 80, "80 bytes", ON_310P
)
case(
    "gates.tanh_only",
    lambda tanh: torch_npu.npu_geglu(half(4, 64), -1, tanh),
    1,
    0,
    "tanh formula",
    ON_310P,
)
case(
    "rotary.backward_layout",
    lambda s: rotary_gradient((2, 3, s, 16), (2, 1, s, 16)),
    3,
    2,
    "needs B < S",
)

case(
    "matmul.empty_product",
    lambda n: torch.baddbmm(ones(n, 1), ones(2, 0, 3), ones(2, 3, 4)),
    0,
    1,
    "product is empty",
)
case(
    "matmul.repeated_input",
    lambda a: torch.addmv(ones(1), ones(2, 3), ones(3), alpha=a),
    1,
    0,
    "with alpha 0",
)

case(
    "convolution.transposed_reach",
    lambda k: F.conv_transpose1d(ones(1, 1, 2), ones(1, 1, k)),
    256,
    257,
    "limit is 255",
)
case(
    "convolution.transposed_reach",
    lambda p: F.conv_transpose2d(ones(1, 1, 2, 2), ones(1, 1, 3, 1), None, 1, (p, 0), dilation=128),
    1,
    0,
    "is 256",
)
case(
    "convolution.transposed_reach",
    lambda p: F.conv_transpose3d(ones(1, 1, 6, 6, 6), ones(1, 1, 2, 2, 2), padding=(2, 1, p)),
    1,
    2,
    "negative",
)
case("convolution.window_3d", lambda s: conv3d(stride=(64, 1, s)), 63, 64, "stride is 64", ALSO_950)
case(
    "convolution.window_3d",
    lambda p: conv3d(padding=(0, p, 0)),
    255,
    256,
    "padding is 256",
    ALSO_950,
)
case("convolution.window_3d", lambda d: conv3d(dilation=d), 255, 256, "dilation is 256")
case(
    "convolution.window_3d",
    lambda k: conv3d((1, 513, 1), (1, k, 1)),
    511,
    512,
    "kernel size is 512",
)
case("convolution.window_3d", lambda h: conv3d((1, h, 64), (1, 64, 64)), 64, 65, "area is 4096")
case(
    "convolution.output_padding_3d",
    lambda s: backward(
        lambda x: F.conv_transpose3d(x, ones(1, 1, 2, 2, 2), None, s, 0, 1, 1, 2), 1, 1, 2, 2, 2
    ),
    2,
    1,
    "less than the stride",
    ALSO_950,
)
case(
    "convolution.no_gradient_in_3d",
    lambda r: backward(
        lambda x: getattr(F, f"conv{r}d")(x, half(*[1] * (r + 2))),
        1,
        1,
        *[2] * r,
        dtype=torch.float16,
    ),
    2,
    3,
    "is 3-D",
    ON_310P,
)
case(
    "convolution.no_empty_gradient",
    lambda b: backward(lambda x: F.conv1d(x, half(1, 1, 1)), b, 1, 2, dtype=torch.float16),
    1,
    0,
    "empty",
    ON_310P,
)

case(
    "pooling.output_has_elements",
    lambda n: F.adaptive_avg_pool2d(ones(1, 1, 4, 4), (2, n)),
    1,
    0,
    "at least 1",
)
case(
    "pooling.output_has_elements",
    lambda n: F.adaptive_max_pool2d(ones(1, 1, 4, 4), (2, n)),
    1,
    0,
    "at least 1",
    ALSO_950,
)
case(
    "pooling.input_has_elements",
    lambda b: F.adaptive_avg_pool3d(ones(b, 1, 4, 4, 4), 2),
    1,
    0,
    "may not be empty",
)
case(
    "pooling.small_divisor",
    lambda d: backward(
        partial(F.avg_pool2d, kernel_size=2, divisor_override=d), 1, 1, 4, 4, dtype=torch.float16
    ),
    255,
    256,
    "is 256",
    ON_310P,
)
case(
    "pooling.unpooling_enlarges",
    lambda n: torch.ops.aten.max_unpool2d(ones(1, 2, 2), ones(1, 2, 2, dtype=torch.long), [1, n]),
    4,
    3,
    "at least the area",
)

case(
    "normalisation.positive_eps",
    lambda eps: F.group_norm(ones(2, 2, 2), 1, eps=eps),
    1e-12,
    0.0,
    "above 0",
    ALSO_950,
)
case(
    "normalisation.group_size",
    lambda c: group_norm_gradient(c, 1),
    8000,
    8001,
    "limit is 8000",
    ALSO_950,
)
case(
    "normalisation.channel_count",
    lambda c: group_norm_gradient(c, 40),
    240_000,
    240_040,
    "limit is 240000",
)
case(
    "normalisation.addends_match",
    lambda n: torch_npu.npu_add_rms_norm(ones(2, 16), ones(n, 16), ones(16)),
    2,
    1,
    "shape of x1",
    ALSO_950,
)
case(
    "normalisation.row_fills_a_block",
    lambda n: torch_npu.npu_add_layer_norm(half(2, n), half(2, n), half(n), half(n)),
    16,
    15,
    "at least 16",
    ON_310P,
)
case(
    "normalisation.row_fills_a_block",
    lambda n: torch_npu.npu_rms_norm(half(2, n), half(n)),
    16,
    15,
    "at least 16",
    ON_310P,
)

for rank in (1, 2, 3):
    case(
        "resampling.enlarging_gradient",
        partial(resize_gradient, "nearest-exact", rank),
        100,
        101,
        "50 times",
        ALSO_950,
    )
case("resampling.linear_gradient", partial(resize_gradient, "linear", 1), 1000, 1001, "500 times")
case(
    "resampling.scale_gives_the_size",
    lambda s: torch.ops.aten.upsample_linear1d(ones(1, 1, 4), [8], False, s),
    2.2,
    2.3,
    "give 9",
)
case(
    "resampling.batch_has_elements",
    lambda b: F.interpolate(ones(b, 1, 2), 4, mode="nearest-exact"),
    1,
    0,
    "batch is empty",
    ALSO_950,
)
case(
    "resampling.bicubic_sampling",
    lambda mode: sample(mode, torch.float64),
    "bilinear",
    "bicubic",
    "torch.float64",
    ALSO_950,
)
case("resampling.bicubic_sampling", sample, "nearest", "bicubic", "bilinear or nearest", ON_310P)

for pad_mode in ("reflect", "replicate"):
    for inside, outside in [((7, 7, 7, 7), (8, 0, 1, 0)), ((8, 8, 0, 0), (-1, 0, 0, 0))]:
        case(
            "padding.bfloat16_gradient",
            lambda p, mode=pad_mode: backward(
                partial(F.pad, pad=p, mode=mode), 1, 1, 9, 9, dtype=torch.bfloat16
            ),
            inside,
            outside,
            "torch.bfloat16",
            ALSO_950,
        )
case(
    "padding.empty_result",
    lambda n: F.pad(ones(2, 2), (1, 0, -n, 0)),
    1,
    2,
    "end up empty",
    ALSO_950,
)


def name_of(rule):
    return f"{rule.function.__module__.rpartition('.')[2]}.{rule.function.__name__}"


@pytest.fixture
def messages_of():
    """Makes a call leniently, and returns the messages of its findings."""

    def run(call, *arguments):
        _findings.forget()
        with _findings.strictness(False):
            call(*arguments)
        return [finding.message for finding in _findings.found()]

    yield run
    _findings.forget()


@pytest.mark.parametrize("each", CASES)
def test_rule(each, messages_of, monkeypatch):
    broken, judge = set(), _rule.Rule.__call__

    def recording(rule, named):
        if verdict := judge(rule, named):
            broken.add(rule.function.__name__)
        return verdict

    def recording_limits(call):
        limits = limits_of(call.operator, call.chip) if call else ()
        broken.update(each.name for each in limits if any(getattr(call, each.name)()))
        return by_limits(call)

    monkeypatch.setattr(_rule.Rule, "__call__", recording)
    monkeypatch.setattr("torch_ascend_ops._cann.judge.by_limits", recording_limits)
    assert messages_of(each.call, each.inside) == []
    (message,) = messages_of(each.call, each.outside)
    assert each.words in message
    assert broken == {each.rule.partition(".")[2]}


def test_every_rule_has_a_case():
    _rule.load_rules()
    # The other families' rules are tested beside their kernels.
    covered = {each.values[0].rule for each in CASES}
    families = {name.partition(".")[0] for name in covered}
    names = {name_of(rule) for rules in _rule.RULES.values() for rule in rules}
    assert {name for name in names if name.partition(".")[0] in families} == covered


REPORTED = {
    "a padding mask": (lambda: fused(atten_mask=mask(2, 1, 1, 7)), r"\[B, 1, Sq, Skv\]"),
    "a large head": (lambda: fused((1, 4, 2, 1024), (1, 4, 2, 1024)), "768"),
    "a short rotary": (lambda: rotary((4, 32, 8, 128), (1, 1, 8, 128)), "8 x S"),
    "matmul at rank 7": (lambda: ones(*[2] * 7) @ ones(*[2] * 7), "rank 7; the limit is 6"),
    "mixed group_norm": (lambda: F.group_norm(half(2, 2, 2), 1, ones(2)), "float32"),
    "bilinear uint8": (
        lambda: F.interpolate(ones(1, 1, 2, 2, dtype=torch.uint8), 4, mode="bilinear"),
        "uint8",
    ),
}


@pytest.mark.parametrize(("call", "pattern"), REPORTED.values(), ids=REPORTED)
def test_a_reported_failure_is_a_finding_here_and_an_error_if_strict(call, pattern, messages_of):
    assert len(messages_of(call)) == 1
    assert _findings.found()[0].file == __file__
    with _findings.strictness(True), pytest.raises(RuntimeError, match=pattern):
        call()
