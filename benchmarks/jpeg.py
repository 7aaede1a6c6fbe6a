"""decode_jpeg on a list of 60 photos: those of ../shared if it is there, else synthetic ones."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from pathlib import Path

import torch
from torchvision import io

from ._harness import Row, race, threads

_PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "acceptance" / "Data"


def synthetic_photo() -> torch.Tensor:
    smooth = torch.nn.functional.interpolate(torch.rand(1, 3, 60, 80), (375, 500), mode="bilinear")
    return io.encode_jpeg((smooth[0] * 255).to(torch.uint8))


def rows() -> Iterator[Row]:
    with warnings.catch_warnings(), threads(2):
        warnings.simplefilter("ignore")
        photos = [io.read_file(str(path)) for path in sorted(_PHOTOS.glob("*/*.jpg"))]
        files = (photos or [synthetic_photo() for _ in range(15)]) * 4
        times = race(
            lambda: io.decode_jpeg(files, device="npu"), lambda: io.decode_jpeg(files), samples=31
        )
    work = f"`decode_jpeg`, {len(files)} {'photos' if photos else 'synthetic photos'}, 2 threads"
    chart = "Decode a list of JPEGs\nagainst torchvision"
    yield Row(work, "torchvision's CPU decoder", *times, target=1.5, chart=chart)
