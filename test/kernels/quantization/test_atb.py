"""ATB's quantisation, against float64 formulas."""

import torch
import torch_npu

from support import llm
from support.llm import assert_codes
from support.npu import on_npu


def test_quantisation():
    x, (gamma, beta) = torch.randn(5, 64).half(), torch.randn(2, 1, 64).half()
    scale, offset = torch.tensor([0.02]).half(), torch.tensor([3], dtype=torch.int8)
    out = torch.empty(5, 64, dtype=torch.int8).npu()
    torch_npu._npu_quantize_per_tensor(*on_npu([x, scale, offset]), out)
    assert_codes(out, x.double() / scale + 3)
    torch_npu._npu_quant_rms_norm(*on_npu([x, gamma, beta, scale, offset]), out, 1e-3)
    assert_codes(out, (llm.rms_norm(x, gamma, 1e-3) + beta) / scale + 3)
