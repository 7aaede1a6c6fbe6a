"""Reads a PIL image's pixels where they lie. `np.array` takes longer than our whole kernel."""

from __future__ import annotations

import contextlib
import ctypes
from typing import Any

import numpy as np
import torch
from torch import Tensor


class _ArrowArray(ctypes.Structure):
    """The start of the structure of that name, in Arrow's C data interface."""


_ArrowArray._fields_ = (
    *((name, ctypes.c_int64) for name in ("length", "nulls", "offset", "n_buffers", "n_children")),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    ("children", ctypes.POINTER(ctypes.POINTER(_ArrowArray))),
)
_array_in = ctypes.PYFUNCTYPE(ctypes.POINTER(_ArrowArray), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _is_exportable(image: Any) -> bool:
    """Pillow exports from 11.2 on. It does not allow for borrowed memory, or for padded rows."""
    from PIL import Image

    image.load()
    is_plain = not image.readonly and 0 not in image.size and Image.core.get_alignment() == 1
    return is_plain and hasattr(image, "__arrow_c_array__")


def rgb_pixels(image: Any) -> Tensor:
    """`[H, W, 3]`, for an image of mode RGB. It may share the image's memory."""
    if _is_exportable(image):
        # Pillow refuses an image that it holds in several blocks, as it does above 4 megapixels.
        with contextlib.suppress(ValueError):
            _, capsule = image.__arrow_c_array__()
            samples = _array_in(capsule, b"arrow_array")[0].children[0][0]
            memory: Any = (ctypes.c_uint8 * samples.length).from_address(samples.buffers[1])
            memory.owner = capsule
            padded = torch.frombuffer(memory, dtype=torch.uint8)
            return padded.view(image.height, image.width, 4)[..., :3]
    return torch.from_numpy(np.array(image))
