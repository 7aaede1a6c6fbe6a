"""Floyd attention and ring attention's update, against their formulas in float64."""

import math

import pytest
import torch
import torch_npu

from support.exact import assert_like_formula, random
from support.npu import assert_near
from support.sequences import Batch, attend


def test_floyd_attention():
    def formula(query, key1, value1, key2, value2, mask):
        scores = query @ key1.mT + torch.einsum("bhnmd,bhkmd->bhnmk", query, key2)
        weights = (scores / 8).masked_fill(mask, -math.inf).softmax(-1)
        return weights @ value1 + torch.einsum("bhnmk,bhkmd->bhnmd", weights, value2)

    assert_like_formula(
        lambda *xs: torch_npu.npu_fused_floyd_attention(
            *xs[:5], atten_mask=xs[5], scale_value=1 / 8
        )[2],
        formula,
        *(random(1, 2, count, 128, 32, grad=True) for count in (16, 16, 16, 128, 128)),
        torch.rand(1, 1, 16, 1, 128) < 0.3,
    )


@pytest.mark.parametrize("layout", ["SBH", "TND"])
def test_ring_update_joins_flash_attention_over_two_halves(layout):
    is_packed = layout == "TND"
    batch = Batch([3, 5] if is_packed else [4, 4], [4, 4])
    query, halves = random(8, 2, 64), random(2, 2, 8, 2, 64)
    options = {"actual_seq_qlen": [3, 8], "actual_seq_kvlen": [4, 8]} if is_packed else {}

    def laid_out(x):
        return x if is_packed else x.reshape(2, 4, 128).transpose(0, 1).contiguous()

    parts = [
        torch_npu.npu_fusion_attention(
            *(laid_out(x).npu() for x in (query, *half)), 2, layout, **options
        )[:3]
        for half in halves
    ]
    ends = torch.tensor([0, 3, 8]).npu() if is_packed else None
    out, *_ = torch_npu.npu_ring_attention_update(
        *parts[0], *parts[1], actual_seq_qlen=ends, input_layout=layout
    )
    key, value = torch.cat([*halves.double()], 1)
    seen = batch.visible(False).repeat(1, 2)[:, None]
    assert_near(out, laid_out(attend(query.double(), key, value, seen, 1)), 3e-3)
