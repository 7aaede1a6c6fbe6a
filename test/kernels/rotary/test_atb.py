"""ATB's rope, against float64 formulas."""

import torch
import torch_npu

from support import llm
from support.npu import assert_near, on_npu


def test_rotary_embedding():
    # torch_npu keeps the first table that it is given.
    table, positions = torch.rand(20, 64).half(), torch.tensor([3, 19, 0])
    q, k = torch.randn(3, 4, 64).half(), torch.randn(3, 2, 64).half()
    for mode, pair in (("half", torch.arange(64) % 32), ("interleave", torch.arange(64) // 2)):
        ours = on_npu([q.flatten(1), k.flatten(1)])
        torch_npu._npu_rotary_embedding(positions.npu(), *ours, 64, table.npu(), mode == "half")
        angles = table[positions][:, None, pair], table[positions][:, None, 32 + pair]
        for out, x in zip(ours, (q, k), strict=True):
            assert_near(out, llm.rope(x, *angles, mode).flatten(1))
