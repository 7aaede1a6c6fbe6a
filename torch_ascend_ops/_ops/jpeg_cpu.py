"""Reads JPEG headers, and decodes on the CPU what CANN does not take. See kernels/jpeg."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_char_p, c_int32, c_size_t, c_void_p
from pathlib import Path

import torch
from torch import Tensor

MAX_PIXELS = 1 << 28

_MESSAGE_SIZE = 200


class Header(ctypes.Structure):
    _fields_ = tuple((name, c_int32) for name in ("height", "width", "components", "orientation"))


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).with_name("libascend_jpeg.so")))
    library.jpeg_peek.argtypes = (c_void_p, c_size_t, c_void_p, c_char_p)
    library.jpeg_decode_planes.argtypes = (c_void_p, c_size_t, *[c_int32] * 3, c_void_p, c_char_p)
    library.jpeg_peek.restype = library.jpeg_decode_planes.restype = ctypes.c_bool
    return library


def _call(function: str, file: Tensor, *arguments: object) -> None:
    if file.dtype != torch.uint8:
        raise RuntimeError(f"Input tensor must have uint8 data type, got {file.dtype}")
    if file.dim() != 1 or file.numel() == 0:
        raise RuntimeError(f"Input tensor must be 1-dimensional and non-empty, got {file.shape}")
    if not file.is_cpu:
        raise ValueError("Input tensor must be a CPU tensor")
    file, message = file.contiguous(), ctypes.create_string_buffer(_MESSAGE_SIZE)
    if not getattr(_library(), function)(file.data_ptr(), file.numel(), *arguments, message):
        raise RuntimeError(message.value.decode())


def read_header(file: Tensor) -> Header:
    header = Header()
    _call("jpeg_peek", file, ctypes.byref(header))
    if header.height * header.width > MAX_PIXELS:
        raise RuntimeError(
            f"The image is {header.width} x {header.height}; the limit is {MAX_PIXELS:,} pixels"
        )
    return header


def decode(file: Tensor, channels: int, height: int, width: int) -> Tensor:
    image = torch.empty((channels, height, width), dtype=torch.uint8, device="cpu")
    _call("jpeg_decode_planes", file, channels, height, width, image.data_ptr())
    return image
