"""Quantised KV caches: which elements share a scale, and how values go in and come out."""

import enum

import torch
from torch import Tensor

from ..._cann.checks import require
from ..._cann.types import Maybe
from . import paging
from .quantization import decode, decode_scale, encode, unpack


class Granularity(enum.IntEnum):
    # Or the whole tensor, if there is one scale.
    CHANNEL = 0
    TOKEN = 1
    HEAD = 2
    TOKEN_AND_HEAD = 3
    # The scales are paged as the cache is.
    PAGED_TOKEN = 4
    PAGED_TOKEN_AND_HEAD = 5


def restored(
    stored: Tensor, scaling: tuple[Tensor, Maybe, int], number: int, tokens: slice, table: Maybe
) -> Tensor:
    """(stored + offset) * scale, for those tokens of that sequence, as [1, head, token, dim]."""
    (scale, offset, mode), heads = scaling, stored.shape[1]
    if mode > max(Granularity):
        raise NotImplementedError(f"the host runtime has quantisation modes 0 to 5, not {mode}")

    def spread(factor: Tensor) -> Tensor:
        if factor.numel() == 1:
            return factor.reshape(1)
        if mode in (Granularity.CHANNEL, Granularity.HEAD):
            return factor.reshape(heads, 1, -1)
        if mode == Granularity.TOKEN:
            return factor.reshape(-1, factor.shape[-1])[number, tokens, None]
        if mode == Granularity.TOKEN_AND_HEAD:
            return factor.reshape(-1, heads, factor.shape[-1])[number, :, tokens, None]
        if table is None:
            raise ValueError("paged scales need a block table")
        pages = factor.reshape(len(factor), -1, factor.shape[-1]).mT
        return paging.read(pages, table[number], tokens).T[..., None]

    return (stored if offset is None else stored + spread(offset)) * spread(scale)


def unpacked(stored: Tensor) -> Tensor:
    return decode(unpack(stored) if stored.dtype == torch.int32 else stored)


def for_cache(
    tokens: Tensor,
    dtype: torch.dtype,
    scale: Maybe,
    offset: Maybe = None,
    *,
    divides: bool = False,
) -> Tensor:
    """Tokens [..., head, dim] as a cache stores them. Operators differ in what a scale means."""
    if scale is None:
        require(offset is None, "an offset needs its scale")
        return tokens.to(dtype)

    def spread(factor: Tensor) -> Tensor:
        return factor.reshape(-1, min(factor.numel(), tokens.shape[-1]))

    scaled = tokens.float() / spread(scale) if divides else tokens.float() * spread(scale)
    return encode(scaled if offset is None else scaled + spread(offset), dtype)


def as_float(scale: Maybe) -> float:
    """A scale for a whole tensor."""
    if scale is None:
        return 1.0
    require(scale.numel() == 1, f"a scale for a whole tensor has one element, not {scale.numel()}")
    return float(decode_scale(scale.reshape(1)))
