"""Copies tokens into a paged KV cache and out of it, and moves a batch on to its next slots."""

import itertools

import torch
from torch import Tensor

from ...._cann.operators.caches.kv_cache import AdvanceDrafts, AdvanceOne, Gather, Scatter
from ...math import paging
from .. import Maybe, kernel, require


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


@kernel(trial=False, has_cpp_entry=["ReshapeAndCacheOperation"])
def scatter(call: Scatter) -> None:
    if call.scatter_mode == "Nct":
        raise NotImplementedError("the host runtime lacks scatter mode Nct")
    for tokens, cache in call.pairs.values():
        if call.windows is not None and call.lengths is not None:
            _scatter_by_head(cache, tokens, call.slots, call.windows, call.starts, call.lengths)
        else:
            paging.write(call.pages(cache), call.slots, tokens)


@kernel(trial=False, has_cpp_entry=["AtbPagedCacheLoad"])
def gather(call: Gather) -> None:
    """CANN rounds a start down to its block. Rows past the last sequence keep their values."""
    counts = (call.lengths.diff() if call.are_totals else call.lengths).tolist()
    for out, cache in ((call.key, call.key_cache), (call.value, call.value_cache)):
        require(sum(counts) <= len(out), f"{sum(counts)} tokens do not fit in {len(out)} rows")
        pages = call.pages(cache)
        for number, part in enumerate(out[: sum(counts)].split(counts)):
            skipped = 0 if call.starts is None else int(call.starts[number]) // pages.shape[1]
            tokens = paging.read(pages, call.block_table[number, skipped:], slice(0, len(part)))
            part.copy_(tokens.reshape(part.shape))


@kernel(trial=False)
def advance_one(call: AdvanceOne) -> None:
    """Unlike vLLM's, CANN's reads only the table's first row, and resets one row of padding."""
    count, table, block_size = call.queries, call.block_table, call.block_size
    at = call.lengths[:count].clone()
    blocks = table.flatten()[at // block_size] + table.shape[1] * torch.arange(count)
    call.tokens[:count] = call.sampled[:, 0]
    call.positions[:count], call.lengths[:count] = at, at + 1
    call.slots[:count] = blocks * block_size + at % block_size
    call.tokens[count], call.positions[count], call.slots[count] = 0, 0, -1


@kernel(trial=False)
def advance_drafts(call: AdvanceDrafts) -> None:
    """For speculative decoding. In `sampled`, -1 follows a sequence's last accepted token."""
    sampled, block_size = call.sampled, call.block_size
    at = call.positions.reshape(sampled.shape) + call.accepted[:, None] + 1
    blocks = call.block_table.gather(1, at // block_size)
    last = ((sampled >= 0).cumprod(1).sum(1, keepdim=True) - 1) % sampled.shape[1]
    call.tokens.copy_(torch.cat([sampled.gather(1, last), call.drafts], 1).flatten())
    call.positions.copy_(at.flatten())
    call.lengths.copy_(at.flatten() + 1)
    call.slots.copy_((blocks * block_size + at % block_size).flatten())
