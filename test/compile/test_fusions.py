"""Each fusion, in the ways that models spell it, and the near misses that must stay as they are."""

import math

import pytest
import torch
from torch.nn import functional as F

import torch_ascend_ops
from support.compiling import _frees_plans, compiled, report  # noqa: F401
from support.npu import on_npu
from support.parity import assert_like_cpu, leaf

TOLERANCES = {torch.float32: 1e-4, torch.bfloat16: 4e-2}
ATTENTION = "aclnnFlashAttentionScoreV2"
ROTARY = "aclnnRotaryPositionEmbedding"


def run(program, inputs, dtype=torch.float32, **options):
    """Checks values and gradients against the CPU's. Returns the kernels, and the log."""
    with report() as log, torch_ascend_ops.trace() as calls:
        function = compiled(program, **options)
        assert_like_cpu(
            function, *inputs, reference=program, dtype=dtype, tolerance=TOLERANCES[dtype]
        )
    return [call.name for call in calls], log.text


def rows():
    return leaf(2, 3, 16), leaf(16)


def two_rows():
    return leaf(2, 3, 16), leaf(2, 3, 16), leaf(16)


def heads(key_heads=4, width=8):
    return leaf(2, 4, 5, width), leaf(2, key_heads, 5, width), leaf(2, key_heads, 5, width)


def tables(width=8):
    angles = torch.randn(5, width)
    return leaf(2, 4, 5, 8), angles.cos(), angles.sin()


def padding():
    """True where a key is hidden. The first query of the first sample sees none."""
    hidden = torch.ones(2, 1, 5, 5, dtype=torch.bool).triu(1)
    hidden[0, :, :, 0] = True
    return hidden


def as_bias(hidden, fill):
    return torch.zeros(hidden.shape).masked_fill(hidden, fill)


def llama_norm(x, gamma):
    wide = x.float()
    return gamma * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-3)).to(x.dtype)


def divided_norm(x, gamma):
    return x / (1e-3 + (x * x).mean(dim=2, keepdim=True)).sqrt() * gamma


def residual_norm(x, residual, gamma):
    total = residual + x
    return llama_norm(total, gamma), total * 2


def residual_layer_norm(x, residual, gamma):
    return F.layer_norm(x + residual, [16], gamma, gamma * 2)


def rotate_halves(x, cos, sin):
    return x * cos + torch.cat((-x[..., 4:], x[..., :4]), -1) * sin


def rotate_parts(x, cos, sin):
    first, second = x.chunk(2, -1)
    return torch.cat((first * cos - second * sin, second * cos + first * sin), -1)


def rotate_neighbours(x, cos, sin):
    return x * cos + torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2) * sin


def swiglu(x, _gamma):
    gate, value = x.chunk(2, -1)
    return F.silu(gate) * value


def geglu(x, _gamma):
    value, gate = x.chunk(2, -1)
    return value * F.gelu(gate, approximate="tanh")


def attend(query, key, value):
    return (query @ key.transpose(-2, -1) / math.sqrt(8)).softmax(-1) @ value


def attend_by_einsum(query, key, value):
    weights = torch.einsum("bhid,bhjd->bhij", query * 0.3, key).softmax(-1)
    return torch.einsum("bhij,bhjd->bhid", weights, value).transpose(1, 2).reshape(2, 5, -1)


def attend_in_groups(query, key, value):
    return attend(query, key.repeat_interleave(2, 1), value.repeat_interleave(2, 1))


FUSED = [
    (llama_norm, rows, "aclnnRmsNorm"),
    (divided_norm, rows, "aclnnRmsNorm"),
    (lambda x, gamma: F.rms_norm(x, [16], gamma, 1e-3), rows, "aclnnRmsNorm"),
    (residual_norm, two_rows, "aclnnAddRmsNorm"),
    (residual_layer_norm, two_rows, "aclnnAddLayerNorm"),
    (rotate_halves, tables, ROTARY),
    (rotate_parts, lambda: tables(4), ROTARY),
    (rotate_neighbours, tables, ROTARY),
    (swiglu, rows, "aclnnSwiGlu"),
    (geglu, rows, "aclnnGeGluV3"),
    (lambda x, w, bias: x @ w + bias, lambda: (leaf(2, 3, 4), leaf(4, 5), leaf(5)), "aclnnAddmm"),
    (attend, heads, ATTENTION),
    (attend_by_einsum, heads, ATTENTION),
    (attend_in_groups, lambda: heads(2), ATTENTION),
]


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
@pytest.mark.parametrize(("program", "inputs", "kernel"), FUSED)
def test_fused(program, inputs, kernel, dtype):
    kernels, log = run(program, inputs(), dtype, dynamic=dtype is torch.float32)
    assert kernel in kernels, log


def epsilon_outside(x, gamma):
    return x / (x.pow(2).mean(-1, keepdim=True).sqrt() + 0.5) * gamma


def another_dimension(x, gamma):
    return x * (x.pow(2).mean(1, keepdim=True) + 0.5).rsqrt() * gamma


def of_another_tensor(x, other, gamma):
    return x * (other.pow(2).mean(-1, keepdim=True) + 0.5).rsqrt() * gamma


def statistic_returned(x, gamma):
    rstd = (x.pow(2).mean(-1, keepdim=True) + 0.5).rsqrt()
    return x * rstd * gamma, rstd


def written_halfway(x, gamma):
    x = x.detach() * 1
    rstd = (x.pow(2).mean(-1, keepdim=True) + 0.5).rsqrt()
    x.add_(1)
    return x * rstd * gamma.detach()


def rotate_the_other_way(x, cos, sin):
    return x * cos + torch.cat((x[..., 4:], -x[..., :4]), -1) * sin


def rotate_uneven_parts(x, cos, sin):
    return x * cos + torch.cat((-x[..., 3:], x[..., :3]), -1) * sin


def weights_returned(query, key, value):
    weights = (query @ key.mT).softmax(-1)
    return weights @ value, weights


def learnt_bias():
    return *heads(), leaf(4, 5, 5)


NEAR_MISSES = [
    (epsilon_outside, rows, "aclnnRmsNorm", ""),
    (another_dimension, rows, "aclnnRmsNorm", ""),
    (of_another_tensor, two_rows, "aclnnRmsNorm", ""),
    (statistic_returned, rows, "aclnnRmsNorm", "is used again"),
    (written_halfway, rows, "aclnnRmsNorm", ""),
    (rotate_the_other_way, tables, ROTARY, ""),
    (rotate_uneven_parts, tables, ROTARY, ""),
    (rotate_halves, lambda: (leaf(2, 5, 8), leaf(5, 8), leaf(5, 8)), ROTARY, "need gradients"),
    (weights_returned, heads, ATTENTION, "is used again"),
    (lambda q, k, v: (q @ k.mT).softmax(-2) @ v, heads, ATTENTION, ""),
    (lambda q, k, v: (q @ k.mT).tanh().softmax(-1) @ v, heads, ATTENTION, ""),
    (lambda q, k, v, b: (q @ k.mT + b).softmax(-1) @ v, learnt_bias, ATTENTION, "needs a gradient"),
    (
        lambda q, k, v, hidden: (q @ k.mT).masked_fill(hidden, -3).softmax(-1) @ v,
        lambda: (*heads(), padding()),
        ATTENTION,
        "is not a mask",
    ),
    (attend, lambda: heads(width=772), ATTENTION, f"refuses {ATTENTION}"),
]


@pytest.mark.parametrize(("program", "inputs", "kernel", "reason"), NEAR_MISSES)
def test_near_miss(program, inputs, kernel, reason):
    kernels, log = run(program, inputs())
    assert kernel not in kernels
    assert reason in log


def test_grouped_heads_reach_the_attention_kernel_unrepeated():
    def program(query, key, value):
        key, value = (each.repeat_interleave(2, 1) for each in (key, value))
        return F.scaled_dot_product_attention(query, key, value)

    kernels, log = run(program, heads(2))
    assert "fused into grouped_heads" in log
    assert not any("Repeat" in kernel for kernel in kernels)


def test_waste_is_not_launched():
    def program(x, _gamma):
        first, second = (torch.arange(16, device=x.device).cos() for _ in range(2))
        return (x.sin().clone() * 1 + 0) * first + second

    kernels, _ = run(program, (torch.randn(2, 16), torch.ones(16)))
    counted = ("aclnnCos", "aclnnMuls", "aclnnAdds", "aclnnInplaceCopy")
    assert [kernels.count(name) for name in counted] == [1, 0, 0, 0]


def test_an_option_switches_one_rewrite_off():
    kernels, _ = run(residual_norm, two_rows(), options={"add_rms_norm": False})
    assert "aclnnRmsNorm" in kernels
    assert "aclnnAddRmsNorm" not in kernels


@pytest.mark.parametrize("mode", ["default", "max-autotune", "max-autotune-no-cudagraphs"])
def test_the_stock_modes_are_accepted(mode):
    assert "aclnnRmsNorm" in run(llama_norm, rows(), mode=mode)[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mode": "quick"}, "no mode 'quick'.*reduce-overhead"),
        ({"options": {"rmsnorm": False}}, "no option 'rmsnorm'.*rms_norm"),
        ({"options": {"rotary": "off"}}, "must be True or False"),
    ],
)
def test_a_misspelt_setting_is_named(settings, message):
    with pytest.raises(Exception, match=message):
        compiled(torch.sin, **settings)(torch.ones(1).npu())


def test_the_log_ends_with_what_was_saved():
    def program(x, gamma):
        return llama_norm(x, gamma), statistic_returned(x * 2, gamma)

    def launches(function):
        with torch_ascend_ops.trace() as calls:
            function(*inputs)
        return len(calls)

    inputs = on_npu([torch.randn(3, 16), torch.randn(16)])
    with report() as log:
        saved = launches(program) - launches(compiled(program))
    heading, row = (line.split() for line in log.text.splitlines()[-2:])
    assert heading == ["rewrite", "made", "declined", "launches", "saved"]
    assert row == ["rms_norm", "1", "1", str(saved)]


def test_a_graph_that_also_returns_a_size():
    function = compiled(lambda *xs: (rotate_halves(*xs).sum(), len(xs[0]) + 1), dynamic=True)
    inputs = tables()
    total, size = function(*on_npu(inputs))
    assert (total.item(), size) == (pytest.approx(rotate_halves(*inputs).sum().item(), abs=1e-4), 3)


def test_a_later_call_may_retain_its_graph():
    function, x = compiled(lambda x: (x * 2).sin().sin().sum()), leaf(3)
    given = on_npu(x)
    function(given).backward()
    loss = function(given)
    loss.backward(retain_graph=True), loss.backward()
    torch.testing.assert_close(given.grad.cpu(), 6 * (2 * x).sin().cos() * (2 * x).cos())
