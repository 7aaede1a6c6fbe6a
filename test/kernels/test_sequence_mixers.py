"""The gated delta rule, causal convolutions and hyper-connections, against formulas in float64."""

import itertools

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import DeepseekV4Config
from transformers.models.deepseek_v4.modeling_deepseek_v4 import DeepseekV4HyperConnection
from transformers.models.kimi_linear.modeling_kimi_linear import recurrent_kimi_delta_attention

from support.exact import assert_like_formula, in_float64, ints, random
from support.npu import assert_near, on_npu

ON_950 = pytest.mark.matrix("ascend950", only=True)
few = settings(max_examples=12)


def delta_inputs(tokens, key_heads, group):
    heads = key_heads * group
    query, key = F.normalize(torch.randn(2, tokens, key_heads, 8), dim=-1).bfloat16()
    value = random(tokens, heads, 4, dtype=torch.bfloat16)
    return query, key, value, torch.rand(tokens, heads).bfloat16(), -torch.rand(tokens, heads)


def delta_steps(state, rows, query, key, value, beta, gate, key_gate=None):
    """Each token's output, and the state after it, by transformers' Kimi Linear."""
    group, size = value.shape[1] // key.shape[1], key.shape[2]
    # transformers scales by the head size, and keeps a state as [key, value].
    query, key = (x.repeat_interleave(group, 1) for x in (query * size**0.5 / 2, key))
    decay = torch.zeros_like(key) if key_gate is None else key_gate
    decay = decay if gate is None else decay + gate[..., None]
    for t in rows:
        token = (x[None, None, t] for x in (query, key, value, decay, beta))
        out, transposed = recurrent_kimi_delta_attention(*token, state.mT[None], True)
        state = transposed[0].mT
        yield out[0, 0], state


def spans(lengths):
    return [range(*x) for x in itertools.pairwise([0, *itertools.accumulate(lengths)])]


@few
@given(
    st.lists(st.sampled_from([1, 5, 64, 70]), min_size=1, max_size=2),
    *[st.integers(1, 2)] * 2,
    st.booleans(),
)
def test_chunked_delta_rule(lengths, key_heads, group, is_gated):
    def operator(initial, query, key, value, beta, gate):
        options = {"initial_state": initial, "actual_seq_lengths": ints(lengths).npu()}
        return torch_npu.npu_chunk_gated_delta_rule(
            query, key, value, beta=beta, scale=0.5, g=gate, **options
        )

    def formula(initial, *inputs):
        runs = [
            list(delta_steps(*pair, *inputs)) for pair in zip(initial, spans(lengths), strict=True)
        ]
        outputs = [out for run in runs for out, _ in run]
        return torch.stack(outputs), torch.stack([run[-1][1] for run in runs])

    *inputs, gate = delta_inputs(sum(lengths), key_heads, group)
    initial = random(len(lengths), key_heads * group, 4, 8, dtype=torch.bfloat16)
    assert_like_formula(operator, formula, initial, *inputs, gate if is_gated else None)


@few
@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=3),
    st.integers(1, 2),
    st.booleans(),
    st.booleans(),
)
def test_recurrent_delta_rule(lengths, group, speculates, has_key_gate):
    tokens = sum(lengths)
    slots = torch.randperm(tokens + 2)[:tokens].int()
    accepted = ints([(length + 1) // 2 if speculates else 1 for length in lengths])

    def operator(states, query, key, value, beta, gate, key_gate):
        options = {"actual_seq_lengths": ints(lengths), "ssm_state_indices": slots}
        options["num_accepted_tokens"] = accepted if speculates else None
        out = torch_npu.npu_recurrent_gated_delta_rule(
            query, key, value, states, beta=beta, scale=0.5, g=gate, gk=key_gate, **on_npu(options)
        )
        return out, states

    def formula(states, *inputs):
        outputs = []
        for rows, count in zip(spans(lengths), accepted, strict=True):
            steps = delta_steps(states[slots[rows[count - 1]]].clone(), rows, *inputs)
            for token, (out, state) in zip(rows, steps, strict=True):
                outputs.append(out)
                states[slots[token]] = state
        return torch.stack(outputs), states

    states = random(tokens + 2, 2 * group, 4, 8, dtype=torch.bfloat16)
    key_gate = -torch.rand(tokens, 2 * group, 8) if has_key_gate else None
    assert_like_formula(operator, formula, states, *delta_inputs(tokens, 2, group), key_gate)


def causal(x, weight):
    """Of [token, features]."""
    return F.conv1d(F.pad(x.T, (2, 0)), weight.T[:, None], groups=x.shape[1]).T


@ON_950
def test_masked_causal_convolution():
    assert_like_formula(
        lambda x, weight, mask: torch_npu.npu_masked_causal_conv1d(x, weight, mask=mask),
        lambda x, weight, mask: (
            torch.stack([causal(s, weight) for s in x.unbind(1)], 1) * mask.T[..., None]
        ),
        *(random(6, 2, 64, grad=True), random(3, 64, grad=True), torch.rand(2, 6) < 0.7),
    )


@ON_950
def test_cached_convolution_continues_each_sequence():
    """A prefill beside padding; a draft of three tokens, of which one is accepted; the next step."""
    text, weight, states = random(8, 64), random(3, 64), random(3, 4, 64).npu()
    expected = causal(*in_float64((text, weight))) + text

    def step(x, computed, starts=None, lines=(2,), **more):
        options = {"cache_indices": ints(lines), "num_computed_tokens": ints(computed), **more}
        options["query_start_loc"] = starts and ints(starts)
        return torch_npu.npu_fused_causal_conv1d(
            x.npu(), weight.npu(), states, residual_connection=1, **on_npu(options)
        )

    others = states[:2].cpu()
    assert_near(
        step(torch.cat([random(2, 64), text[:5]]), [0, 0], [0, 2, 7], [-1, 2])[2:], expected[:5]
    )
    assert_near(step(torch.cat([text[5:6], random(2, 64)])[None], [5])[0, 0], expected[5])
    assert_near(step(text[None, 6:], [6], num_accepted_tokens=ints([1]))[0], expected[6:])
    assert torch.equal(states[:2].cpu(), others)


@ON_950
def test_cached_convolution_keeps_a_state_for_each_block():
    text, weight = random(11, 64), random(3, 64)
    x, states, zero = text.npu(), random(4, 2, 64).npu(), ints([0]).npu()
    torch_npu.npu_fused_causal_conv1d_v2(
        *(x, weight.npu(), states),
        query_start_loc=ints([0, 11]).npu(),
        cache_indices=ints([[3, 0, 1]]).npu(),
        num_computed_tokens=zero,
        block_idx_first_scheduled_token=zero,
        block_idx_last_scheduled_token=zero + 2,
        initial_state_idx=zero,
        block_size=4,
        conv_mode="pangu",
    )
    assert_near(x, F.pad(causal(*in_float64((text, weight)))[2:], (0, 0, 2, 0)))
    assert torch.equal(states.cpu()[[3, 0, 1]], torch.stack([text[2:4], text[6:8], text[9:]]))


def singles(*shapes):
    return [random(*shape, dtype=torch.float32, grad=True, scale=0.3) for shape in shapes]


@ON_950
@pytest.mark.parametrize("tokens", [(5,), (2, 3)])
def test_hyper_connections(tokens):
    def pre_formula(x, phi, alpha, bias, gamma):
        mix = F.rms_norm(x.flatten(-2), [256], gamma.flatten(), 1e-6) @ phi.T
        pre, post, res = (mix * alpha.repeat_interleave(ints([4, 4, 16])) + bias).split(
            [4, 4, 16], -1
        )
        layer_input = torch.einsum("...n,...nd->...d", pre.sigmoid() + 1e-6, x)
        return layer_input, 2 * post.sigmoid(), res.unflatten(-1, (4, 4))

    x = random(*tokens, 4, 64, grad=True)
    assert_like_formula(
        lambda *xs: torch_npu.npu_mhc_pre(*xs[:4], gamma=xs[4], out_flag=1)[:3],
        pre_formula,
        *(x, *singles((24, 256), (3,), (24,), (4, 64))),
    )
    res, post = singles((*tokens, 4, 4), (*tokens, 4))
    assert_like_formula(
        torch_npu.npu_mhc_post,
        lambda x, res, out, post: (
            torch.einsum("...ij,...id->...jd", res, x) + torch.einsum("...j,...d->...jd", post, out)
        ),
        *(x, res, random(*tokens, 64, grad=True), post),
    )


@ON_950
@pytest.mark.parametrize("shape", [(2, 3, 4, 4), (131, 6, 6), (64 * 120, 8, 8)])
def test_sinkhorn(shape):
    """Against DeepSeek-V4's layer in transformers, set up to take its input as the logits."""
    n = shape[-1]
    config = DeepseekV4Config(hc_mult=n, hidden_size=n, hc_sinkhorn_iters=3, hc_eps=1e-6)
    layer = DeepseekV4HyperConnection(config).requires_grad_(False)
    layer.input_norm = torch.nn.Identity()
    layer.fn.copy_(F.pad(torch.eye(n * n), (0, 0, 2 * n, 0)))
    layer.base.zero_()
    layer.scale.fill_(1)
    assert_like_formula(
        lambda x: torch_npu.npu_mhc_sinkhorn(x, num_iters=3, out_flag=1)[0],
        lambda x: layer(x.view(1, -1, n, n))[1].view(shape).double(),
        *singles(shape),
    )
