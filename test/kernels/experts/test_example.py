"""examples/train_experts.py: the fused operators give the plain model's losses."""

import runpy

import pytest

import torch_ascend_ops
from support import ROOT

pytestmark = pytest.mark.matrix("ascend950")


def test_fused_model_has_the_plain_losses():
    example = runpy.run_path(str(ROOT / "examples/train_experts.py"))
    with torch_ascend_ops.trace() as calls:
        fused, plain = example["train_both"]()
    assert fused == pytest.approx(plain, rel=1e-5)
    assert fused[-1] < fused[0] / 3
    gradients = {"MoeGatingTopKBackward", "MoeTokenPermuteGrad", "MoeTokenUnpermuteGrad"}
    assert {f"aclnn{name}" for name in (*gradients, "GroupedMatmulV5")} <= {
        call.name for call in calls
    }
