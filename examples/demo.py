"""Runs operators on the npu device, compares each with the CPU, and lists the kernels launched."""

from __future__ import annotations

import warnings
from collections.abc import Callable

import torch
import torch_npu
import torchvision

import torch_ascend_ops


def show(title: str, on_npu: Callable[[], torch.Tensor], on_cpu: torch.Tensor) -> None:
    with torch_ascend_ops.trace() as calls:
        result = on_npu()
    torch.testing.assert_close(result.cpu(), on_cpu, atol=1e-5, rtol=0)
    print(f"\n{title} -> {list(result.shape)} on {result.device}, equal to the CPU's")
    for call in calls:
        print(f"  {call.name}{call.args}, launched by {call.origin}")


def main() -> None:
    info = torch_ascend_ops.info()
    print(f"{info.soc} on the {info.runtime} runtime")

    x, mask = torch.rand(32, 1024), torch.rand(32, 1024) > 0.5
    show(
        "masked_fill",
        lambda: x.to("npu").masked_fill(mask.to("npu"), 1.25),
        x.masked_fill(mask, 1.25),
    )

    # Centre and size.
    boxes, truth = torch.rand(2, 1024, 4) * 20 + 1
    corners = (torchvision.ops.box_convert(each, "cxcywh", "xyxy") for each in (boxes, truth))
    show(
        "npu_ciou",
        lambda: torch_npu.npu_ciou(
            boxes.T.to("npu"), truth.T.to("npu"), trans=True, is_cross=False
        ),
        1 - torchvision.ops.complete_box_iou_loss(*corners).unsqueeze(0),
    )

    # torchvision 0.29 deprecates its image functions; torch_ascend_ops.decode_jpeg stays.
    warnings.filterwarnings("ignore", ".*deprecated")
    file = torchvision.io.encode_jpeg(torch.randint(256, (3, 240, 320), dtype=torch.uint8))
    show(
        "decode_jpeg",
        lambda: torchvision.io.decode_jpeg(file, device="npu"),
        torchvision.io.decode_jpeg(file),
    )


if __name__ == "__main__":
    main()
