"""A call that a card refuses raises. Where that is switched off, it goes on and is a finding."""

import inspect

import pytest
import torch
import torch_npu
from torch.nn import functional as F

import torch_ascend_ops
from _torch_ascend_ops_boot import RUN_VARIABLE
from support.limits import findings_of, half, mask, ones
from torch_ascend_ops._common.strictness import strictness
from torch_ascend_ops.host import _findings


@pytest.fixture(autouse=True)
def _lenient():
    _findings.forget()
    with strictness(False):
        yield
    _findings.forget()


def test_a_finding_is_printed_once_for_each_place(capsys):
    x = torch.randn([1] * 5 + [2, 2])
    on_npu = x.npu()
    line = inspect.currentframe().f_lineno + 1
    results = [on_npu @ on_npu for _ in range(3)]
    results.append(on_npu @ on_npu)
    for result in results:
        torch.testing.assert_close(result.cpu(), x @ x)
    assert [(each.line, each.count) for each in _findings.found()] == [(line, 3), (line + 1, 1)]
    first, _ = (each for each in capsys.readouterr().err.splitlines() if "aclnnMatmul" in each)
    for part in (f"{__file__}:{line}:", "rank 7; the limit is 6", "Ascend910B1", "reshape"):
        assert part in first


@pytest.mark.parametrize(
    ("variable", "under_run", "raises"),
    [(None, False, True), (None, True, False), ("0", False, False), ("1", True, True)],
)
def test_what_decides_between_an_error_and_a_finding(monkeypatch, variable, under_run, raises):
    x, weight = torch.randn(2, 2, 2).half().npu(), torch.ones(2).npu()
    # Its verdict is now remembered.
    F.group_norm(x, 1, weight)
    _findings.forget()
    monkeypatch.delenv("TORCH_ASCEND_OPS_STRICT", raising=False)
    if variable:
        monkeypatch.setenv("TORCH_ASCEND_OPS_STRICT", variable)
    if under_run:
        monkeypatch.setenv(RUN_VARIABLE, "{}")
    if raises:
        with (
            strictness(None),
            pytest.raises(RuntimeError, match=r"(?s)161002.*gamma is torch\.float32"),
        ):
            F.group_norm(x, 1, weight)
    else:
        with strictness(None):
            F.group_norm(x, 1, weight)
    assert len(_findings.found()) == (not raises)


def fill(x):
    with torch_ascend_ops.unregistered():
        return x.clone().masked_fill_(x > 2, 7)


def rms_norm(x):
    ones = torch.ones(x.shape[-1], dtype=x.dtype, device=x.device)
    return torch_npu.npu_rms_norm(x, ones)[0] if x.is_npu else F.rms_norm(x, ones.shape, eps=1e-6)


X = torch.arange(4).view(2, 2)
RANK_9 = torch.arange(512.0).view([2] * 9)
REFUSED = {
    "a dtype": (X, lambda x: x.mm(x), "cannot be torch.int64"),
    "a dtype, in C++": (X.to(torch.uint8), fill, "cannot be torch.uint8"),
    "a rank": (RANK_9, lambda x: x.cumsum(3), "rank 9"),
    "a rank, in C++": (RANK_9, lambda x: x.sum((3, 8)), "rank 9"),
    "a rank of a fused kernel": (RANK_9, rms_norm, "rank 9"),
}


@pytest.mark.parametrize(("x", "call", "words"), REFUSED.values(), ids=REFUSED)
def test_every_kind_of_kernel_follows_the_rule(x, call, words):
    on_npu = x.npu()
    with strictness(True), pytest.raises(RuntimeError, match=words):
        call(on_npu)
    _findings.forget()
    torch.testing.assert_close(call(on_npu).cpu(), call(x))
    assert any(words in finding.message for finding in _findings.found())


def test_a_loaded_operator_follows_the_rule(tmp_path):
    file = tmp_path / "lenient.yaml"
    file.write_text("operators:\n  - func: swish(Tensor x) -> Tensor\n    kernel: aclnnSilu\n")
    swish = torch_ascend_ops.load_ops(file).swish
    x = torch.randn(3, dtype=torch.float64)
    with strictness(True), pytest.raises(RuntimeError, match=r"x cannot be torch\.float64"):
        swish(x.npu())
    torch.testing.assert_close(swish(x.npu()).cpu(), F.silu(x))
    assert [(each.operator, each.file) for each in _findings.found()] == [("aclnnSilu", __file__)]


def test_a_call_whose_result_cannot_be_computed_raises_the_cards_reason():
    x = torch.ones(2, 2, dtype=torch.bool).npu()
    with pytest.raises(RuntimeError, match=r"cannot be torch\.bool"):
        x.mm(x)
    assert _findings.found() == []


def test_integer_activations_of_a_weight_only_product_raise():
    x, weight = (torch.ones(shape, dtype=torch.int8).npu() for shape in ((2, 16), (16, 2)))
    with pytest.raises(RuntimeError, match=r"x cannot be torch\.int8"):
        torch_npu.npu_weight_quant_batchmatmul(x, weight, torch.ones(2).half().npu())


def into_a_conjugate(a, b):
    out = torch.zeros_like(a).conj()
    assert torch.mm(a, b.mH, out=out) is out
    return out.resolve_conj()


def gradient(a, b):
    return torch.autograd.grad(a.requires_grad_().mm(b), a, b)[0]


COMPLEX_PRODUCTS = {
    "dot": lambda a, b: a[0].conj().dot(b[0]),
    "vdot": lambda a, b: a[0].vdot(b[0]) + 2 * a[1].conj().vdot(b[1].conj()),
    "vdot, out": lambda a, b: torch.vdot(a[0], b[0], out=a.new_empty(())),
    "mm": lambda a, b: a.mm(b.mH),
    "mm, out": into_a_conjugate,
    "addmm": lambda a, b: torch.addmm(a.conj(), a, b.mH, beta=2, alpha=3),
    "addmm_": lambda a, b: a.clone().conj().addmm_(a.conj(), b).resolve_conj(),
    "bmm": lambda a, b: torch.einsum("bij,bjk->bik", a[None].conj(), b[None]),
    "baddbmm_": lambda a, b: a[None].clone().baddbmm_(a[None].conj(), b[None]),
    "a gradient": gradient,
}


@pytest.mark.parametrize("call", COMPLEX_PRODUCTS.values(), ids=COMPLEX_PRODUCTS)
def test_a_complex_product_keeps_its_conjugations(call):
    a, b = torch.randn(2, 3, 3, dtype=torch.complex64, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(call(a.npu(), b.npu()).cpu(), call(a.clone(), b))
    with strictness(True), pytest.raises(RuntimeError, match="complex64"):
        call(a.npu(), b.npu())


def test_a_conjugate_on_the_cpu_stays_right():
    torch.ones(1).npu()
    a = torch.tensor([[1j, 2], [3, 4j]])
    assert a.mm(a.mH).tolist() == (a.numpy() @ a.numpy().conj().T).tolist()


@pytest.mark.parametrize(
    "call",
    [
        *(torch.norm, torch.linalg.vector_norm, torch.std, torch.var),
        *(torch.std_mean, torch.var_mean, lambda x: F.l1_loss(x, x)),
        lambda x: F.mse_loss(x.real.int(), x.imag.int()),
        lambda x: torch_npu.fast_gelu(x.real.int()),
        lambda x: torch_npu.npu_add_rms_norm(x.real.int()[None], x.real[None], x.real),
        lambda x: torch.ops.aten.native_dropout_backward(x.real, x.real > 0, 2.0),
    ],
)
def test_a_call_whose_result_would_be_wrong_raises(call):
    with pytest.raises(RuntimeError, match=r"cannot be torch\.(complex64|bool|int32)"):
        call(torch.ones(16, dtype=torch.complex64).npu())


@pytest.mark.parametrize(
    "loss",
    [
        *(F.mse_loss, F.smooth_l1_loss, F.soft_margin_loss),
        lambda x, y: F.kl_div(x, y, reduction="sum"),
        lambda x, y: F.cross_entropy(x, y.argmax(1)),
        lambda x, y: F.logsigmoid(x).sum(),
    ],
)
def test_a_refused_float64_keeps_its_precision(loss):
    def with_gradient(x, y):
        result = loss(x.requires_grad_(), y)
        return result.cpu(), torch.autograd.grad(result, x)[0].cpu()

    x, y = torch.rand(2, 4, 5, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    actual = with_gradient(x.npu(), y.npu())
    torch.testing.assert_close(actual, with_gradient(x.clone(), y), rtol=1e-12, atol=1e-12)
    assert _findings.found()


def fused(size=16, **options):
    return torch_npu.npu_fusion_attention(*half(3, 2, 4, 7, size), 4, "BNSD", **options)


REPORTED = {
    "a padding mask": (lambda: fused(atten_mask=mask(2, 1, 1, 7)), r"\[B, 1, Sq, Skv\]"),
    "a large head": (lambda: fused(1024), "768"),
    "a short rotary": (
        lambda: torch_npu.npu_rotary_mul(ones(4, 32, 8, 128), *ones(2, 1, 1, 8, 128)),
        "8 x S",
    ),
    "matmul at rank 7": (lambda: ones(*[2] * 7) @ ones(*[2] * 7), "rank 7; the limit is 6"),
    "mixed group_norm": (lambda: F.group_norm(half(2, 2, 2), 1, ones(2)), "float32"),
    "bilinear uint8": (
        lambda: F.interpolate(ones(1, 1, 2, 2, dtype=torch.uint8), 4, mode="bilinear"),
        "uint8",
    ),
}


@pytest.mark.parametrize(("call", "pattern"), REPORTED.values(), ids=REPORTED)
def test_a_failure_that_users_met_on_cards_is_caught(call, pattern):
    assert [finding.file for finding in findings_of(call)] == [__file__]
    with strictness(True), pytest.raises(RuntimeError, match=pattern):
        call()
