"""Copies tokens into a paged KV cache and out of it, and moves a batch on to its next slots."""

import itertools

import torch
from torch import Tensor

from ...math import paging
from .. import Ints, Maybe, Out, require
from .._phases import Phases, phased


def _as_pages(cache: Tensor, mode: str | None) -> Tensor:
    require(mode in (None, "Norm", "PA_NZ"), f"cache_mode is {mode!r}, not Norm or PA_NZ")
    return paging.slots_inside(cache) if mode == "PA_NZ" else cache


def _shortened(tokens: Tensor, window: int, start: int | None) -> Tensor:
    """One head's tokens: only the last `window`, or with that many from `start` as their mean."""
    if start is None:
        return tokens[max(0, len(tokens) - window) :]
    if start < 0 or not window:
        return tokens
    mean = tokens[start : start + window].float().mean(0, keepdim=True).to(tokens.dtype)
    return torch.cat([tokens[:start], mean, tokens[start + window :]])


def _scatter_by_head(
    pages: Tensor, tokens: Tensor, slots: Tensor, windows: Tensor, starts: Maybe, lengths: Tensor
) -> None:
    """Each head of each sequence is compressed, and stored from its own slot on."""
    counts, heads = lengths.tolist(), tokens.shape[-2]
    if tokens.dim() == 3:
        sequences = list(tokens[: sum(counts)].split(counts))
    else:
        sequences = [padded[:count] for padded, count in zip(tokens, counts, strict=True)]
    for at, (sequence, head) in enumerate(itertools.product(sequences, range(heads))):
        start = None if starts is None else int(starts.flatten()[at])
        kept = _shortened(sequence[:, head], int(windows.flatten()[at]), start)
        paging.write(pages, slots.flatten()[at] + torch.arange(len(kept)), kept)


def scatter(
    pairs: dict[str, tuple[Tensor, Tensor]],
    slots: Tensor,
    mode: str | None,
    windows: Maybe = None,
    starts: Maybe = None,
    lengths: Maybe = None,
) -> Phases:
    """`pairs` has the tokens and their cache, by the name that messages use."""
    is_compressed = windows is not None and lengths is not None
    for name, (tokens, cache) in pairs.items():
        if is_compressed:
            paging.check_tokens(name, cache, tokens.flatten(0, -2)[:0])
        else:
            require(
                starts is None and windows is None and lengths is None and tokens.dim() < 4,
                "compression needs both compress_lens and seq_lens, and so does a key of rank 4",
            )
            paging.check_tokens(name, _as_pages(cache, mode), tokens)
            require(
                len(tokens) == slots.numel(), f"{len(tokens)} tokens have {slots.numel()} slots"
            )
    yield
    for tokens, cache in pairs.values():
        if windows is not None and lengths is not None:
            _scatter_by_head(cache, tokens, slots, windows, starts, lengths)
        else:
            paging.write(_as_pages(cache, mode), slots, tokens)


@phased
def aclnnScatterPaKvCache(
    key: Tensor,
    key_cache: Out,
    slots: Tensor,
    value: Maybe,
    value_cache: Out | None,
    windows: Maybe,
    starts: Maybe,
    lengths: Maybe,
    cache_mode: str | None,
    scatter_mode: str | None,
    strides: Ints,
    offsets: Ints,
) -> Phases:
    """The strides and offsets belong to scatter mode Nct, which torch_npu never asks for."""
    if scatter_mode not in (None, "None", "Alibi", "Rope"):
        raise NotImplementedError(f"the host runtime lacks scatter mode {scatter_mode}")
    pairs = {"key": (key, key_cache)}
    if value is not None and value_cache is not None and value.dim() and value_cache.numel():
        pairs["value"] = value, value_cache
    return scatter(pairs, slots, cache_mode, windows, starts, lengths)


@phased
def aclnnScatterPaCache(
    key: Tensor,
    key_cache: Out,
    slots: Tensor,
    windows: Maybe,
    starts: Maybe,
    lengths: Maybe,
    cache_mode: str | None,
) -> Phases:
    return scatter({"key": (key, key_cache)}, slots, cache_mode, windows, starts, lengths)


@phased
def aclnnGatherPaKvCache(
    key_cache: Tensor,
    value_cache: Tensor,
    block_table: Tensor,
    lengths: Tensor,
    key: Out,
    value: Out,
    starts: Maybe,
    cache_mode: str | None,
    are_totals: bool,
) -> Phases:
    """CANN rounds a start down to its block. Rows past the last sequence keep their values."""
    pairs = (key, _as_pages(key_cache, cache_mode)), (value, _as_pages(value_cache, cache_mode))
    for name, (out, pages) in zip(("key", "value"), pairs, strict=True):
        paging.check_tokens(name, pages, out)
    batch = len(block_table)
    require(len(lengths) == batch + are_totals, f"{batch} sequences have {len(lengths)} lengths")
    require(starts is None or len(starts) >= batch, f"{batch} sequences need as many offsets")
    yield
    counts = (lengths.diff() if are_totals else lengths).tolist()
    for out, pages in pairs:
        require(sum(counts) <= len(out), f"{sum(counts)} tokens do not fit in {len(out)} rows")
        for number, part in enumerate(out[: sum(counts)].split(counts)):
            skipped = 0 if starts is None else int(starts[number]) // pages.shape[1]
            tokens = paging.read(pages, block_table[number, skipped:], slice(0, len(part)))
            part.copy_(tokens.reshape(part.shape))


def _require_lengths(count: int, *tensors: Tensor) -> None:
    for tensor in tensors:
        require(len(tensor) == count, f"a tensor has {len(tensor)} rows, not {count}")


@phased
def aclnnAdvanceStep(
    tokens: Out,
    sampled: Tensor,
    positions: Out,
    lengths: Out,
    slots: Out,
    block_table: Tensor,
    sequences: int,
    queries: int,
    block_size: int,
) -> Phases:
    """Unlike vLLM's, CANN's reads only the table's first row, and resets one row of padding."""
    require(0 < queries < sequences, f"num_seqs, {sequences}, must exceed num_queries, {queries}")
    require(block_size > 0, f"block_size is {block_size}")
    require(sampled.shape == (queries, 1), f"sampled_token_ids must have shape [{queries}, 1]")
    _require_lengths(sequences, tokens, positions, lengths, slots, block_table)
    yield
    at = lengths[:queries].clone()
    blocks = block_table.flatten()[at // block_size] + block_table.shape[1] * torch.arange(queries)
    tokens[:queries], positions[:queries], lengths[:queries] = sampled[:, 0], at, at + 1
    slots[:queries] = blocks * block_size + at % block_size
    tokens[queries], positions[queries], slots[queries] = 0, 0, -1


@phased
def aclnnAdvanceStepV2(
    tokens: Out,
    sampled: Tensor,
    positions: Out,
    lengths: Out,
    slots: Out,
    block_table: Tensor,
    drafts: Tensor,
    accepted: Tensor,
    sequences: int,
    queries: int,
    block_size: int,
) -> Phases:
    """For speculative decoding. In `sampled`, -1 follows a sequence's last accepted token."""
    width = 1 + drafts.shape[1]
    require(queries == sequences, f"num_queries, {queries}, must equal num_seqs, {sequences}")
    require(block_size > 0, f"block_size is {block_size}")
    require(
        sampled.shape == (sequences, width), f"sampled_token_ids must be [{sequences}, {width}]"
    )
    _require_lengths(sequences * width, tokens, positions, lengths, slots)
    _require_lengths(sequences, block_table, drafts, accepted)
    yield
    at = positions.reshape(sequences, width) + accepted[:, None] + 1
    blocks = block_table.gather(1, at // block_size)
    last = ((sampled >= 0).cumprod(1).sum(1, keepdim=True) - 1) % width
    tokens.copy_(torch.cat([sampled.gather(1, last), drafts], 1).flatten())
    positions.copy_(at.flatten())
    lengths.copy_(at.flatten() + 1)
    slots.copy_((blocks * block_size + at % block_size).flatten())
