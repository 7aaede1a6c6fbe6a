"""Qwen2-VL preprocessing of a 1920 x 1080 image, against transformers' two backends."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import torch
import transformers
from PIL import Image

from torch_ascend_ops import hf, qwen2vl_preprocess

from ._harness import Row, race, threads
from ._memory import in_new_process, peak_growth

_MAX_PIXELS = 518400
_SHAPE = (1920, 1080, 3)


def _extra_memory() -> int:
    """How far one call raises the peak, beyond its result."""
    image = torch.randint(0, 256, _SHAPE, dtype=torch.uint8)
    qwen2vl_preprocess(image[:300, :300], max_pixels=_MAX_PIXELS)
    results: list[torch.Tensor] = []
    growth = peak_growth(lambda: results.extend(qwen2vl_preprocess(image, max_pixels=_MAX_PIXELS)))
    return max(growth - results[0].nbytes, 4096)


def _processor(kind: Any, image: object) -> Any:
    return functools.partial(kind(max_pixels=_MAX_PIXELS), [image], return_tensors="pt")


def rows() -> Iterator[Row]:
    image = torch.randint(0, 256, _SHAPE, dtype=torch.uint8)
    ours = functools.partial(qwen2vl_preprocess, image, max_pixels=_MAX_PIXELS)
    default = _processor(transformers.Qwen2VLImageProcessor, image)
    pil = _processor(transformers.Qwen2VLImageProcessorPil, image)
    headline = "Preprocess an image for Qwen2-VL, one thread\nagainst transformers"
    for count, chart in ((1, headline), (2, None)):
        with threads(count):
            work = f"`qwen2vl_preprocess`, 1920 x 1080, {count} thread{'s' * (count > 1)}"
            times = race(ours, default)
            yield Row(work, "transformers, default backend", *times, target=3, chart=chart)
            yield Row(work, "transformers, PIL backend", *race(ours, pil), target=7)
    for name, given in (("tensor", image), ("PIL image", Image.fromarray(image.numpy()))):
        times = race(
            _processor(hf.Qwen2VLImageProcessor, given),
            _processor(transformers.Qwen2VLImageProcessor, given),
        )
        work = f"`hf.Qwen2VLImageProcessor`, 1920 x 1080 {name}"
        yield Row(work, "transformers, default backend", *times)
    extra = in_new_process(_extra_memory)
    yield Row("`qwen2vl_preprocess`, extra memory", "its input", extra, image.nbytes, 1, unit="B")
