"""Our operators where they cannot lean on the host runtime: its checking mode, and `cann` mode."""

import signal

import pytest

from support import run_python

CHECKING = {"TORCH_ASCEND_OPS_CHECK": 1, "PYTORCH_NO_NPU_MEMORY_CACHING": 1}


@pytest.mark.parametrize("expandable", [False, True])
def test_new_memory_is_poisoned_and_a_host_read_faults(expandable):
    result = run_python(
        """
        import ctypes, resource, torch
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        x = torch.empty(2, device="npu")
        print(x.tolist(), x.fill_(2).exp2().tolist(), torch.ones(1).pin_memory().item(), flush=True)
        print(ctypes.c_float.from_address(x.data_ptr()).value)
        """,
        check=False,
        TORCH_ASCEND_OPS_CHECK=1,
        PYTORCH_NPU_ALLOC_CONF=f"expandable_segments:{expandable}",
    )
    assert result.stdout == "[nan, nan] [4.0, 4.0] 1.0\n", result.stderr
    assert result.returncode == -signal.SIGSEGV


@pytest.mark.parametrize(
    "soc",
    ["Ascend910B1", pytest.param("Ascend950PR", marks=pytest.mark.matrix("subprocess", only=True))],
)
def test_our_operators_in_cann_mode(cann, soc):
    """With the task queue on, as on a card. Python's kernels do not exist in this mode."""
    result = run_python(
        """
        import torch, torch_npu, torchvision, torch_ascend_ops as ours
        torch.manual_seed(0)

        def same(actual, expected, **tolerances):
            assert actual.is_npu
            torch.testing.assert_close(actual.cpu(), expected, **tolerances)

        def fill_twice(x, mask):
            return x.masked_fill(mask, 3).masked_fill(mask[0], 4)

        image = torch.randint(256, (24, 40, 3), dtype=torch.uint8)
        mask, file = image > 99, torchvision.io.encode_jpeg(image.permute(2, 0, 1))
        corners = torch.rand(2, 1024, 2)
        boxes, truth = torch.cat([corners, corners + torch.rand(2, 1024, 2) + 0.1], 2)
        compiled = torch.compile(fill_twice, backend="ascend", fullgraph=True)
        with ours.trace() as calls:
            for x in (image, image.float(), image.long()):
                same(x.npu().masked_fill(mask.npu(), 7), x.masked_fill(mask, 7))
            for x in torch.rand(3, *mask.shape):
                same(compiled(x.npu(), mask.npu()), fill_twice(x, mask))
            score = torch_npu.npu_ciou(boxes.T.npu(), truth.T.npu(), is_cross=False)
            same(score[0], 1 - torchvision.ops.complete_box_iou_loss(boxes, truth), atol=1e-4, rtol=0)
            same(ours.decode_jpeg(file), torchvision.io.decode_jpeg(file))
            same(ours.reduce(image.npu(), "height", "max").flatten(), image.amax(0).flatten())
            same(ours.reduce(image.float().npu(), "width", "sum").flatten(), image.float().sum(1).flatten())
        print(ours.info().runtime, *(call.name for call in calls))
        """,
        **cann,
        **CHECKING,
        TASK_QUEUE_ENABLE=None,
        TORCH_ASCEND_OPS_SOC=soc,
    )
    assert set(result.stdout.split()) >= {
        *("cann", "aclnnInplaceMaskedFillScalar", "acldvppDecodeJpeg"),
        *("aclnnAmax", "aclnnReduceSum", "aclnnCIoU" if "950" in soc else "CIoU"),
    }
