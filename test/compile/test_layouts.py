"""Compiled code sees the strides that eager code on the npu sees."""

import pytest
import torch
from torch.nn import functional

from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401

slow = pytest.mark.matrix("subprocess", only=True)


def turned(x):
    """Contiguous on the npu, and not on the CPU."""
    return torch.relu(x.permute(0, 2, 1))


def as_strided(x):
    y = turned(x)
    return y.as_strided(y.shape, y.stride()) * 2


def written(copy):
    def program(x):
        y = turned(x) * 1
        z = copy(y)
        z.mul_(2)
        return y, y.sum() + z

    return program


def written_after_a_break(copy):
    def program(x):
        y = turned(x) * 1
        z = copy(y)
        torch._dynamo.graph_break()
        z.mul_(2)
        return y + 1, z + 1

    return program


def written_in_another_order(x):
    y = x * 1
    y.transpose(0, 2).mul_(2)
    return y, y.clone()


def written_in_its_own_order(x):
    y = x.transpose(0, 2).clone()
    return y.mul_(2)


def checkpointed(x):
    y = torch.utils.checkpoint.checkpoint(turned, x, use_reentrant=False) * 1
    y.flatten().add_(1)
    return y


QUICK = {
    "as_strided": as_strided,
    "contiguous, written": written(lambda y: y.contiguous()),
    "reshape, written": written(lambda y: y.reshape(-1)),
    "is_contiguous": lambda x: x + turned(x).is_contiguous(),
    "a view that the CPU refuses": lambda x: turned(x).view(-1) * 2,
    "written in another order": written_in_another_order,
}
OTHERS = {
    "as_strided by numbers": lambda x: turned(x).as_strided((3, 2), (2, 1), 1) + 1,
    "stride": lambda x: x * turned(x).stride(1),
    "a copy that the CPU spares": written(lambda y: y.mT.contiguous()),
    "flatten, written": written(lambda y: y.mT.flatten()),
    "view, written": written(lambda y: y.view(-1)),
    "on the CPU": written(lambda y: y.cpu().contiguous().npu()),
    "a view, after a break": written_after_a_break(lambda y: y.contiguous()),
    "a copy, after a break": written_after_a_break(lambda y: y.mT.reshape(-1)),
    "written in its own order": written_in_its_own_order,
    "checkpointed": checkpointed,
    "contiguous on the CPU only": lambda x: turned(x).mT.contiguous(),
    "an operator's view": lambda x: torch.ops.aten.view(turned(x), [-1]) * 2,
    "bits": lambda x: turned(x).view(torch.int16) + 1,
    "channels last, of any size": lambda x: torch.stack([x, x], 1).permute(0, 3, 1, 2) * 2,
    "channels last, 3d": lambda x: torch.stack([x, x], 1)[:, None].movedim(-1, 1) * 2,
    "channels last": lambda x: x.view(2, 3, 2, 2).permute(0, 3, 1, 2) * 2,
}


def outcome(function, trains):
    leaf = (torch.arange(24.0).view(2, 3, 4) - 5).npu().requires_grad_(trains)
    results = function(leaf)
    results = results if isinstance(results, tuple) else (results,)
    if losses := [each.square().sum() for each in results if each.requires_grad]:
        sum(losses).backward()
    return [each.cpu() for each in results], [each.stride() for each in results], leaf.grad


@pytest.mark.parametrize(
    ("options", "trains"),
    [
        ({}, False),
        pytest.param({"backend": "inductor"}, True, marks=slow),
        pytest.param({"dynamic": True}, True, marks=slow),
    ],
    ids=["static", "plain", "dynamic"],
)
@pytest.mark.parametrize(
    "program",
    [
        *(pytest.param(program, id=name) for name, program in QUICK.items()),
        *(pytest.param(program, id=name, marks=slow) for name, program in OTHERS.items()),
    ],
)
def test_values_and_strides_are_eagers(program, options, trains):
    function = compiled(program, fullgraph=False, **options)
    assert_close(outcome(function, trains), outcome(program, trains))


def test_dynamo_traces_each_result_with_the_npus_strides():
    def results(x):
        statistics = x.new_zeros(3), x.new_ones(3)
        return [
            *(x * 2, -x, x > 0, x.isinf(), x.sort()[0], x.flip(0), torch.cat([x, x]), x.softmax(1)),
            *(x.clone(), x.half(), torch.zeros_like(x), torch.ones_like(x), functional.gelu(x)),
            *(torch.where(x > 0, x, 0), x.masked_fill(x > 0, 1), functional.dropout(x)),
            *(functional.batch_norm(x, *statistics), functional.interpolate(x, scale_factor=2)),
            *(torch.empty_like(x), torch.full_like(x, 2), torch.rand_like(x), x.cpu()),
            *(torch.randint_like(x, 3), torch.ones(2, 3).t().npu()),
            x[None].clone(memory_format=torch.channels_last),
        ]

    def strides(x):
        return [each.stride() for each in results(x)], x + 1

    on_cpu = torch.randn(4, 3, 2).permute(2, 1, 0)
    x = on_cpu.npu()
    assert compiled(strides)(x)[0] == strides(x)[0]
    # Not on the CPU, nor for another backend.
    assert compiled(strides)(on_cpu)[0][0] == x.stride() != strides(x)[0][0]
    assert compiled(strides, backend="eager")(x)[0][0] == x.stride()


UNKNOWN = {
    "rfft2": torch.fft.rfft2,
    "rot90": lambda x: x.mT.rot90(),
    "rfftn": lambda x: torch.fft.rfftn(x.mT, dim=(0, 2)),
    "copysign": lambda x: torch.copysign(x[0, :, :1], x.mT.contiguous().mT),
    "xlog1py": lambda x: torch.special.xlog1py(x[0, :, :1], x.mT.contiguous().mT.abs()),
    "svd": lambda x: torch.linalg.svd(x[0])[2],
    "svd_lowrank": lambda x: torch.svd_lowrank(x[0].t(), 2)[2],
    "for the CPU": lambda x: torch.zeros_like(x.mT[:, :2], device="cpu").npu(),
    "dropout": lambda x: torch.ops.aten.native_dropout_backward(x.mT, x.mT > 0, 1.0),
}


@pytest.mark.parametrize("options", [{}, pytest.param({"backend": "inductor"}, marks=slow)])
@pytest.mark.parametrize(
    "name", [*list(UNKNOWN)[:2], *(pytest.param(n, marks=slow) for n in list(UNKNOWN)[2:])]
)
def test_strides_that_are_known_only_at_run_time(name, options):
    make = UNKNOWN[name]

    def reads(x):
        y = make(x)
        return x * y.stride(-1) + y.clone().stride(0) + y.is_contiguous()

    def writes(x):
        y = make(x)
        y.contiguous().zero_()
        return y.abs().sum()

    for program in (reads, writes, make, lambda x: make(x).contiguous()):
        function = compiled(program, fullgraph=program is not reads, **options)
        torch.manual_seed(0)
        actual = outcome(function, False)
        torch.manual_seed(0)
        assert_close(actual, outcome(program, False))


def test_experts_with_transposed_weights_are_compiled():
    def program(x, weights, ends):
        y = torch._grouped_mm(x, weights.mT, ends)
        return y.view(-1) * y.stride(0)

    x, weights = (torch.randn(shape).bfloat16().npu() for shape in ((6, 16), (2, 8, 16)))
    inputs = x, weights, torch.tensor([2, 6], dtype=torch.int32).npu()
    with report() as log:
        assert_close(compiled(program)(*inputs), program(*inputs))
    assert "inference graph" in log.text
    assert "eagerly" not in log.text


def test_a_view_that_only_the_real_strides_allow():
    def program(x):
        return torch.fft.rfft2(x).mT.view(-1).abs()

    assert_close(outcome(compiled(program, fullgraph=False), False), outcome(program, False))


def test_unknown_strides_that_nothing_reads_stay_compiled():
    def program(x):
        return torch.fft.rfft2(x).abs().view(-1) + x.mT.rot90().sum()

    with report() as log:
        assert_close(outcome(compiled(program), False), outcome(program, False))
    assert "inference graph" in log.text
    assert "runs eagerly" not in log.text


def test_a_reshape_that_no_write_can_tell_stays_compiled():
    def program(x):
        y = turned(x).reshape(2, -1) @ x.reshape(-1, 2)
        return y.view(-1).add_(1)

    with report() as log, torch.inference_mode():
        assert_close(outcome(compiled(program), False), outcome(program, False))
    assert "inference graph" in log.text
    assert "runs eagerly" not in log.text


@pytest.mark.parametrize(
    "program", [lambda x: x.mT.reshape(-1), lambda x: (x * 2)[1]], ids=["copy", "view"]
)
def test_the_caller_may_write_to_a_result_that_has_a_gradient(program):
    function = compiled(program)
    actual = outcome(lambda x: function(x).mul_(2), True)
    assert_close(actual, outcome(lambda x: program(x).mul_(2), True))
