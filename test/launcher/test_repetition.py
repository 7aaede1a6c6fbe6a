"""Plans on a runtime that caches executors and counts tensor indices as CANN does."""

import pytest
import torch
from torch.nn import functional as F

from torch_ascend_ops._launch._launcher import AclnnKernel, Plan
from torch_ascend_ops.host import _bridge
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS
from torch_ascend_ops.host.dispatch.phases import load_kernels


def launcher_of(name):
    load_kernels()
    parameters = ACLNN_KERNELS[name].parameters
    return AclnnKernel(name, [(p.c_type.stored(is_output=p.is_output), p.name) for p in parameters])


def live_executors():
    torch.npu.synchronize()
    return _bridge.live_executors()


def test_a_plan_repeats_although_its_call_has_run_before():
    negate, x, out = launcher_of("aclnnNeg"), torch.ones(7).npu(), torch.empty(7).npu()
    negate(x, out)
    before, plan = live_executors(), Plan(negate)
    for value in (1.0, 2.0):
        out = torch.empty(7).npu()
        plan(torch.full((7,), value).npu(), out)
        assert out.tolist() == [-value] * 7
    assert live_executors() == before + 1


@pytest.mark.parametrize("lengths", [None, [3]])
def test_an_array_among_the_tensors_moves_no_address_to_the_wrong_one(lengths):
    plan, kept = Plan(launcher_of("aclnnIncreFlashAttentionV4")), []
    for _ in range(3):
        q, k, v = (torch.randn(1, 2, length, 16).half() for length in (1, 4, 4))
        out = torch.zeros_like(q).npu()
        kept += [q.npu(), k.npu(), v.npu(), out]
        plan(
            *(kept[-4], [kept[-3]], [kept[-2]], None, None, lengths, *[None] * 9),
            *(2, 0.25, "BNSD", 2, 0, 1, out),
        )
        used = lengths[0] if lengths else 4
        expected = F.scaled_dot_product_attention(q, k[:, :, :used], v[:, :, :used])
        torch.testing.assert_close(out.cpu(), expected, atol=2e-3, rtol=2e-3)
