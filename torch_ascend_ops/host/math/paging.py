"""Reads and writes paged KV caches, as views [block, slot, features...]: see _cann/paging.py.

Both touch only the blocks named, so their cost does not grow with the cache.
"""

import torch
from torch import Tensor

from ..._cann.paging import features, slots_inside
from .outputs import as_bytes


def write(pages: Tensor, slots: Tensor, tokens: Tensor) -> None:
    """A negative slot marks padding, which is not written."""
    slots = slots.flatten().long()
    tokens = as_bytes(tokens).reshape(len(slots), *pages.shape[2:])
    if not len(slots):
        return
    block_size, (lowest, highest) = pages.shape[1], slots.aminmax()
    if highest >= len(pages) * block_size:
        raise IndexError(f"slot {highest} is outside a cache of {len(pages) * block_size} slots")
    if lowest < 0:
        slots, tokens = slots[slots >= 0], tokens[slots >= 0]
    as_bytes(pages)[slots // block_size, slots % block_size] = tokens


def read(pages: Tensor, table: Tensor, span: slice) -> Tensor:
    """Those tokens of the sequence whose blocks `table` lists, as [token, features]."""
    block_size = pages.shape[1]
    first, last = span.start // block_size, -(-span.stop // block_size)
    if not 0 <= span.start <= span.stop or last > len(table):
        raise IndexError(
            f"{len(table)} blocks of {block_size} do not hold tokens {span.start} to {span.stop}"
        )
    blocks = table[first:last]
    if outside := [block for block in blocks.tolist() if not 0 <= block < len(pages)]:
        raise IndexError(f"the block table names block {outside[0]}; the cache has {len(pages)}")
    gathered = as_bytes(pages).index_select(0, blocks).view(pages.dtype)
    skipped = first * block_size
    return gathered.reshape(-1, features(pages))[span.start - skipped : span.stop - skipped]


def read_by_head(pages: Tensor, table: Tensor, span: slice, heads: int) -> Tensor:
    return read(pages, table, span).unflatten(1, (heads, -1)).transpose(0, 1)[None]


def slots_in_blocks(blocks: Tensor, lengths: list[int], block_size: int) -> Tensor:
    """Each sequence fills the next of `blocks` from their start. A negative block is padding."""
    slots = blocks.reshape(-1, 1) * block_size + torch.arange(block_size)
    parts = slots.split([-(-length // block_size) for length in lengths])
    return torch.cat([part.flatten()[:length] for part, length in zip(parts, lengths, strict=True)])


def untiled(tiles: Tensor) -> Tensor:
    """Matrices [batch, row, column], of their NZ storage [batch, column / run, row, run]."""
    return slots_inside(tiles).flatten(2)
