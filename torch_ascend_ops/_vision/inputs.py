"""Turns what users call an image into a tensor, without a copy where that can be."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .pillow import rgb_pixels


def from_numpy(array: np.ndarray[Any, Any]) -> Tensor:
    # torch has neither read-only tensors nor negative strides.
    is_shareable = array.flags.writeable and all(stride >= 0 for stride in array.strides)
    return torch.from_numpy(array if is_shareable else array.copy())


def is_pil(image: object) -> bool:
    pil = sys.modules.get("PIL.Image")
    return pil is not None and isinstance(image, pil.Image)


def from_pil(image: Any) -> Tensor:
    """RGB as transformers makes it: what is transparent is laid over white."""
    from PIL import Image

    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return rgb_pixels(image if image.mode == "RGB" else image.convert("RGB"))


def per_channel(value: float | Sequence[float]) -> list[float]:
    values = [value] * 3 if isinstance(value, int | float | np.number) else value
    return [float(each) for each in values]
