"""Makes stock `torchvision.io.decode_jpeg(device="npu")` return npu tensors."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

import torch

from .._ops.jpeg import decode_jpeg
from .._patches import catalog


@functools.cache
def _on_any_device(stock: Callable[..., Any]) -> Callable[..., Any]:
    unchanged = sys.modules["torchvision.io.image"].ImageReadMode.UNCHANGED

    @functools.wraps(stock)
    def decode_jpeg_on_any_device(
        input: Any, mode: Any = unchanged, device: Any = "cpu", apply_exif_orientation: bool = False
    ) -> Any:
        decode = decode_jpeg if torch.device(device).type == "npu" else stock
        return decode(input, mode, device, apply_exif_orientation)

    vars(decode_jpeg_on_any_device)["__prepare_scriptable__"] = lambda: stock
    return decode_jpeg_on_any_device


def _wrap_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """`torchvision.io` may have imported the function that we had just made."""
    return function if hasattr(function, "__prepare_scriptable__") else _on_any_device(function)


@functools.cache
def patch_when_imported() -> None:
    catalog.DECODE_JPEG.replace(_wrap_once)
