"""Causal convolutions, against conv1d in float64."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu

from support.exact import assert_like_formula, in_float64, ints, random
from support.npu import assert_near, on_npu

ON_950 = pytest.mark.matrix("ascend950", only=True)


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
