"""The layouts of paged KV caches. Whatever its layout, a cache is seen as [block, slot, features...]."""

import math

from torch import Tensor

from .checks import require
from .chips import BLOCK_BYTES


def slots_inside(cache: Tensor) -> Tensor:
    """Of a cache whose slots are its last dimension but one: [block, head, slot, dim], or NZ."""
    return cache.movedim(-2, 1)


def nz_in_disguise(cache: Tensor) -> Tensor:
    """Of a cache that is shaped [block, slot, ...], although its memory is laid out NZ.

    That layout cuts a token's features into runs of 32 bytes, and keeps a run's slots together.
    """
    run = BLOCK_BYTES // cache.element_size()
    require(features(cache) % run == 0, f"an NZ cache needs a multiple of {run} features")
    return slots_inside(cache.view(len(cache), -1, cache.shape[1], run))


def features(pages: Tensor) -> int:
    return math.prod(pages.shape[2:])
