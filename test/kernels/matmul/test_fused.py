"""Products that are fused with another step, against their formulas in float64."""

import pytest
import torch.nn.functional as F
import torch_npu

from support.exact import assert_like_formula, ints, random

ON_950 = pytest.mark.matrix("ascend950", only=True)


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
