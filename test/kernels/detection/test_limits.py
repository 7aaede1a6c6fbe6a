"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch
import torch_npu

from support.calls import ASCEND950, full, on_chip
from support.limits import Cases

CASES = Cases()
case = CASES.add
BOX, HALF_OF_IT = torch.tensor([[[0.0, 0, 4, 4]], [[0, 0, 4, 2]]])


def overlap(eps):
    inputs = {"boxes": BOX, "truths": HALF_OF_IT, "mode": "iou", "eps": eps}
    found = on_chip(ASCEND950, "aclnnIou", **inputs, out=full(1, 1))
    assert found.item() == pytest.approx((2 + eps) / (4 + eps))


def score(dtype):
    boxes = (each.T.contiguous().to(dtype).npu() for each in (BOX, BOX))
    assert torch_npu.npu_diou(*boxes, trans=True, is_cross=False).item() == pytest.approx(1)


case("overlap_operands", overlap, 0, -1, "eps cannot be negative")
case("score_dtypes", score, torch.float32, torch.bfloat16, "float16 or float32")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
