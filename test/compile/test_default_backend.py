"""Plain torch.compile, which the host runtime sends to our backend for npu tensors."""

import pytest
import torch

from support import run_python
from support.compiling import assert_close, compiled, report
from support.npu import on_npu


def loss(x, mask):
    return (x * 2).masked_fill(mask, 1).square().sum()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"mode": "reduce-overhead"},
        {"mode": "max-autotune"},
        {"options": {"max_autotune": True}},
    ],
    ids=str,
)
def test_any_mode_gives_the_cpus_values(settings):
    x, mask = torch.randn(3, 4, requires_grad=True), torch.rand(4) > 0.5
    there = on_npu([x, mask])
    with report() as log:
        result = compiled(loss, backend="inductor", **settings)(*there)
    assert "lowered[aten.masked_fill" in log.text
    assert_close(result, loss(x, mask))
    assert_close(torch.autograd.grad(result, there[0]), torch.autograd.grad(loss(x, mask), x))


def test_a_graph_that_makes_its_own_npu_tensors():
    function = compiled(lambda x: (x.to("npu") + 1).cpu(), backend="inductor")
    assert function(torch.ones(2)).tolist() == [2, 2]


@pytest.mark.matrix("subprocess", only=True)
def test_cpu_graphs_keep_inductor_and_the_notice_comes_once():
    code = """
        import torch
        from torch._inductor import metrics

        torch._inductor.config.fx_graph_cache = False
        for device in ("npu", "cpu", "npu"):
            torch.compiler.reset()
            metrics.reset()
            result = torch.compile(lambda x: x.relu() * 2 + 1)(torch.ones(2, device=device))
            print(result.tolist(), metrics.generated_kernel_count)
    """
    result = run_python(code, TORCHINDUCTOR_COMPILE_THREADS=1)
    assert result.stdout.splitlines() == [f"[3.0, 3.0] {kernels}" for kernels in (0, 1, 0)]
    assert result.stderr.count('uses backend="ascend"') == 1
