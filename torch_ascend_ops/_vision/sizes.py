"""To what size an image goes, and along which axis first."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

Size = tuple[int, int]
# Given the size before and after, says whether the vertical pass comes first.
PassOrder = Callable[[Size, Size], bool]

MAX_ASPECT_RATIO = 200


def fit_area(size: Size, factor: int, min_pixels: int, max_pixels: int) -> Size:
    """The nearest multiples of `factor` whose area is within the bounds. A side may become 0."""
    height, width = size
    rows, columns = round(height / factor), round(width / factor)
    if rows * columns * factor**2 > max_pixels:
        shrink = math.sqrt(height * width / max_pixels)
        rows, columns = math.floor(height / shrink / factor), math.floor(width / shrink / factor)
    elif rows * columns * factor**2 < min_pixels:
        grow = math.sqrt(min_pixels / (height * width))
        rows, columns = math.ceil(height * grow / factor), math.ceil(width * grow / factor)
    return rows * factor, columns * factor


def smart_resize(size: Size, factor: int, min_pixels: int, max_pixels: int) -> Size:
    """transformers' rule, and its error."""
    if min_pixels < 1 or max_pixels < 1:
        raise ValueError(f"min_pixels and max_pixels must be positive: {min_pixels}, {max_pixels}")
    if (ratio := max(size) / min(size)) > MAX_ASPECT_RATIO:
        raise ValueError(
            f"absolute aspect ratio must be smaller than {MAX_ASPECT_RATIO}, got {ratio}"
        )
    height, width = fit_area(size, factor, min_pixels, max_pixels)
    return max(height, factor), max(width, factor)


@functools.cache
def _pillow_version() -> tuple[int, ...]:
    try:
        # Not the distribution's metadata: Pillow-SIMD has another name.
        import PIL
    except ModuleNotFoundError:
        return (13, 0)
    return tuple(map(int, PIL.__version__.split(".")[:2]))


def as_pillow(before: Size, after: Size) -> bool:
    """The order of the installed Pillow. It rounds between passes, so the order moves levels."""
    lost_rows, lost_columns = before[0] - after[0], before[1] - after[1]
    if _pillow_version() >= (13, 0):
        return lost_rows > max(0, 2 * lost_columns)
    return _pillow_version() >= (12, 2) and lost_rows > 0 and before[0] > 100 * before[1]


def horizontal_first(before: Size, after: Size) -> bool:
    return False
