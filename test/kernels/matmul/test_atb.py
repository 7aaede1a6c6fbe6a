"""ATB's product, against float64 formulas."""

import torch
import torch_npu

from support.npu import assert_near


def test_matmul_add():
    x, weight, total = torch.randn(9, 16).half(), torch.randn(9, 32).half(), torch.randn(16, 32)
    ours = total.npu()
    torch_npu._npu_matmul_add_fp32(x.npu(), weight.npu(), ours)
    assert_near(ours, total + x.double().T @ weight.double())
