"""Generated programs give the CPU's results when they are compiled for the npu."""

import torch
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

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
