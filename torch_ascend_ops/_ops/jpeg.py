"""`decode_jpeg`: files to uint8 tensors on the npu, equal to torchvision's CPU decoder."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import TypeVar, overload

import torch
from torch import Tensor

from .._operator import soc_family
from . import jpeg_cpu
from .jpeg_cpu import Header
from .threads import for_each

_ops = torch.ops.torch_ascend_ops

_Result = TypeVar("_Result")
Mode = str | enum.Enum
Device = str | torch.device

# By the names of torchvision's ImageReadMode. 0 keeps the file's channels.
_CHANNELS = {"UNCHANGED": 0, "GRAY": 1, "RGB": 3}
_ALPHA_MODES = ("GRAY_ALPHA", "RGB_ALPHA", "RGBA")
_SOCS_WITH_DECODER = ("Ascend910B", "Ascend910_93", "Ascend950")
# By EXIF orientation: whether to transpose, then which dims to flip.
_TURNS = {
    2: (False, [2]),
    3: (False, [1, 2]),
    4: (False, [1]),
    5: (True, []),
    6: (True, [2]),
    7: (True, [1, 2]),
    8: (True, [1]),
}


@overload
def decode_jpeg(
    input: Tensor, mode: Mode = ..., device: Device = ..., apply_exif_orientation: bool = ...
) -> Tensor: ...
@overload
def decode_jpeg(
    input: list[Tensor], mode: Mode = ..., device: Device = ..., apply_exif_orientation: bool = ...
) -> list[Tensor]: ...
def decode_jpeg(
    input: Tensor | list[Tensor],
    mode: Mode = "UNCHANGED",
    device: Device = "npu",
    apply_exif_orientation: bool = False,
) -> Tensor | list[Tensor]:
    """Decode JPEG files into uint8 `[channels, height, width]` tensors on `device`.

    Args:
        input: a file's bytes as a 1-D uint8 CPU tensor, or a list of them.
        mode: `"UNCHANGED"`, `"GRAY"` or `"RGB"`, or that member of torchvision's `ImageReadMode`.
        apply_exif_orientation: turn the image upright.

    An image of more than 2^28 pixels is refused.
    """
    files = input if isinstance(input, list) else [input]
    if not files:
        raise ValueError("Input list must contain at least one element")
    if not all(isinstance(file, Tensor) and file.is_cpu for file in files):
        raise ValueError("The input must be a CPU tensor, or a list of CPU tensors")
    name = mode.name if isinstance(mode, enum.Enum) else str(mode).upper()
    if name in _ALPHA_MODES:
        raise RuntimeError("The provided mode is not supported for JPEG files")
    if name not in _CHANNELS:
        raise KeyError(f"mode is {mode!r}; it must be one of {', '.join(_CHANNELS)}")
    images = _ops._decode_jpegs(
        files, _CHANNELS[name], torch.device(device), apply_exif_orientation
    )
    return images if isinstance(input, list) else images[0]


def _with_index(device: torch.device) -> torch.device:
    """Each thread has a current device of its own, so the caller's is written down."""
    if device.type == "cpu" or device.index is not None:
        return device
    return torch.device(device.type, torch.get_device_module(device).current_device())


def unknown_images(
    files: Sequence[Tensor], channels: int, device: torch.device, upright: bool
) -> list[Tensor]:
    """The fake outputs, whose sizes are in the files' bytes."""
    size = torch.library.get_ctx().new_dynamic_size
    shapes = ((channels or size(min=1), size(min=1), size(min=1)) for _ in files)
    return [files[0].new_empty(shape, device=device) for shape in shapes]


def _cann_takes(header: Header) -> bool:
    fits = 4 <= header.height <= 32768 and 6 <= header.width <= 32768
    return fits and header.components in (1, 3)


def _decode(file: Tensor, header: Header, channels: int, device: torch.device) -> Tensor:
    """CANN decodes a file that is on the device."""
    channels = channels or header.components
    if file.is_cpu:
        return jpeg_cpu.decode(file, channels, header.height, header.width).to(device)
    # CANN does not say what three channels of a grey file are.
    decoded = min(channels, header.components)
    image = _ops._dvpp_decode_jpeg.default(file, decoded, header.height, header.width).select(0, 0)
    return image if decoded == channels else image.expand(channels, -1, -1).contiguous()


def _upright(image: Tensor, orientation: int) -> Tensor:
    transposes, flips = _TURNS.get(orientation, (False, []))
    image = image.transpose(1, 2).contiguous() if transposes else image
    return image.flip(flips) if flips else image


def _naming_file(
    index: int, count: int, function: Callable[..., _Result], *arguments: object
) -> _Result:
    try:
        return function(*arguments)
    except RuntimeError as error:
        if count == 1:
            raise
        raise type(error)(f"The image at index {index}: {error}") from None


def decode_all(
    files: Sequence[Tensor], channels: int, device: torch.device, upright: bool
) -> list[Tensor]:
    # Every header first: with the task queue on, a fault in a kernel would surface late.
    count = len(files)
    headers = [
        _naming_file(index, count, jpeg_cpu.read_header, file) for index, file in enumerate(files)
    ]
    device = _with_index(device)
    has_decoder = device.type == "npu" and soc_family() in _SOCS_WITH_DECODER
    # Every copy before any kernel, which a copy would wait for. Each file gives way to its image.
    images = [
        file.to(device) if has_decoder and _cann_takes(header) else file
        for file, header in zip(files, headers, strict=True)
    ]

    def decode(index: int) -> None:
        header = headers[index]
        image = _naming_file(index, count, _decode, images[index], header, channels, device)
        images[index] = _upright(image, header.orientation) if upright else image

    # Largest first, so that the threads finish together.
    for_each(decode, sorted(range(count), key=lambda index: -files[index].numel()), device)
    return images
