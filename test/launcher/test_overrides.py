"""The switch between our kernels and torch_npu's."""

import pytest
import torch

from support import run_python
from torch_ascend_ops._launch._launcher import release_gil_in


@pytest.mark.skipif(not hasattr(torch.npu, "set_task_queue_enable"), reason="an older torch_npu")
def test_a_failure_of_torch_npus_kernel_is_an_exception_once_the_queue_is_switched_off():
    result = run_python(
        """
        import torch, torch_npu, torch_ascend_ops
        mask = torch.ones(16, 16, dtype=torch.bool).npu()
        with torch_ascend_ops.unregistered():
            print(torch.zeros(16, 16).npu().masked_fill_(mask, 2).cpu().sum().item())
        torch.npu.set_task_queue_enable(0)
        torch.npu.config.allow_internal_format = True
        private = torch_npu.empty_with_format((16, 16), device="npu", acl_format=29)
        try:
            private.masked_fill_(mask[:3], 1)
        except RuntimeError as error:
            print("MaskedFill" in str(error))
        """,
        TASK_QUEUE_ENABLE="1",
    )
    assert result.stdout.split()[-2:] == ["512.0", "True"]


def test_only_a_kernel_is_changed():
    with pytest.raises(TypeError, match="get_kernel"):
        release_gil_in(object())
