"""Fused norms, activations, products and losses, against their formulas in float64."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st
from torchvision.ops import deform_conv2d

from support.exact import assert_like_formula, in_float64, ints, random
from support.npu import assert_near, on_npu

ON_950 = pytest.mark.matrix("ascend950", only=True)
few = settings(max_examples=15)
floats = st.sampled_from([torch.float32, torch.float16, torch.bfloat16])


def leaves(*shapes, dtype=torch.float32):
    return [random(*shape, dtype=dtype, grad=True) for shape in shapes]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_layer_norms_of_a_sum(dtype):
    inputs = leaves((2, 3, 16), (2, 3, 16), (16,), (16,), dtype=dtype)
    assert_like_formula(
        lambda *xs: torch_npu.npu_add_layer_norm(*xs, 1e-5, True)[::3],
        lambda a, b, gamma, beta: (F.layer_norm(a + b, [16], gamma, beta), a + b),
        *inputs,
    )
    assert_like_formula(
        lambda *xs: torch_npu.npu_deep_norm(*xs, 0.3, 1e-5)[2],
        lambda a, b, beta, gamma: F.layer_norm(0.3 * a + b, [16], gamma, beta),
        *inputs,
    )


def test_rms_norms_of_a_sum():
    def formula(a, b, gamma):
        rstd = ((a + b).square().mean(-1, keepdim=True) + 1e-6).rsqrt()
        return (a + b) * rstd * gamma, (a + b) * rstd * gamma, rstd, a + b

    inputs = random(3, 16), random(3, 16), random(16)
    assert_like_formula(torch_npu.npu_add_rms_norm_cast, formula, *inputs)
    a, b, gamma = on_npu(inputs)
    rstd = torch_npu.npu_add_rms_norm_v2(a, b, gamma)
    assert_near((a, rstd, b), formula(*in_float64(inputs))[1:], 3e-3)


def test_group_norms_with_an_activation():
    def swish(x, gamma, beta, slope=1.0):
        y = F.group_norm(x, 2, gamma, beta)
        return y * (slope * y).sigmoid()

    inputs = leaves((2, 6, 3, 5), (6,), (6,))
    assert_like_formula(
        lambda x, *affine: torch_npu.npu_group_norm_swish(x, 2, *affine, swish_scale=1.5)[0],
        lambda *xs: swish(*xs, 1.5),
        *inputs,
    )
    for affine in ([x.detach() for x in inputs[1:]], [None, None]):
        assert_like_formula(
            lambda *xs: torch_npu.npu_group_norm_silu(*xs, 2)[0], swish, inputs[0].detach(), *affine
        )


@few
@given(st.integers(-3, 2), st.booleans(), st.none() | st.integers(0, 3), floats)
def test_clipped_swiglu(dim, interleaved, group, dtype):
    def formula(x, groups):
        rows = x.flatten(dim).reshape(x.shape[:dim].numel(), -1)
        gate, value = (rows[:, ::2], rows[:, 1::2]) if interleaved else rows.chunk(2, 1)
        gate = gate.clamp(max=1)
        y = gate * (0.7 * gate).sigmoid() * (value.clamp(-1, 1) + 1.2)
        if groups is not None:
            y[2 * group :] = 0
        return y.reshape(x.chunk(2, dim)[0].shape)

    options = {"dim": dim, "alpha": 0.7, "limit": 1.0, "bias": 1.2, "interleaved": interleaved}
    assert_like_formula(
        lambda x, groups: torch_npu.npu_clipped_swiglu(x, group_index=groups, **options),
        formula,
        *(random(2, 4, 6, dtype=dtype), None if group is None else torch.tensor([group] * 2)),
    )


@pytest.mark.parametrize("approximate", ["none", "tanh"])
def test_gelu_mul(approximate):
    assert_like_formula(
        lambda x: torch_npu.npu_gelu_mul(x, approximate=approximate),
        lambda x: F.gelu(x[:, :4], approximate=approximate) * x[:, 4:],
        random(3, 8, dtype=torch.float32),
    )


def test_masked_softmaxes():
    x, mask = random(6, 2, 4, 8), torch.rand(6, 2, 4, 8) < 0.3
    assert_like_formula(
        lambda x, mask: torch._masked_softmax(x, mask, -1, 2),
        lambda x, mask: x.masked_fill(mask, -torch.inf).softmax(-1),
        *(x, mask),
    )
    assert_like_formula(
        lambda *xs: torch_npu.npu_masked_softmax_with_rel_pos_bias(*xs, 0.5),
        lambda x, mask, bias: (x / 2 + mask.repeat(2, 1, 1)[:, None] + bias).softmax(-1),
        *(x, random(3, 4, 8), random(2, 4, 8)),
    )


@ON_950
def test_operators_of_ascend950():
    (x,), mask = leaves((2, 3, 32, 32)), torch.rand(2, 1, 32, 32) < 0.3
    assert_like_formula(
        lambda x, mask: torch_npu.npu_scaled_masked_softmax(x, mask, 0.5),
        lambda x, mask: (x / 2).masked_fill(mask, -torch.inf).softmax(-1),
        *(x, mask),
    )
    assert_like_formula(
        lambda x: torch_npu.npu_confusion_transpose(x, [1, 0, 2], [6, 4, 256], False),
        lambda x: x.reshape(6, 4, 256).transpose(0, 1),
        x,
    )


@ON_950
@pytest.mark.parametrize(
    ("step", "formula"),
    [
        ("", lambda y, bias, x3: y + bias),
        ("16cast32", lambda y, bias, x3: y + bias),
        ("relu", lambda y, bias, x3: (y + bias).relu()),
        ("add", lambda y, bias, x3: y + bias + x3),
        ("mul", lambda y, bias, x3: (y + bias) * x3),
        ("gelu_erf", lambda y, bias, x3: F.gelu(y)),
        ("gelu_tanh", lambda y, bias, x3: F.gelu(y, approximate="tanh")),
    ],
)
def test_fused_matmul(step, formula):
    assert_like_formula(
        lambda a, b, bias, x3: torch_npu.npu_fused_matmul(
            a, b, bias=bias, x3=x3, fused_op_type=step
        ),
        lambda a, b, *rest: formula(a @ b, *rest),
        *(random(3, 5), random(5, 4), None if "gelu" in step else random(4)),
        random(3, 4) if step in ("add", "mul") else None,
    )


@ON_950
def test_deformable_convolution():
    def formula(x, weight, offset, bias):
        across, down, mask = offset.chunk(3, 1)
        shifts = torch.stack([down, across], 2).flatten(1, 2)
        return deform_conv2d(x, shifts, weight, bias, (2, 1), (1, 2), (1, 2), mask)

    geometry = [3, 2], [1, 1, 2, 1], [1, 1, 2, 2], [1, 1, 1, 2], 2, 2
    assert_like_formula(
        lambda *xs: torch_npu.npu_deformable_conv2d(*xs, *geometry)[0],
        formula,
        *leaves((2, 4, 5, 6), (6, 2, 3, 2), (2, 36, 3, 8), (6,)),
    )


def test_lora_adds_each_rows_adapter_in_place():
    def formula(y, x, up, adapters, down):
        for row, adapter in enumerate(adapters):
            if adapter >= 0:
                y[row, 16:] += up[adapter, 1] @ (down[adapter, 1] @ x[row]) / 2
        return y

    assert_like_formula(
        lambda *xs: torch_npu.npu_batch_gather_matmul_(*xs, 1, 0.5, 16, 32),
        formula,
        *(random(4, 48), random(4, 32), random(3, 2, 32, 16), ints([2, -1, 0, 2])),
        random(3, 2, 16, 32),
    )


@few
@given(st.sampled_from(["none", "mean", "sum"]), st.sampled_from([0.0, 0.2]), st.booleans())
def test_cross_entropy(reduction, smoothing, is_weighted):
    options = {"reduction": reduction, "ignore_index": 3, "label_smoothing": smoothing}
    assert_like_formula(
        lambda *xs: torch_npu.npu_cross_entropy_loss(*xs, **options)[0],
        lambda *xs: F.cross_entropy(*xs, **options).reshape(-1),
        *(*leaves((5, 7)), torch.tensor([0, 3, 6, 1, 1]), torch.rand(7) if is_weighted else None),
    )


@pytest.mark.parametrize("keeps_softmax", [False, True])
def test_cross_entropy_over_two_halves_of_a_vocabulary(keeps_softmax):
    x, weight = random(11, 16, grad=True), random(256, 16, grad=True, scale=0.3)
    target, upstream = torch.tensor([0, 127, 128, 255, *range(20, 230, 30)]), torch.rand(11)
    exact = in_float64((x, weight))
    expected = F.cross_entropy(exact[0] @ exact[1].T, target, reduction="none")
    expected.backward(upstream.double())

    x, halves = x.detach().npu(), weight.detach().npu().chunk(2)
    parts = [
        torch_npu.npu_fused_linear_online_max_sum(x, half, target.npu(), start, start + 128, True)
        for half, start in zip(halves, (0, 128), strict=True)
    ]
    largest = torch.maximum(parts[0][0], parts[1][0])
    total = sum(part[1] * (part[0] - largest).exp() for part in parts)
    has_it = [target.npu() < 128, target.npu() >= 128]
    predicted = sum(p[2] + (p[0] - largest) * has for p, has in zip(parts, has_it, strict=True))
    gradients = []
    for half, (*_, mask, labels, logits) in zip(halves, parts, strict=True):
        loss, softmax = torch_npu.npu_fused_cross_entropy_loss_with_max_sum(
            largest, total, predicted, vocab_parallel_logits=logits
        )
        assert_near(loss, expected, 3e-3)
        saved = (None, None, softmax) if keeps_softmax else (largest, total)
        gradients.append(
            torch_npu.npu_fused_linear_cross_entropy_loss_with_max_sum_backward(
                upstream.npu(), x, half, mask, labels, 0.0, *saved
            )
        )
    d_xs, d_weights = zip(*gradients, strict=True)
    assert_near((sum(d_xs), torch.cat(d_weights)), [each.grad for each in exact], 3e-3)


@pytest.mark.parametrize("places", [[1, 0, 3], [[1, 2], [0, 2], [4, 1]]])
def test_scatter_list(places):
    def formula(targets, places, updates, mask):
        for index in (0, 2):
            start, length = places[index] if places.dim() == 2 else (places[index], 2)
            targets[index][:, start : start + length] = updates[index, :, :length]
        return targets

    inputs = list(random(3, 2, 5, 4)), ints(places), random(3, 2, 2, 4), ints([1, 0, 1]).byte()
    assert_like_formula(torch_npu.npu_scatter_list, formula, *inputs)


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
