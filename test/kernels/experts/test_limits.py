"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch_npu

from support.limits import Cases, zeros

CASES = Cases()
case = CASES.add


def atb_experts(count):
    torch_npu.atb.npu_fused_add_topk_div(zeros(1, count), zeros(count), group_num=8)


case("experts_in_a_group", atb_experts, 256, 264, "limit is 32")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
