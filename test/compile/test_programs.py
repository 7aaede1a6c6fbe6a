"""Generated programs give eager mode's results when they are compiled for the npu."""

import functools
import os
import random

import pytest
import torch
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from support.compiling import _frees_plans, assert_close, compiled  # noqa: F401

# x and y are tensors, m is a mask, and s a number.
FILLS = [
    "{x}.masked_fill({m}, {s})",
    "({x} * 2).masked_fill({m}, {s})",
    "{x}.masked_fill({m}, {y}.detach().amax())",
    "torch.where({m}, {s}, {x})",
    "torch.where({m}, {x} + {y}, {s})",
]
ARITHMETIC = ["{x} + {y}", "{x} * {y}", "{x}.sum(0)", "{x}.reshape(-1, 2) * 1", "{x}.clone()"]
VIEWS = ["{x}.t()", "{x}[1]", "{x}[:, 1:2]", "{x}[None]", "{x}.detach()", "{x}.unbind(0)[2]"]
WRITES = ["{x}.masked_fill_({m}, {s})", "{x}.mul_(2)", "{x}.copy_({y} * 1)"]
MASKS = ["full", "row", "column", "({x} > 0)"]
DTYPES = [torch.float32, torch.float32, torch.float16, torch.int16, torch.int32, torch.int64]


def make_inputs(dtypes, is_aliased, device, needs_grad):
    """Small integers, so that every dtype computes exactly."""
    a, b, c = (torch.randint(-3, 4, (4, 4)).to(dtype).to(device) for dtype in dtypes)
    masks = [(torch.rand(shape) > 0.5).to(device) for shape in [(4, 4), (4,), (4, 1)]]
    inputs = [a.float().requires_grad_(needs_grad), b, b[1] if is_aliased else c[1], *masks]
    return dict(zip(["v0", "v1", "v2", "full", "row", "column"], inputs, strict=True))


def define(lines, results):
    source = "\n    ".join(["def f(v0, v1, v2, full, row, column):", *lines, f"return [{results}]"])
    scope = {"torch": torch}
    exec(source, scope)
    return scope["f"]


def outcome(function, seed, *recipe):
    torch.manual_seed(seed)
    inputs = make_inputs(*recipe)
    outputs = function(**inputs)
    if losses := [output.sum() for output in outputs if output.requires_grad]:
        sum(losses).backward()
    return {"outputs": outputs, "inputs": inputs, "gradient": inputs["v0"].grad}


@st.composite
def programs(draw):
    dtypes = draw(st.tuples(*[st.sampled_from(DTYPES)] * 3))
    is_aliased, needs_grad = draw(st.booleans()), draw(st.booleans())
    names, lines = ["v0", "v1", "v2"], []
    for _ in range(draw(st.integers(3, 9))):
        # Recent values come first, so that chains are common.
        x, y = (draw(st.sampled_from([*names[-1:] * 2, *names])) for _ in range(2))
        template = draw(st.sampled_from([*FILLS, *FILLS, *ARITHMETIC, *VIEWS, *WRITES, *WRITES]))
        mask, number = draw(st.sampled_from(MASKS)), draw(st.sampled_from([5, -1.5, 0]))
        line = f"v{len(names)} = " + template.format(x=x, y=y, m=mask.format(x=y), s=number)
        try:
            candidate = define([*lines, line], ", ".join([*names, f"v{len(names)}"]))
            outcome(candidate, 0, dtypes, is_aliased, "cpu", needs_grad)
        except (RuntimeError, IndexError):
            continue
        lines.append(line)
        names.append(f"v{len(names)}")
    results = [names[-1], *draw(st.lists(st.sampled_from(names), max_size=2))]
    return lines, ", ".join(results), dtypes, is_aliased, needs_grad


# Each try at shrinking would be a compilation.
@settings(max_examples=50, phases=[Phase.explicit, Phase.generate], report_multiple_bugs=False)
@given(programs(), st.booleans())
def test_compiled_equals_eager(program, dynamic):
    lines, results, dtypes, is_aliased, needs_grad = program
    function = compiled(define(lines, results), dynamic=dynamic)
    # One call records, the next plans, and the rest replay. All are compared only at the end,
    # so a call that overwrote an earlier one's result would show.
    seeds = range(4)
    actual = [outcome(function, seed, dtypes, is_aliased, "npu", needs_grad) for seed in seeds]
    eager = define(lines, results)
    assert_close(actual, [outcome(eager, s, dtypes, is_aliased, "cpu", needs_grad) for s in seeds])


# Each keeps a tensor of 4 x 4, whose layout varies. x and y are tensors.
STEPS = [
    *(
        "{x} * {y}",
        "{x} + {y}.t()",
        "{x}.t() * 2",
        "{x}.t().sin()",
        "{x}.relu() - 1",
        "{x} @ {y} / 4",
    ),
    *("{x}.t().clone()", "{x}.t().double().float()", "F.gelu({x}.t())", "{x}.t().softmax(0)"),
    *("{x}.t()", "{x}.contiguous()", "{x}.t().contiguous()", "{x}.reshape(2, 8).view(4, 4)"),
    *("{x}.t().flatten().view(4, 4)", "{x}.view(2, 2, 4).transpose(0, 1).reshape(4, 4)"),
    *("{x}.view(1, 2, 2, 4).permute(0, 3, 1, 2).tanh().reshape(4, 4)", "{x}[:1].expand(4, 4) * 1"),
    *("{x}.as_strided({x}.shape, {x}.stride()) * 1", "{x} + {y}.is_contiguous()"),
    *("{x}.masked_fill({y}.t() > 0, 1)", "torch.where({x} > 0, {x}.t(), {y})"),
]
CHANGES = ["{x}.mul_(2)", "{x}.t().add_(1)", "{x}[1:3].sub_(1).repeat(2, 1)", "{x}.copy_({y} * 1)"]
DRAWS = [
    *("F.dropout({x}, 0.4)", "F.dropout({x}.t(), 0.2)", "{x} * torch.rand_like({y}.t())"),
    *("{x} + torch.normal({y}.detach(), 1.0)", "{x} * torch.bernoulli({y}.detach().sigmoid())"),
    "attend({x}[None, None], {y}[None, None], {x}.t()[None, None], dropout_p=0.5)[0, 0]",
]


def define_random(lines, results):
    source = "\n    ".join(["def f(v0, v1):", *lines, f"return [{', '.join(results)}]"])
    scope = {"torch": torch, "F": functional, "attend": functional.scaled_dot_product_attention}
    scope["checkpoint"] = functools.partial(checkpoint, use_reentrant=False)
    exec(source, scope)
    return scope["f"]


def random_outcome(function, seed, trains):
    torch.manual_seed(seed)
    leaf, other = torch.randn(4, 4).npu().requires_grad_(trains), torch.randn(4, 4).npu().t()
    outputs = function(leaf, other)
    if losses := [output.sin().sum() for output in outputs if output.requires_grad]:
        sum(losses).backward()
    memory = [each.untyped_storage().data_ptr() for each in (other, *outputs)]
    return {
        "values": (outputs, other, leaf.grad),
        "strides": [output.stride() for output in outputs],
        "shared memory": [memory.index(each) for each in memory],
        "next draw": torch.rand(2, device="npu"),
    }


def random_program(seed):
    """The lines of a program that eager mode can run, its results, and whether it trains."""
    choose = random.Random(seed)
    names, lines, trains = ["v0", "v1"], [], choose.random() < 0.7
    for _ in range(choose.randint(4, 10)):
        x, y = (choose.choice([*names[-1:] * 3, *names]) for _ in range(2))
        kind = choose.choices(["step", "change", "draw", "checkpoint", "break"], [9, 3, 3, 3, 1])[0]
        if kind == "checkpoint":
            draw = choose.choice(DRAWS).format(x="a", y="b")
            body = choose.choice(STEPS).format(x=f"({draw})", y="b")
            line = f"checkpoint(lambda a, b: ({body}).cos(), {x}, {y})"
        elif kind == "break":
            line = f"{x}; torch._dynamo.graph_break()"
        else:
            templates = {"step": STEPS, "change": CHANGES, "draw": DRAWS}[kind]
            line = choose.choice(templates).format(x=x, y=y)
        name = f"v{len(names)}"
        try:
            random_outcome(define_random([*lines, f"{name} = {line}"], [*names, name]), 0, trains)
        except RuntimeError:
            continue
        lines.append(f"{name} = {line}")
        names.append(name)
    return lines, [names[-1], *choose.sample(names, 2)], trains


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROGRAMS", "8"))))
def test_compiled_equals_eager_on_the_npu(seed):
    """With dropout, checkpoints, views and capture. Set PROGRAMS to try more."""
    lines, results, trains = random_program(seed)
    options = [{"mode": "reduce-overhead"}, {}, {"mode": "reduce-overhead"}, {"dynamic": True}]
    function = compiled(define_random(lines, results), fullgraph=False, **options[seed % 4])
    eager = define_random(lines, results)
    print(*lines, results, trains, sep="\n")
    actual, expected = ([random_outcome(f, s, trains) for s in range(4)] for f in (function, eager))
    assert_close(actual, expected, rtol=1e-3, atol=1e-3)
