"""Makes stock `torchvision.io.decode_jpeg(device="npu")` return npu tensors.

Left alone, it ignores every device but CUDA, and returns CPU tensors without a word.
"""

from __future__ import annotations

import functools
import sys
from typing import Any

import torch

from _torch_ascend_ops_boot import after_import

from .._ops.jpeg import decode_jpeg


def _patch(image_module: Any) -> None:
    stock = image_module.decode_jpeg

    @functools.wraps(stock)
    def decode_jpeg_on_any_device(
        input: Any,
        mode: Any = image_module.ImageReadMode.UNCHANGED,
        device: Any = "cpu",
        apply_exif_orientation: bool = False,
    ) -> Any:
        decode = decode_jpeg if torch.device(device).type == "npu" else stock
        return decode(input, mode, device, apply_exif_orientation)

    vars(decode_jpeg_on_any_device)["__prepare_scriptable__"] = lambda: stock
    for module in (image_module, sys.modules["torchvision.io"]):
        vars(module)["decode_jpeg"] = decode_jpeg_on_any_device


@functools.cache
def patch_when_imported() -> None:
    after_import("torchvision.io.image", _patch)
