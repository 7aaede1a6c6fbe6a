"""Runs operators on the npu device, compares each with the CPU, and lists the kernels launched."""

from __future__ import annotations

from collections.abc import Callable

import torch

import torch_ascend_ops


def show(title: str, on_npu: Callable[[], torch.Tensor], on_cpu: torch.Tensor) -> None:
    with torch_ascend_ops.trace() as calls:
        result = on_npu()
    torch.testing.assert_close(result.cpu(), on_cpu)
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


if __name__ == "__main__":
    main()
