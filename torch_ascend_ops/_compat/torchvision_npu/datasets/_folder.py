"""Loads an image file onto the npu."""

from __future__ import annotations

from pathlib import Path

from torch import Tensor
from torchvision.datasets.folder import pil_loader
from torchvision.io import read_file
from torchvision.transforms.functional import pil_to_tensor

import torch_ascend_ops

_JPEG_SIGNATURE = [0xFF, 0xD8, 0xFF]


def _npu_loader(path: str | Path) -> Tensor:
    """uint8 `[1, 3, height, width]`. The file's first bytes choose the decoder, not its name."""
    file = read_file(str(path))
    if file[:3].tolist() == _JPEG_SIGNATURE:
        return torch_ascend_ops.decode_jpeg(file, "RGB").unsqueeze(0)
    try:
        image = pil_loader(path)
    except OSError as error:
        raise RuntimeError(f"Cannot read {path}: {error}") from error
    return pil_to_tensor(image).contiguous().to("npu").unsqueeze(0)
